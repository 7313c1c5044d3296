// Loading, queries, paths, obstacles and streaming.

#define _POSIX_C_SOURCE 200809L

#include <dirent.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "check.h"

static void contents_come_in_the_callers_space(const VoxwingNavigation *navigation) {
    VoxwingInfo info = {.struct_size = sizeof info};
    OK(voxwing_get_info(navigation, &info));
    CHECK(info.agent_count == 2 && info.volume_count == 2 && info.zone_count == 0);
    CHECK(info.route_count == 2 && info.memory_bytes > 0 && info.source_space.y.y == 1);

    uint32_t barge;
    VoxwingAgent agent = {.struct_size = sizeof agent};
    OK(voxwing_find_agent(navigation, "barge", &barge));
    OK(voxwing_get_agent(navigation, barge, &agent));
    CHECK(strcmp(agent.name, "barge") == 0 && fabs(agent.radius - 120) < 1e-9);
    CHECK(voxwing_find_agent(navigation, "kite", &barge) == VOXWING_ERROR_NAME);
    CHECK(strstr(voxwing_last_error(), "kite"));

    VoxwingVolume volume = {.struct_size = sizeof volume};
    OK(voxwing_get_volume(navigation, 1, &volume));
    CHECK(strcmp(volume.name, "annex") == 0 && volume.voxel_size == 50 && volume.rotation.w == 1);
    CHECK(distance(volume.center, (VoxwingVec3){1200, 0, 400}) < 1e-9);
    CHECK(distance(volume.size, (VoxwingVec3){800, 400, 800}) < 1e-9);

    for (uint32_t index = 0; index < info.route_count; index++) {
        VoxwingRoute route = {.struct_size = sizeof route};
        VoxwingVec3 from, to;
        OK(voxwing_get_route(navigation, index, &route));
        OK(voxwing_get_route_point(navigation, index, 0, &from));
        OK(voxwing_get_route_point(navigation, index, route.point_count - 1, &to));
        CHECK(strcmp(route.name, index ? "too wide" : "巡回") == 0 && distance(to, EAST) < 1e-9);
        VoxwingStatus expected = route.expect_reachable ? VOXWING_OK : VOXWING_UNREACHABLE;
        CHECK(voxwing_check_reachable(navigation, route.agent, from, to) == expected);
        REFUSED(voxwing_get_route_point(navigation, index, route.point_count, &to));
    }
}

static void paths_and_each_way_to_have_none(const VoxwingNavigation *navigation) {
    VoxwingQuery query = between(WEST, EAST);
    OK(fly(navigation, query));
    double taut = path.length, sum = 0;
    size_t corners = path.point_count;
    for (size_t i = 1; i < corners; i++) {
        sum += distance(path.points[i - 1], path.points[i]);
    }
    CHECK(fabs(sum - taut) < 1e-6 && taut > 1500 && taut < 1800 && !path.is_partial);
    CHECK(distance(path.points[0], WEST) == 0 && distance(path.points[corners - 1], EAST) == 0);

    query.budget = 1;
    VoxwingStatus status = fly(navigation, query);
    CHECK(status == VOXWING_BUDGET_SPENT && path.point_count == 0 && !path.points);
    while (status == VOXWING_BUDGET_SPENT) {
        status = voxwing_resume_path(searcher, 1, &path);
    }
    CHECK(status == VOXWING_OK && path.length == taut);
    REFUSED(voxwing_resume_path(searcher, 0, &path));

    query.budget = 0;
    query.flags = VOXWING_QUERY_SMOOTH;
    OK(fly(navigation, query));
    CHECK(path.point_count > corners);

    query.agent = 1;
    CHECK(fly(navigation, query) == VOXWING_UNREACHABLE);
    query.flags = VOXWING_QUERY_PARTIAL;
    OK(fly(navigation, query));
    CHECK(path.is_partial && path.points[path.point_count - 1].x < 0);

    CHECK(fly(navigation, between(FAR, EAST)) == VOXWING_START_OUTSIDE);
    CHECK(fly(navigation, between(WEST, (VoxwingVec3){NAN, 0, 0})) == VOXWING_GOAL_OUTSIDE);
    CHECK(fly(navigation, between(WEST, IN_WALL)) == VOXWING_GOAL_BLOCKED);
    query = between(IN_WALL, EAST);
    query.snap = 50;
    CHECK(fly(navigation, query) == VOXWING_START_BLOCKED);
    query.snap = 150;
    OK(fly(navigation, query));
    CHECK(strcmp(voxwing_status_name(VOXWING_START_BLOCKED), "start_blocked") == 0);
}

