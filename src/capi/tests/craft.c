// Limits, tastes and headings.

#include "check.h"

static const VoxwingVec3 LOW = {-2000, 0, 300}, AHEAD = {2000, 0, 300}, ABOVE = {-1900, 0, 1500};

static void the_file_carries_them(void) {
    VoxwingNavigation *navigation = load_rooms(NULL, NULL);
    VoxwingLimits limits = {.struct_size = sizeof limits};
    VoxwingVec3 from, to;
    OK(voxwing_get_craft(navigation, 1, &limits, NULL));
    CHECK(fabs(limits.speed - 300) < 1e-9 && limits.max_climb == 90 && limits.turn_radius == 0);
    OK(voxwing_get_route_headings(navigation, 0, &from, &to));
    CHECK(distance(from, (VoxwingVec3){0, 0, 0}) == 0 && distance(to, (VoxwingVec3){0, 1, 0}) < 1e-9);
    REFUSED(voxwing_get_craft(navigation, 2, &limits, NULL));
    REFUSED(voxwing_get_route_headings(navigation, 2, &from, &to));

    // No turn of 30 m fits into the rooms.
    VoxwingQuery query = between(WEST, EAST);
    query.limits = &(VoxwingLimits){.struct_size = sizeof limits, .turn_radius = 3000};
    CHECK(fly(navigation, query) == VOXWING_NOT_FLYABLE);
    CHECK(strcmp(voxwing_status_name(VOXWING_NOT_FLYABLE), "not_flyable") == 0);
    // A program from before the query grew leaves the new fields as it finds them.
    query.struct_size = offsetof(VoxwingQuery, from_heading);
    OK(fly(navigation, query));
    voxwing_navigation_free(navigation);
}

static void paths_obey_the_agents_own_or_the_querys(void) {
    VoxwingBaker *baker = hall_baker(&unreal);
    VoxwingLimits plane = {.struct_size = sizeof plane, .turn_radius = 600, .max_climb = 20}, ball = {.struct_size = sizeof ball};
    VoxwingTaste high = {.struct_size = sizeof high, .least_height = 1000, .most_height = 1400}, taste = high;
    VoxwingNavigation *navigation;
    OK(voxwing_baker_set_craft(baker, 0, &plane, NULL));
    OK(voxwing_baker_bake(baker, 1, &navigation));
    OK(voxwing_get_craft(navigation, 0, NULL, &taste));
    CHECK(taste.most_height == 0);

    OK(fly(navigation, between(LOW, ABOVE)));
    CHECK(path.length > 1200 / sin(20.01 / 57.29578));
    VoxwingQuery query = between(LOW, AHEAD);
    query.from_heading = &(VoxwingVec3){0, 1, 0};
    query.to_heading = &(VoxwingVec3){0, -5, 0};
    OK(fly(navigation, query));
    const VoxwingVec3 *last = &path.points[path.point_count - 1];
    CHECK(path.points[1].y > 0.9 * distance(path.points[0], path.points[1]));
    CHECK(last[-1].y > 0.9 * distance(last[-1], *last));

    query = between(LOW, AHEAD);
    query.limits = &ball;
    query.taste = &high;
    OK(fly(navigation, query));
    double top = 0;
    for (size_t index = 0; index < path.point_count; index++) top = fmax(top, path.points[index].z);
    CHECK(top > 900 && top < 1500);

    ball.flags = VOXWING_LIMITS_LEVEL_FLIGHT;
    OK(voxwing_baker_set_craft(baker, 0, &ball, &high));
    OK(voxwing_baker_update(baker, 1, navigation));
    OK(voxwing_get_craft(navigation, 0, &plane, &taste));
    CHECK(plane.flags == ball.flags && fabs(plane.speed - 800) < 1e-9 && fabs(taste.most_height - 1400) < 1e-9);
    CHECK(fly(navigation, between(LOW, ABOVE)) == VOXWING_NOT_FLYABLE);

    high.least_height = 2000;
    REFUSED(fly(navigation, query));
    CHECK(strstr(voxwing_last_error(), "upside down"));
    query = between(LOW, AHEAD);
    query.to_heading = &(VoxwingVec3){0, 0, 0};
    REFUSED(fly(navigation, query));
    REFUSED(voxwing_baker_set_craft(baker, 1, NULL, NULL));
    REFUSED(voxwing_baker_set_craft(baker, 0, &(VoxwingLimits){.struct_size = sizeof ball, .max_climb = 91}, NULL));
    voxwing_navigation_free(navigation);
    voxwing_baker_free(baker);
}

int main(int argc, char **argv) {
    begin(argc, argv);
    the_file_carries_them();
    paths_obey_the_agents_own_or_the_querys();
    voxwing_searcher_free(searcher);
    puts("C: every check of craft passed");
    return 0;
}
