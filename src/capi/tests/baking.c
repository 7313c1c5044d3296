// Watching and cancelling a bake; seeds, "inside only" and terrain; zones' agents and costs.

#include <pthread.h>

#include "check.h"

static const VoxwingVec3 LEFT = {-3000, 0, 1000}, RIGHT = {3000, 0, 1000};

static void *cancel(void *progress) {
    voxwing_progress_cancel(progress);
    return NULL;
}

static void a_cancelled_bake_changes_nothing(void) {
    VoxwingBaker *baker = hall_baker(&unreal);
    VoxwingNavigation *navigation, *none;
    VoxwingProgress *progress;
    OK(voxwing_progress_new(&progress));
    CHECK(voxwing_progress_fraction(progress) == 0 && voxwing_progress_fraction(NULL) == 0);
    OK(voxwing_baker_bake_watched(baker, 2, progress, &navigation));
    CHECK(voxwing_progress_fraction(progress) > 0.99);

    pthread_t other;
    CHECK(pthread_create(&other, NULL, cancel, progress) == 0 && pthread_join(other, NULL) == 0);
    add_block(baker, 1, LEFT, (VoxwingVec3){100, 100, 100});
    CHECK(voxwing_baker_bake_watched(baker, 1, progress, &none) == VOXWING_CANCELLED && !none);
    CHECK(voxwing_baker_update_watched(baker, 1, progress, navigation) == VOXWING_CANCELLED);
    CHECK(place_of(navigation, LEFT) == VOXWING_PLACE_FREE);
    OK(voxwing_baker_update_watched(baker, 1, NULL, navigation));
    CHECK(place_of(navigation, LEFT) == VOXWING_PLACE_BLOCKED);
    CHECK(strcmp(voxwing_status_name(VOXWING_CANCELLED), "cancelled") == 0);

    voxwing_progress_cancel(NULL);
    voxwing_progress_free(progress);
    voxwing_navigation_free(navigation);
    voxwing_baker_free(baker);
}

static void seeds_keep_their_side_of_a_wall(void) {
    VoxwingBaker *baker = hall_baker(&unreal);
    VoxwingNavigation *navigation;
    add_block(baker, 1, (VoxwingVec3){0, 0, 0}, (VoxwingVec3){100, 9000, 9000});
    OK(voxwing_baker_set_seeds(baker, &RIGHT, 1));
    OK(voxwing_baker_bake(baker, 1, &navigation));
    CHECK(place_of(navigation, RIGHT) == VOXWING_PLACE_FREE);
    CHECK(place_of(navigation, LEFT) == VOXWING_PLACE_FORBIDDEN);
    OK(voxwing_baker_set_seeds(baker, NULL, 0));
    OK(voxwing_baker_update(baker, 1, navigation));
    CHECK(place_of(navigation, LEFT) == VOXWING_PLACE_FREE);
    REFUSED(voxwing_baker_set_seeds(baker, NULL, 1));
    voxwing_navigation_free(navigation);
    voxwing_baker_free(baker);
}

// Unreal's axes mirror the file's and Blender's do not. The same triangles face inward in both.
static void inside_only_drops_the_void_in_either_hand(const VoxwingSpace *space) {
    const float corners[] = {-2000, -2000, 200, 3000, -2000, 200, -2000, 3000, 200, -2000, -2000, 1800};
    const uint32_t inward[] = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
    VoxwingBaker *baker = hall_baker(space), *over;
    VoxwingNavigation *navigation;
    VoxwingShape *room;
    OK(voxwing_shape_mesh(corners, 4, inward, 4, &room));
    VoxwingObstacle obstacle = {.struct_size = sizeof obstacle, .shape = room};
    OK(voxwing_baker_set_obstacle(baker, 0, &obstacle));
    OK(voxwing_baker_set_inside_only(baker, 1));
    OK(voxwing_baker_bake(baker, 1, &navigation));
    CHECK(place_of(navigation, (VoxwingVec3){-1200, -1200, 600}) == VOXWING_PLACE_FREE);
    CHECK(place_of(navigation, RIGHT) == VOXWING_PLACE_FORBIDDEN);
    OK(voxwing_baker_over(navigation, &over));
    REFUSED(voxwing_baker_set_inside_only(over, 1));
    voxwing_baker_free(over);
    voxwing_shape_free(room);
    voxwing_navigation_free(navigation);
    voxwing_baker_free(baker);
}