static void queries_without_a_search(const VoxwingNavigation *navigation) {
    CHECK(place_of(navigation, DOOR) == VOXWING_PLACE_FREE);
    CHECK(place_of(navigation, IN_WALL) == VOXWING_PLACE_BLOCKED);
    CHECK(place_of(navigation, FAR) == VOXWING_PLACE_OUTSIDE);

    uint32_t west, east;
    OK(voxwing_island_at(navigation, 1, WEST, &west));
    OK(voxwing_island_at(navigation, 1, EAST, &east));
    CHECK(west != east && voxwing_island_at(navigation, 1, DOOR, &west) == VOXWING_NO_POINT);

    VoxwingVec3 point;
    CHECK(voxwing_nearest_free(navigation, 0, IN_WALL, 50, &point) == VOXWING_NO_POINT);
    OK(voxwing_nearest_free(navigation, 0, IN_WALL, 150, &point));
    CHECK(fabs(point.x) > 90 && fabs(point.x) < 120);

    CHECK(voxwing_raycast(navigation, 0, WEST, EAST, &point) == VOXWING_HIT);
    CHECK(point.x < -90 && point.x > -120);
    OK(voxwing_raycast(navigation, 0, DOOR, ANNEX, NULL));

    for (uint64_t seed = 0; seed < 20; seed++) {
        OK(voxwing_random_reachable(navigation, 1, WEST, seed, &point));
        CHECK(point.x < 0);
    }
    CHECK(voxwing_random_reachable(navigation, 0, FAR, 0, &point) == VOXWING_NO_POINT);
}

static void one_volume_for_one_agent(const VoxwingNavigation *whole) {
    VoxwingNavigation *part = load_rooms("annex", "drone");
    CHECK(place_of(whole, WEST) == VOXWING_PLACE_FREE);
    CHECK(place_of(part, WEST) == VOXWING_PLACE_OUTSIDE);
    CHECK(place_of(part, ANNEX) == VOXWING_PLACE_FREE);
    OK(voxwing_check_reachable(whole, 1, ANNEX, ANNEX));
    CHECK(voxwing_check_reachable(part, 1, ANNEX, ANNEX) == VOXWING_UNREACHABLE);
    voxwing_navigation_free(part);

    VoxwingLoadOptions options = {.struct_size = sizeof options, .volume = "cellar"};
    CHECK(voxwing_navigation_load(rooms, rooms_size, &options, &part) == VOXWING_ERROR_NAME);
    CHECK(!part);
}

static atomic_int is_over;

static void *fly_until_over(void *navigation) {
    VoxwingSearcher *own;
    OK(voxwing_searcher_new(&own));
    VoxwingQuery query = between(WEST, EAST);
    VoxwingPath found = {.struct_size = sizeof found};
    do {
        VoxwingStatus status = voxwing_find_path(own, navigation, &query, &found);
        CHECK(status == VOXWING_UNREACHABLE || (status == VOXWING_OK && found.length > 1500));
    } while (!is_over);
    voxwing_searcher_free(own);
    return NULL;
}

