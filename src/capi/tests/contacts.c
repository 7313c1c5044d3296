// Contacts and rays among shapes.

#include "check.h"

static void place(VoxwingWorld *world, uint32_t id, const VoxwingShape *shape, VoxwingVec3 position) {
    VoxwingObstacle obstacle = {.struct_size = sizeof obstacle, .shape = shape, .position = position};
    OK(voxwing_world_set(world, id, &obstacle));
}

int main(int argc, char **argv) {
    begin(argc, argv);
    VoxwingWorld *world;
    VoxwingShape *cube, *ball;
    OK(voxwing_world_new(&world));
    OK(voxwing_shape_box((VoxwingVec3){100, 100, 100}, &cube));
    OK(voxwing_shape_capsule(50, 0, &ball));
    place(world, 5, cube, (VoxwingVec3){0, 0, 0});
    place(world, 2, cube, (VoxwingVec3){0, 0, 90});
    place(world, 9, ball, (VoxwingVec3){75, 0, -20});
    place(world, 7, ball, (VoxwingVec3){900, 0, 0});

    const VoxwingContact *found;
    size_t count;
    OK(voxwing_world_contacts(world, NULL, &found, &count));
    CHECK(count == 2 && found[0].a == 2 && found[0].b == 5 && found[1].a == 5 && found[1].b == 9);
    CHECK(fabs(found[0].depth - 10) < 1e-9 && found[0].normal.z == -1 && found[0].point_count == 4);
    CHECK(fabs(found[0].points[3].z - 45) < 1e-9 && fabs(found[1].depth - 25) < 1e-9);
    OK(voxwing_world_contacts(world, &(uint32_t){9}, &found, &count));
    CHECK(count == 1 && found->a == 9 && found->b == 5 && fabs(found->normal.x + 1) < 1e-9);

    VoxwingRayHit hit = {.struct_size = sizeof hit};
    VoxwingVec3 from = {2000, 0, 0}, short_of_it = {960, 0, 0}, origin = {0, 0, 0};
    CHECK(voxwing_world_raycast(world, from, origin, &hit) == VOXWING_HIT);
    CHECK(hit.id == 7 && fabs(hit.distance - 1050) < 1e-6 && hit.normal.x > 0.99 && hit.point.x > 949);
    OK(voxwing_world_raycast(world, from, short_of_it, &hit));
    OK(voxwing_world_raycast(world, from, from, &hit));
    CHECK(hit.id == 0);

    OK(voxwing_world_remove(world, 5));
    OK(voxwing_world_contacts(world, NULL, &found, &count));
    CHECK(count == 0);
    VoxwingObstacle lost = {.struct_size = sizeof lost, .shape = cube, .position = {NAN, 0, 0}};
    REFUSED(voxwing_world_set(world, 1, &lost));
    REFUSED(voxwing_world_raycast(world, lost.position, origin, &hit));
    REFUSED(voxwing_world_raycast(world, from, origin, NULL));
    REFUSED(voxwing_world_contacts(NULL, NULL, &found, &count));
    CHECK(!found && count == 0);

    voxwing_shape_free(cube);
    voxwing_shape_free(ball);
    voxwing_world_free(world);
    voxwing_searcher_free(searcher);
    puts("C: every check of contacts passed");
    return 0;
}