static void terrain_is_solid_below(void) {
    VoxwingBaker *baker = hall_baker(&unreal);
    VoxwingNavigation *navigation;
    VoxwingShape *slope, *none;
    const float heights[] = {0, 1600, 0, 1600};
    REFUSED(voxwing_shape_heightfield(heights, 4, 1, 8000, 8000, &none));
    OK(voxwing_shape_heightfield(heights, 2, 2, 8000, 8000, &slope));
    // A quarter turn about X takes its Y to Unreal's up.
    VoxwingObstacle obstacle = {.struct_size = sizeof obstacle, .shape = slope, .rotation = {1, 0, 0, 1}};
    OK(voxwing_baker_set_obstacle(baker, 0, &obstacle));
    OK(voxwing_baker_bake(baker, 1, &navigation));
    CHECK(place_of(navigation, LEFT) == VOXWING_PLACE_FREE);
    CHECK(place_of(navigation, (VoxwingVec3){3000, 0, 300}) == VOXWING_PLACE_BLOCKED);
    voxwing_shape_free(slope);
    voxwing_navigation_free(navigation);
    voxwing_baker_free(baker);
}

static void zones_are_for_some_agents_and_their_costs_can_be_set(void) {
    VoxwingBaker *baker = hall_baker(&unreal);
    VoxwingAgent ghost = {sizeof ghost, "ghost", 40};
    VoxwingZone net = {sizeof net, VOXWING_ZONE_NO_FLY, "net", {0, 3000, 0}, {9000, 100, 9000}, {0, 0, 0, 1}, 0};
    VoxwingZone flak = {sizeof flak, VOXWING_ZONE_COST, "flak", {0, 0, 0}, {2000, 2000, 9000}, {0, 0, 0, 1}, 50};
    OK(voxwing_baker_add_agent(baker, &ghost));
    OK(voxwing_baker_add_zone(baker, &net));
    OK(voxwing_baker_add_zone(baker, &flak));
    OK(voxwing_baker_set_zone_agents(baker, "net", (const uint32_t[]){0}, 1));
    REFUSED(voxwing_baker_set_zone_agents(baker, "net", (const uint32_t[]){2}, 1));
    CHECK(voxwing_baker_set_zone_agents(baker, "web", NULL, 0) == VOXWING_ERROR_NAME);
    VoxwingNavigation *timid, *bold;
    OK(voxwing_baker_bake(baker, 1, &timid));

    VoxwingVec3 beyond = {0, 3600, 1000};
    uint32_t applies[2];
    OK(voxwing_zone_applies(timid, 0, 0, &applies[0]));
    OK(voxwing_zone_applies(timid, 0, 1, &applies[1]));
    CHECK(applies[0] && !applies[1] && voxwing_check_reachable(timid, 0, LEFT, beyond) == VOXWING_UNREACHABLE);
    OK(voxwing_check_reachable(timid, 1, LEFT, beyond));

    OK(voxwing_navigation_clone(timid, &bold));
    OK(voxwing_set_zone_cost(bold, "flak", 1));
    REFUSED(voxwing_set_zone_cost(bold, "flak", NAN));
    CHECK(voxwing_set_zone_cost(bold, "net", 1) == VOXWING_ERROR_NAME);
    OK(voxwing_baker_update(baker, 1, bold));
    OK(fly(bold, between(LEFT, RIGHT)));
    CHECK(fabs(path.length - 6000) < 1e-6);
    OK(fly(timid, between(LEFT, RIGHT)));
    CHECK(path.length > 6300);
    voxwing_navigation_free(bold);
    voxwing_navigation_free(timid);
    voxwing_baker_free(baker);
}

int main(int argc, char **argv) {
    begin(argc, argv);
    VoxwingSpace blender = {{0.01, 0, 0}, {0, 0, -0.01}, {0, 0.01, 0}};
    a_cancelled_bake_changes_nothing();
    seeds_keep_their_side_of_a_wall();
    inside_only_drops_the_void_in_either_hand(&unreal);
    inside_only_drops_the_void_in_either_hand(&blender);
    terrain_is_solid_below();
    zones_are_for_some_agents_and_their_costs_can_be_set();
    voxwing_searcher_free(searcher);
    puts("C: every check of baking passed");
    return 0;
}