static void obstacles_move_over_a_file_while_another_thread_queries(void) {
    VoxwingNavigation *navigation = load_rooms(NULL, NULL);
    pthread_t reader;
    CHECK(pthread_create(&reader, NULL, fly_until_over, navigation) == 0);

    VoxwingBaker *baker;
    VoxwingShape *beam;
    OK(voxwing_baker_over(navigation, &baker));
    OK(voxwing_shape_capsule(80, 1000, &beam));
    // A quarter turn about X stands it up in the door.
    VoxwingObstacle obstacle = {
        .struct_size = sizeof obstacle, .shape = beam, .position = DOOR, .rotation = {1, 0, 0, 1}};
    OK(voxwing_baker_set_obstacle(baker, 7, &obstacle));
    OK(voxwing_baker_update(baker, 1, navigation));
    CHECK(fly(navigation, between(WEST, EAST)) == VOXWING_UNREACHABLE);

    obstacle.position.x = NAN;
    OK(voxwing_baker_set_obstacle(baker, 7, &obstacle));
    CHECK(voxwing_baker_update(baker, 1, navigation) == VOXWING_ERROR_BAKE);
    CHECK(place_of(navigation, DOOR) == VOXWING_PLACE_BLOCKED);

    obstacle.position = ANNEX;
    OK(voxwing_baker_set_obstacle(baker, 7, &obstacle));
    voxwing_shape_free(beam);
    OK(voxwing_baker_update(baker, 0, navigation));
    OK(fly(navigation, between(WEST, EAST)));
    CHECK(place_of(navigation, ANNEX) == VOXWING_PLACE_BLOCKED);

    OK(voxwing_baker_remove_obstacle(baker, 7));
    OK(voxwing_baker_update(baker, 2, navigation));
    is_over = 1;
    CHECK(pthread_join(reader, NULL) == 0);

    static char saved[sizeof rooms];
    size_t size;
    CHECK(voxwing_navigation_save(navigation, NULL, 0, &size) == VOXWING_ERROR_BUFFER);
    CHECK(size == rooms_size);
    OK(voxwing_navigation_save(navigation, saved, size, &size));
    CHECK(memcmp(saved, rooms, size) == 0);

    VoxwingAgent agent = {.struct_size = sizeof agent};
    REFUSED(voxwing_baker_add_agent(baker, &agent));
    voxwing_navigation_free(navigation);
    voxwing_baker_free(baker);
}

