// What the C tests share. Between them they call every function of voxwing.h, as a game in Unreal's
// axes and centimetres would. Each takes one argument: the file that is baked from rooms.ron.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "voxwing.h"

#define CHECK(condition)                                                                   \
    do {                                                                                   \
        if (!(condition)) {                                                                \
            fprintf(stderr, "line %d: %s\n  %s\n", __LINE__, #condition, voxwing_last_error()); \
            exit(1);                                                                       \
        }                                                                                  \
    } while (0)
#define OK(call) CHECK((call) == VOXWING_OK)
#define REFUSED(call) CHECK((call) == VOXWING_ERROR_ARGUMENT)

// In the two rooms, and in the door between them.
static const VoxwingVec3 WEST = {-500.7, 600, 200}, EAST = {500, 700, 300}, DOOR = {0, 0, 400};
static const VoxwingVec3 IN_WALL = {0, 450, 400}, FAR = {0, 0, 9000}, ANNEX = {1400, 0, 400};

static VoxwingSpace unreal;
static VoxwingSearcher *searcher;
static VoxwingPath path = {.struct_size = sizeof path};
static char rooms[1 << 16];
static size_t rooms_size;

static inline double distance(VoxwingVec3 a, VoxwingVec3 b) {
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

static inline VoxwingQuery between(VoxwingVec3 from, VoxwingVec3 to) {
    return (VoxwingQuery){.struct_size = sizeof(VoxwingQuery), .from = from, .to = to};
}

static inline VoxwingStatus fly(const VoxwingNavigation *navigation, VoxwingQuery query) {
    return voxwing_find_path(searcher, navigation, &query, &path);
}

static inline VoxwingPlace place_of(const VoxwingNavigation *navigation, VoxwingVec3 point) {
    VoxwingPlace place;
    OK(voxwing_locate(navigation, 0, point, &place));
    return place;
}

static inline VoxwingNavigation *load_rooms(const char *volume, const char *agent) {
    VoxwingLoadOptions options = {sizeof options, 2, &unreal, volume, agent};
    VoxwingNavigation *navigation;
    OK(voxwing_navigation_load(rooms, rooms_size, &options, &navigation));
    return navigation;
}

static inline void begin(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    CHECK(file);
    rooms_size = fread(rooms, 1, sizeof rooms, file);
    fclose(file);
    OK(voxwing_preset_space(VOXWING_PRESET_UNREAL, &unreal));
    OK(voxwing_searcher_new(&searcher));
}

// A baker with a hall 80 m square and 20 m high, and a drone.
static inline VoxwingBaker *hall_baker(const VoxwingSpace *space) {
    VoxwingBaker *baker;
    VoxwingVolume volume = {sizeof volume, "hall", {0, 0, 1000}, {8000, 8000, 2000}, {0, 0, 0, 0}, 100};
    VoxwingAgent agent = {sizeof agent, "drone", 40};
    OK(voxwing_baker_new(space, &baker));
    OK(voxwing_baker_add_volume(baker, &volume));
    OK(voxwing_baker_add_agent(baker, &agent));
    return baker;
}

static inline void add_block(VoxwingBaker *baker, uint32_t id, VoxwingVec3 center, VoxwingVec3 size) {
    VoxwingShape *box;
    OK(voxwing_shape_box(size, &box));
    VoxwingObstacle obstacle = {.struct_size = sizeof obstacle, .shape = box, .position = center};
    OK(voxwing_baker_set_obstacle(baker, id, &obstacle));
    voxwing_shape_free(box);
}
