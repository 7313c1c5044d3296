// Crowds, squads and movers, and the queries of game AI.

#include "check.h"

static VoxwingFlier state_of(const VoxwingCrowd *crowd, uint64_t id) {
    VoxwingFlier flier = {.struct_size = sizeof flier};
    OK(voxwing_crowd_flier(crowd, id, &flier));
    return flier;
}

static VoxwingCrowdInfo info_of(const VoxwingCrowd *crowd) {
    VoxwingCrowdInfo info = {.struct_size = sizeof info};
    OK(voxwing_crowd_get_info(crowd, &info));
    return info;
}

static void run(VoxwingCrowd *crowd, int tenths) {
    while (tenths-- > 0) OK(voxwing_crowd_step(crowd, 0.1, NULL, NULL));
}

static void a_flier_keeps_its_own_limits_and_arrives(VoxwingCrowd *crowd, const VoxwingNavigation *navigation) {
    VoxwingLimits slow = {.struct_size = sizeof slow, .speed = 200};
    VoxwingSpawn spawn = {.struct_size = sizeof spawn, .limits = &slow, .position = WEST};
    VoxwingOrder order = {.struct_size = sizeof order, .kind = VOXWING_ORDER_GO_TO, .point = EAST};
    uint64_t drone;
    OK(voxwing_crowd_add(crowd, &spawn, &drone));
    OK(voxwing_crowd_order(crowd, drone, &order));
    OK(voxwing_crowd_set_navigation(crowd, navigation));
    run(crowd, 15);
    const VoxwingVec3 *corners;
    size_t count = 0;
    OK(voxwing_crowd_corridor(crowd, drone, &corners, &count));
    CHECK(count > 1 && distance(corners[count - 1], EAST) < 1e-6);
    VoxwingFlier flier = state_of(crowd, drone);
    CHECK(fabs(distance(flier.velocity, (VoxwingVec3){0, 0, 0}) - 200) < 5 && flier.velocity.y < 0);
    CHECK(flier.forward.y < -0.5 && flier.up.z > 0.9 && fabs(flier.radius - 40) < 1e-9 && flier.squad == -1);

    slow.speed = 150;
    OK(voxwing_crowd_set_limits(crowd, drone, &slow));
    REFUSED(voxwing_crowd_set_limits(crowd, drone, NULL));
    CHECK(fabs(distance(state_of(crowd, drone).velocity, (VoxwingVec3){0, 0, 0}) - 150) < 1e-6);

    const VoxwingEvent *events;
    do OK(voxwing_crowd_step(crowd, 0.1, &events, &count));
    while (info_of(crowd).time < 30 && (count == 0 || events[count - 1].kind != VOXWING_EVENT_ARRIVED));
    flier = state_of(crowd, drone);
    CHECK(flier.flags == VOXWING_FLIER_ARRIVED && distance(flier.position, EAST) < 40 && events->flier == drone);

    OK(voxwing_crowd_place(crowd, drone, &ANNEX, &(VoxwingVec3){0, 0, 0}));
    CHECK(distance(state_of(crowd, drone).position, ANNEX) < 1e-9);
    REFUSED(voxwing_crowd_step(crowd, -1, NULL, NULL));
    OK(voxwing_crowd_remove(crowd, drone));
    REFUSED(voxwing_crowd_order(crowd, drone, &order));
    REFUSED(voxwing_crowd_corridor(crowd, drone, &corners, &count));
    slow.speed = -1;
    REFUSED(voxwing_crowd_add(crowd, &spawn, &drone));
    CHECK(drone == 0 && info_of(crowd).flier_count == 0 && info_of(crowd).searches > 0);
}

static void squads_wait_for_their_trigger_and_fly_alike_on_any_threads(VoxwingCrowd *crowd) {
    OK(voxwing_crowd_spawn_squads(crowd, 0));
    REFUSED(voxwing_crowd_spawn_squads(crowd, 0));
    VoxwingCrowdInfo info = info_of(crowd);
    VoxwingSquad squad = {.struct_size = sizeof squad};
    OK(voxwing_crowd_get_squad(crowd, 0, &squad));
    CHECK(info.squad_count == 1 && info.flier_count == 5 && state_of(crowd, info.player).agent == -1);
    CHECK(strcmp(squad.name, "guards") == 0 && squad.member_count == 4 && squad.started_at == -1);
    const uint64_t *bodies;
    size_t count;
    uint32_t kind;
    uint64_t other;
    OK(voxwing_crowd_fliers(crowd, &bodies, &count));
    OK(voxwing_crowd_waits_for(crowd, bodies[0], &kind, &other));
    CHECK(count == 5 && kind == VOXWING_WAIT_START && state_of(crowd, bodies[0]).squad == 0);

    CHECK(voxwing_crowd_trigger(crowd, "thieves") == VOXWING_ERROR_NAME);
    OK(voxwing_crowd_trigger(crowd, "guards"));
    OK(voxwing_crowd_set_search_budget(crowd, 4096));
    VoxwingCrowd *twin;
    OK(voxwing_crowd_clone(crowd, &twin));
    OK(voxwing_crowd_set_threads(twin, 3));
    REFUSED(voxwing_crowd_set_threads(twin, 1u << 20));
    run(crowd, 150);
    run(twin, 150);
    for (size_t index = 0; index < 4; index++) {
        VoxwingVec3 at = state_of(crowd, bodies[index]).position;
        CHECK(distance(at, state_of(twin, bodies[index]).position) == 0);
        CHECK(distance(at, (VoxwingVec3){500, -500, 300}) < 400);
    }
    OK(voxwing_crowd_get_squad(crowd, 0, &squad));
    CHECK(squad.started_at == info.time);
    voxwing_crowd_free(twin);
}