static void a_bake_from_triangles_with_a_gate(void) {
    VoxwingBaker *baker;
    VoxwingNavigation *navigation, *other_team;
    OK(voxwing_baker_new(&unreal, &baker));
    CHECK(voxwing_baker_bake(baker, 0, &navigation) == VOXWING_ERROR_BAKE && !navigation);

    VoxwingVolume volume = {sizeof volume, "hall", DOOR, {1600, 1600, 800}, {0, 0, 0, 0}, 25};
    VoxwingAgent agent = {sizeof agent, "drone", 40};
    VoxwingZone gate = {sizeof gate, VOXWING_ZONE_SHUT_GATE, "door", {0, -500, 400},
                        {50, 700, 900}, {0, 0, 0, 1}, 0};
    OK(voxwing_baker_add_volume(baker, &volume));
    OK(voxwing_baker_add_agent(baker, &agent));
    OK(voxwing_baker_add_zone(baker, &gate));

    // A wall across the hall, but for the gate, and a rock in a corner.
    const float corners[] = {0, -2, 0, 0, 8, 0, 0, 8, 8, 0, -2, 8};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const float points[] = {0, 0, 0, 400, 0, 0, 0, 400, 0, 0, 0, 400};
    VoxwingShape *wall, *rock, *crate;
    OK(voxwing_shape_mesh(corners, 4, indices, 2, &wall));
    OK(voxwing_shape_hull(points, 4, &rock));
    OK(voxwing_shape_box((VoxwingVec3){100, 100, 400}, &crate));
    VoxwingObstacle obstacles[] = {
        {.struct_size = sizeof *obstacles, .shape = wall, .scale = {100, 100, 100}},
        {.struct_size = sizeof *obstacles, .shape = rock, .position = {-800, -800, 0}},
        {.struct_size = sizeof *obstacles, .shape = crate, .position = {600, 0, 200}},
    };
    for (uint32_t id = 0; id < 3; id++) {
        OK(voxwing_baker_set_obstacle(baker, id, &obstacles[id]));
    }
    OK(voxwing_baker_bake(baker, 0, &navigation));
    CHECK(place_of(navigation, (VoxwingVec3){-700, -700, 100}) == VOXWING_PLACE_BLOCKED);
    CHECK(place_of(navigation, (VoxwingVec3){600, 0, 380}) == VOXWING_PLACE_BLOCKED);
    CHECK(place_of(navigation, (VoxwingVec3){600, 180, 200}) == VOXWING_PLACE_FREE);
    CHECK(place_of(navigation, gate.center) == VOXWING_PLACE_FORBIDDEN);

    OK(voxwing_navigation_clone(navigation, &other_team));
    OK(voxwing_set_gate(navigation, "door", 1));
    CHECK(voxwing_set_gate(navigation, "hatch", 1) == VOXWING_ERROR_NAME);
    CHECK(fly(other_team, between(WEST, EAST)) == VOXWING_UNREACHABLE);
    OK(fly(navigation, between(WEST, EAST)));
    CHECK(path.points[1].y < -200);

    // The name outlives the bake that it came from, and the gate stays open.
    VoxwingZone before = {.struct_size = sizeof before}, after = before;
    OK(voxwing_get_zone(navigation, 0, &before));
    OK(voxwing_baker_remove_obstacle(baker, 2));
    OK(voxwing_baker_update(baker, 1, navigation));
    OK(voxwing_get_zone(navigation, 0, &after));
    CHECK(strcmp(before.name, "door") == 0 && after.kind == VOXWING_ZONE_OPEN_GATE);
    CHECK(distance(after.size, gate.size) < 1e-9 && distance(after.center, gate.center) < 1e-9);

    voxwing_shape_free(wall);
    voxwing_shape_free(rock);
    voxwing_shape_free(crate);
    voxwing_navigation_free(other_team);
    voxwing_navigation_free(navigation);
    voxwing_baker_free(baker);
}

static void mistakes_are_refused(VoxwingNavigation *navigation) {
    VoxwingNavigation *none;
    CHECK(voxwing_navigation_load(rooms, rooms_size - 1, NULL, &none) == VOXWING_ERROR_FILE);
    CHECK(voxwing_navigation_load(NULL, 0, NULL, &none) == VOXWING_ERROR_FILE);

    VoxwingQuery query = between(WEST, EAST);
    query.agent = 2;
    REFUSED(fly(navigation, query));
    query = between(WEST, EAST);
    query.flags = 1u << 31;
    CHECK(fly(navigation, query) == VOXWING_ERROR_UNSUPPORTED);
    query.struct_size = 0;
    REFUSED(fly(navigation, query));

    VoxwingShape *shape;
    VoxwingBaker *baker;
    VoxwingSpace flat = {.x = {1, 0, 0}};
    const float triangle[9] = {0};
    REFUSED(voxwing_shape_mesh(triangle, 3, (const uint32_t[]){0, 1, 3}, 1, &shape));
    REFUSED(voxwing_shape_hull(triangle, 3, &shape));
    REFUSED(voxwing_shape_capsule(-1, 0, &shape));
    REFUSED(voxwing_baker_new(&flat, &baker));
    REFUSED(voxwing_set_gate(navigation, "\xff", 1));
    CHECK(voxwing_preset_space(99, &flat) == VOXWING_ERROR_UNSUPPORTED);
}

