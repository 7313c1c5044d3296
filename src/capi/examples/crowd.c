// Flies a crowd through a baked level, and prints the trace that `voxwing simulate` writes. Halfway
// it saves the crowd and goes on with a restored one, as a game does when it is loaded.
//
//   crowd FILE.svo STEPS < FLIGHTS        (rows of six numbers: a start and a goal)

#include <stdio.h>
#include <stdlib.h>

#include "voxwing.h"

enum { MOST_FLIERS = 4096, MOST_BYTES = 64 << 20 };

static void check(VoxwingStatus status) {
    if (status != VOXWING_OK) {
        fprintf(stderr, "%s\n", voxwing_last_error());
        exit(2);
    }
}

int main(int count, char **arguments) {
    static uint8_t bytes[MOST_BYTES];
    static uint64_t fliers[MOST_FLIERS];
    FILE *file = count == 3 ? fopen(arguments[1], "rb") : NULL;
    if (!file) {
        fprintf(stderr, "usage: crowd FILE.svo STEPS < FLIGHTS\n");
        return 2;
    }
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    VoxwingNavigation *navigation;
    VoxwingCrowd *crowd;
    check(voxwing_navigation_load(bytes, size, NULL, &navigation));
    check(voxwing_crowd_new(navigation, NULL, 0, &crowd));

    VoxwingSpawn spawn = {.struct_size = sizeof spawn};
    VoxwingOrder order = {.struct_size = sizeof order, .kind = VOXWING_ORDER_GO_TO};
    VoxwingVec3 *from = &spawn.position, *to = &order.point;
    int added = 0, steps = atoi(arguments[2]);
    while (added < MOST_FLIERS &&
           scanf("%lf %lf %lf %lf %lf %lf", &from->x, &from->y, &from->z, &to->x, &to->y, &to->z) == 6) {
        check(voxwing_crowd_add(crowd, &spawn, &fliers[added]));
        check(voxwing_crowd_order(crowd, fliers[added++], &order));
    }

    puts("time,flier,x,y,z");
    for (int step = 0; step <= steps; step++) {
        for (int index = 0; index < added; index++) {
            VoxwingFlier flier = {.struct_size = sizeof flier};
            check(voxwing_crowd_flier(crowd, fliers[index], &flier));
            VoxwingVec3 at = flier.position;
            printf("%.6f,%d,%.9f,%.9f,%.9f\n", step / 60.0, index, at.x, at.y, at.z);
        }
        if (step == steps / 2) {
            check(voxwing_crowd_save(crowd, bytes, sizeof bytes, &size));
            voxwing_crowd_free(crowd);
            check(voxwing_crowd_new(navigation, bytes, size, &crowd));
        }
        check(voxwing_crowd_step(crowd, 1 / 60.0, NULL, NULL));
    }
    voxwing_crowd_free(crowd);
    voxwing_navigation_free(navigation);
    return 0;
}