// Unreal's axes mirror the file's, which must not turn a spin round.
static void movers_spin_and_run_as_the_game_would_move_them(VoxwingCrowd *crowd) {
    const VoxwingVec3 track[] = {{0, 0, 0}, {0, 0, 1000}};
    VoxwingMover arm = {.struct_size = sizeof arm, .name = "arm", .center = {300, 0, 0}, .size = {200, 20, 50},
                        .pivot = {100, 0, 0}, .spin = {0, 0, 90}};
    VoxwingMover lift = {.struct_size = sizeof lift, .size = {100, 100, 10}, .track = track, .point_count = 2,
                         .waits = (const double[]){1, 0}, .speed = 200, .ahead = 2};
    OK(voxwing_crowd_add_mover(crowd, &lift));
    OK(voxwing_crowd_add_mover(crowd, &arm));
    arm.spin.x = NAN;
    REFUSED(voxwing_crowd_add_mover(crowd, &arm));
    run(crowd, 10);

    VoxwingMoverState now = {.struct_size = sizeof now};
    OK(voxwing_crowd_get_mover(crowd, 0, &now));
    CHECK(distance(now.center, (VoxwingVec3){0, 0, 400}) < 1e-6 && distance(now.shift, now.center) < 1e-6);
    OK(voxwing_crowd_remove_mover(crowd, 0));
    REFUSED(voxwing_crowd_remove_mover(crowd, 1));
    OK(voxwing_crowd_get_mover(crowd, 0, &now));
    CHECK(strcmp(now.name, "arm") == 0 && info_of(crowd).mover_count == 1);
    CHECK(distance(now.center, (VoxwingVec3){100, 200, 0}) < 1e-6 && distance(now.size, arm.size) < 1e-6);
    CHECK(fabs(now.turn.z * now.turn.w - 0.5) < 1e-9 && fabs(now.rotation.z - now.turn.z) < 1e-9);
    CHECK(distance(now.shift, (VoxwingVec3){100, -100, 0}) < 1e-6);
}

static void queries_for_game_ai(const VoxwingNavigation *navigation) {
    VoxwingVec3 point;
    for (uint64_t seed = 0; seed < 20; seed++) {
        OK(voxwing_random_reachable_within(navigation, 0, WEST, 150, seed, &point));
        CHECK(distance(point, WEST) > 0 && distance(point, WEST) <= 150);
    }
    CHECK(voxwing_random_reachable_within(navigation, 0, FAR, 150, 0, &point) == VOXWING_NO_POINT);
    REFUSED(voxwing_random_reachable_within(navigation, 0, WEST, -1, 0, &point));

    // The wall's face is at x = -50, and a voxel is 25 cm.
    double gap;
    VoxwingVec3 before_wall = {-250, 450, 400};
    OK(voxwing_nearest_wall(navigation, before_wall, INFINITY, &gap, &point));
    CHECK(gap >= 150 && gap <= 200 && point.x > 0.99 && point.x < 1.01);
    CHECK(voxwing_nearest_wall(navigation, before_wall, 100, &gap, NULL) == VOXWING_NO_POINT);
    REFUSED(voxwing_nearest_wall(navigation, before_wall, NAN, &gap, NULL));
    CHECK(voxwing_first_wall(navigation, before_wall, EAST, &point) == VOXWING_HIT);
    CHECK(point.x >= -100 && point.x <= -50);
    VoxwingVec3 from = {-500, 0, 400}, to = {500, 0, 400};
    CHECK(voxwing_raycast(navigation, 1, from, to, NULL) == VOXWING_HIT);
    OK(voxwing_first_wall(navigation, from, to, NULL));
}

int main(int argc, char **argv) {
    begin(argc, argv);
    VoxwingNavigation *navigation = load_rooms(NULL, NULL);
    VoxwingCrowd *crowd;
    OK(voxwing_crowd_new(navigation, NULL, 0, &crowd));
    a_flier_keeps_its_own_limits_and_arrives(crowd, navigation);
    squads_wait_for_their_trigger_and_fly_alike_on_any_threads(crowd);
    voxwing_crowd_free(crowd);
    OK(voxwing_crowd_new(navigation, NULL, 0, &crowd));
    movers_spin_and_run_as_the_game_would_move_them(crowd);
    voxwing_crowd_free(crowd);
    CHECK(voxwing_crowd_new(navigation, "junk", 4, &crowd) == VOXWING_ERROR_FILE);
    queries_for_game_ai(navigation);

    voxwing_navigation_free(navigation);
    voxwing_searcher_free(searcher);
    puts("C: every check of fliers passed");
    return 0;
}