static void null_is_refused_everywhere(VoxwingNavigation *navigation) {
    VoxwingQuery query = between(WEST, EAST);
    VoxwingObstacle shapeless = {.struct_size = sizeof shapeless};
    VoxwingNavigation *none;
    VoxwingShape *shape;
    VoxwingBaker *baker;
    size_t size;
    REFUSED(voxwing_baker_over(NULL, &baker));
    OK(voxwing_baker_new(NULL, &baker));
    REFUSED(voxwing_navigation_load(NULL, 9, NULL, &none));
    REFUSED(voxwing_navigation_load(rooms, rooms_size, NULL, NULL));
    REFUSED(voxwing_navigation_clone(NULL, &none));
    REFUSED(voxwing_navigation_save(navigation, NULL, sizeof rooms, &size));
    REFUSED(voxwing_find_path(NULL, navigation, &query, &path));
    REFUSED(voxwing_find_path(searcher, NULL, &query, &path));
    REFUSED(voxwing_find_path(searcher, navigation, NULL, &path));
    REFUSED(voxwing_find_path(searcher, navigation, &query, NULL));
    REFUSED(voxwing_resume_path(NULL, 0, &path));
    REFUSED(voxwing_check_reachable(NULL, 0, WEST, EAST));
    REFUSED(voxwing_raycast(NULL, 0, WEST, EAST, NULL));
    REFUSED(voxwing_preset_space(0, NULL));
    REFUSED(voxwing_searcher_new(NULL));
    REFUSED(voxwing_shape_box(DOOR, NULL));
    REFUSED(voxwing_shape_hull(NULL, 4, &shape));
    REFUSED(voxwing_shape_mesh(NULL, 0, NULL, 1, &shape));
    REFUSED(voxwing_baker_set_obstacle(baker, 0, &shapeless));
    REFUSED(voxwing_baker_remove_obstacle(NULL, 0));
    REFUSED(voxwing_baker_bake(NULL, 0, &none));
    REFUSED(voxwing_baker_update(NULL, 0, navigation));
    for (int has_handle = 0; has_handle < 2; has_handle++) {
        VoxwingNavigation *handle = has_handle ? navigation : NULL;
        REFUSED(voxwing_navigation_save(handle, NULL, 0, NULL));
        REFUSED(voxwing_set_gate(handle, NULL, 1));
        REFUSED(voxwing_get_info(handle, NULL));
        REFUSED(voxwing_find_agent(handle, NULL, NULL));
        REFUSED(voxwing_get_agent(handle, 0, NULL));
        REFUSED(voxwing_get_volume(handle, 0, NULL));
        REFUSED(voxwing_get_zone(handle, 0, NULL));
        REFUSED(voxwing_get_route(handle, 0, NULL));
        REFUSED(voxwing_get_route_point(handle, 0, 0, NULL));
        REFUSED(voxwing_locate(handle, 0, WEST, NULL));
        REFUSED(voxwing_island_at(handle, 0, WEST, NULL));
        REFUSED(voxwing_nearest_free(handle, 0, WEST, 1, NULL));
        REFUSED(voxwing_random_reachable(handle, 0, WEST, 1, NULL));
        VoxwingBaker *maker = has_handle ? baker : NULL;
        REFUSED(voxwing_baker_add_volume(maker, NULL));
        REFUSED(voxwing_baker_add_agent(maker, NULL));
        REFUSED(voxwing_baker_add_zone(maker, NULL));
        REFUSED(voxwing_baker_set_obstacle(maker, 0, NULL));
        REFUSED(voxwing_baker_bake(maker, 0, NULL));
        REFUSED(voxwing_baker_update(maker, 0, NULL));
    }
    voxwing_baker_free(baker);
    voxwing_baker_free(NULL);
    voxwing_navigation_free(NULL);
    voxwing_searcher_free(NULL);
    voxwing_shape_free(NULL);
}

