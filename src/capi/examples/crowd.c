// Plays a baked level's squads, and prints the trace that `voxwing simulate` writes. Halfway it saves
// the crowd and goes on with a restored one, as a game does when it is loaded.
//
//   crowd FILE.svo STEPS

#include <stdio.h>
#include <stdlib.h>

#include "voxwing.h"

enum { MOST_BYTES = 64 << 20 };

static void check(VoxwingStatus status) {
    if (status != VOXWING_OK) {
        fprintf(stderr, "%s\n", voxwing_last_error());
        exit(2);
    }
}

static void print_fliers(VoxwingCrowd *crowd, double time) {
    const uint64_t *bodies;
    size_t count;
    check(voxwing_crowd_fliers(crowd, &bodies, &count));
    for (size_t index = 0, number = 0; index < count; index++) {
        VoxwingFlier flier = {.struct_size = sizeof flier};
        check(voxwing_crowd_flier(crowd, bodies[index], &flier));
        if (flier.agent < 0) continue; // The player.
        VoxwingVec3 at = flier.position;
        printf("%.6f,%zu,%.9f,%.9f,%.9f\n", time, number++, at.x, at.y, at.z);
    }
}

int main(int count, char **arguments) {
    static uint8_t bytes[MOST_BYTES];
    FILE *file = count == 3 ? fopen(arguments[1], "rb") : NULL;
    if (!file) {
        fprintf(stderr, "usage: crowd FILE.svo STEPS\n");
        return 2;
    }
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    VoxwingNavigation *navigation;
    VoxwingCrowd *crowd;
    check(voxwing_navigation_load(bytes, size, NULL, &navigation));
    check(voxwing_crowd_new(navigation, NULL, 0, &crowd));
    check(voxwing_crowd_spawn_squads(crowd, 0));

    puts("time,flier,x,y,z");
    for (int step = 0, steps = atoi(arguments[2]); step <= steps; step++) {
        print_fliers(crowd, step / 60.0);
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