static void searches_hints_and_costs(const VoxwingNavigation *navigation) {
    VoxwingQuery query = between(WEST, EAST);
    OK(fly(navigation, query));
    double shortest = voxwing_path_cost(searcher);
    CHECK(shortest > 0.999 * path.length);
    for (query.flags = VOXWING_QUERY_QUICKEST; query.flags <= VOXWING_QUERY_LINKS; query.flags *= 2) {
        OK(fly(navigation, query));
        CHECK(fabs(voxwing_path_cost(searcher) / shortest - 1) < 0.2);
    }
    query.flags = VOXWING_QUERY_QUICKEST | VOXWING_QUERY_LINKS;
    REFUSED(fly(navigation, query));
    CHECK(voxwing_path_cost(searcher) == -1 && voxwing_path_cost(NULL) == -1);

    query = between(IN_WALL, IN_WALL);
    query.snap = 200;
    VoxwingVec3 west = {-200, 450, 400}, east = {200, 450, 400};
    OK(voxwing_find_path_hinted(searcher, navigation, &query, &west, &east, &path));
    CHECK(path.points[0].x < 0 && path.points[path.point_count - 1].x > 0);
    OK(voxwing_find_path_hinted(searcher, navigation, &query, &east, NULL, &path));
    CHECK(path.points[0].x > 0);
}

// A file that a stream reads: at once, or when `deliver` is called.
typedef struct Disk {
    const char *bytes;
    int is_slow, reads, releases, waiting;
    struct { VoxwingRequest *request; uint64_t offset; size_t size; } queue[64];
} Disk;

static void ask_disk(void *user, VoxwingRequest *request, uint64_t offset, size_t size) {
    Disk *disk = user;
    disk->reads++;
    if (!disk->is_slow) {
        voxwing_request_supply(request, disk->bytes + offset, size);
        return;
    }
    CHECK(disk->waiting < 64);
    disk->queue[disk->waiting].request = request;
    disk->queue[disk->waiting].offset = offset;
    disk->queue[disk->waiting++].size = size;
}

static void deliver(Disk *disk) {
    CHECK(disk->waiting > 0);
    while (disk->waiting > 0) {
        int last = --disk->waiting;
        OK(voxwing_request_supply(disk->queue[last].request, disk->bytes + disk->queue[last].offset,
                                  disk->queue[last].size));
    }
}

static void release_disk(void *user) { ((Disk *)user)->releases++; }

static VoxwingNavigation *stream_rooms(Disk *disk, size_t budget) {
    uint64_t head;
    OK(voxwing_head_size(rooms, VOXWING_PREFIX_SIZE, &head));
    CHECK(head > 0 && head < rooms_size);
    VoxwingStreamOptions options = {sizeof options, 1, &unreal, budget, ask_disk, release_disk, disk};
    VoxwingNavigation *navigation;
    OK(voxwing_navigation_stream(rooms, (size_t)head, &options, &navigation));
    return navigation;
}

static void a_stream_gives_the_same_path_however_its_tiles_come(const VoxwingNavigation *whole) {
    OK(fly(whole, between(WEST, EAST)));
    double length = path.length;
    Disk quick = {.bytes = rooms}, slow = {.bytes = rooms, .is_slow = 1};
    VoxwingNavigation *streamed = stream_rooms(&quick, 0);
    CHECK(quick.reads == 0);
    OK(fly(streamed, between(WEST, EAST)));
    CHECK(path.length == length && quick.reads > 0 && quick.releases == 0);
    voxwing_navigation_free(streamed);

    streamed = stream_rooms(&slow, 1);
    CHECK(place_of(streamed, WEST) == VOXWING_PLACE_UNKNOWN);
    VoxwingStatus status = fly(streamed, between(WEST, EAST));
    CHECK(status == VOXWING_WAITING);
    for (; status == VOXWING_WAITING; status = voxwing_resume_path(searcher, 0, &path)) deliver(&slow);
    CHECK(status == VOXWING_OK && path.length == length);

    // The newest tiles are kept under any budget.
    OK(fly(streamed, between(WEST, EAST)));
    if (slow.waiting > 0) deliver(&slow);
    voxwing_navigation_free(streamed);

    streamed = stream_rooms(&slow, 1);
    CHECK(fly(streamed, between(WEST, EAST)) == VOXWING_WAITING);
    while (slow.waiting > 0) OK(voxwing_request_fail(slow.queue[--slow.waiting].request, "no disc"));
    CHECK(voxwing_resume_path(searcher, 0, &path) == VOXWING_ERROR_TILE);
    CHECK(strstr(voxwing_last_error(), "no disc"));
    CHECK(fly(streamed, between(WEST, EAST)) == VOXWING_WAITING);
    CHECK(voxwing_request_supply(slow.queue[--slow.waiting].request, "junk", 4) == VOXWING_ERROR_TILE);
    if (slow.waiting > 0) deliver(&slow);
    CHECK(voxwing_resume_path(searcher, 0, &path) == VOXWING_ERROR_TILE);
    voxwing_navigation_free(streamed);
    CHECK(quick.releases == 1 && slow.releases == 2);

    VoxwingStreamOptions options = {sizeof options, 1, NULL, 0, ask_disk, release_disk, &quick};
    CHECK(voxwing_navigation_stream(rooms, 20, &options, &streamed) == VOXWING_ERROR_FILE);
    CHECK(!streamed && quick.releases == 2);
    REFUSED(voxwing_navigation_stream(rooms, rooms_size, NULL, &streamed));
    REFUSED(voxwing_request_supply(NULL, rooms, 1));
}

static void files_side_by_side_are_joined(void) {
    VoxwingNavigation *hall = load_rooms("hall", NULL), *annex = load_rooms("annex", NULL), *both;
    CHECK(fly(hall, between(WEST, ANNEX)) == VOXWING_GOAL_OUTSIDE);
    OK(voxwing_navigation_join((const VoxwingNavigation *[]){hall, annex}, 2, 2, &both));
    voxwing_navigation_free(hall);
    OK(fly(both, between(WEST, ANNEX)));
    voxwing_navigation_free(both);

    Disk slow = {.bytes = rooms, .is_slow = 1};
    VoxwingNavigation *streamed = stream_rooms(&slow, 1);
    const VoxwingNavigation *parts[] = {streamed, annex};
    VoxwingStatus status;
    while ((status = voxwing_navigation_join(parts, 2, 1, &both)) == VOXWING_WAITING) {
        CHECK(slow.reads < 100);
        deliver(&slow);
    }
    CHECK(status == VOXWING_OK && slow.reads > 0);
    voxwing_navigation_free(streamed);
    CHECK(slow.releases == 0);
    voxwing_navigation_free(both);
    voxwing_navigation_free(annex);
    CHECK(slow.releases == 1);
    REFUSED(voxwing_navigation_join(NULL, 0, 1, &both));
}

// Linux lists a thread for a moment after it has been joined.
static void no_thread_outlives_its_call(void) {
    int threads = 0;
    for (int tries = 0; tries < 500 && threads != 1; tries++) {
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
        DIR *tasks = opendir("/proc/self/task");
        CHECK(tasks);
        threads = 0;
        for (struct dirent *task; (task = readdir(tasks));) threads += task->d_name[0] != '.';
        closedir(tasks);
    }
    CHECK(threads == 1);
}

int main(int argc, char **argv) {
    begin(argc, argv);
    VoxwingNavigation *navigation = load_rooms(NULL, NULL);

    paths_and_each_way_to_have_none(navigation);
    searches_hints_and_costs(navigation);
    queries_without_a_search(navigation);
    one_volume_for_one_agent(navigation);
    obstacles_move_over_a_file_while_another_thread_queries();
    a_bake_from_triangles_with_a_gate();
    a_stream_gives_the_same_path_however_its_tiles_come(navigation);
    files_side_by_side_are_joined();
    mistakes_are_refused(navigation);
    null_is_refused_everywhere(navigation);
    contents_come_in_the_callers_space(navigation);
    no_thread_outlives_its_call();

    voxwing_navigation_free(navigation);
    voxwing_searcher_free(searcher);
    printf("C: every check of release %s passed\n", voxwing_version());
    return 0;
}
