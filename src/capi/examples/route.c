// Prints a flight through a baked level, as `voxwing path` does, in an engine's axes and units.
//
//   route FILE.svo X,Y,Z X,Y,Z [gltf|blender|unity|unreal|quake]

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "voxwing.h"

// An engine would use its own file system here.
static void *read_file(const char *name, size_t *size) {
    FILE *file = fopen(name, "rb");
    if (!file) {
        return NULL;
    }
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = length < 0 ? NULL : malloc((size_t)length + 1);
    rewind(file);
    *size = bytes ? fread(bytes, 1, (size_t)length, file) : 0;
    fclose(file);
    return bytes;
}

static int read_point(const char *text, VoxwingVec3 *point) {
    char more;
    return sscanf(text, "%lf,%lf,%lf %c", &point->x, &point->y, &point->z, &more) == 3;
}

static int read_space(const char *name, VoxwingSpace *space) {
    static const char *const names[] = {
        [VOXWING_PRESET_GLTF] = "gltf",   [VOXWING_PRESET_BLENDER] = "blender",
        [VOXWING_PRESET_UNITY] = "unity", [VOXWING_PRESET_UNREAL] = "unreal",
        [VOXWING_PRESET_QUAKE] = "quake",
    };
    for (uint32_t preset = 0; preset < sizeof names / sizeof *names; preset++) {
        if (strcmp(name, names[preset]) == 0) {
            return voxwing_preset_space(preset, space) == VOXWING_OK;
        }
    }
    return 0;
}

int main(int argc, char **argv) {
    VoxwingQuery query = {.struct_size = sizeof query};
    VoxwingSpace space;
    if (argc < 4 || argc > 5 || !read_point(argv[2], &query.from) ||
        !read_point(argv[3], &query.to) || !read_space(argc == 5 ? argv[4] : "gltf", &space)) {
        fputs("usage: route FILE.svo X,Y,Z X,Y,Z [gltf|blender|unity|unreal|quake]\n", stderr);
        return 2;
    }
    size_t size;
    void *bytes = read_file(argv[1], &size);
    if (!bytes) {
        perror(argv[1]);
        return 2;
    }

    VoxwingLoadOptions options = {.struct_size = sizeof options, .space = &space};
    VoxwingNavigation *navigation;
    VoxwingStatus status = voxwing_navigation_load(bytes, size, &options, &navigation);
    free(bytes);

    VoxwingSearcher *searcher = NULL;
    if (status == VOXWING_OK) {
        status = voxwing_searcher_new(&searcher);
    }
    VoxwingPath path = {.struct_size = sizeof path};
    if (status == VOXWING_OK) {
        status = voxwing_find_path(searcher, navigation, &query, &path);
    }

    if (status == VOXWING_OK) {
        printf("found: %.6f long\n", path.length);
        for (size_t i = 0; i < path.point_count; i++) {
            printf("  (%.6f, %.6f, %.6f)\n", path.points[i].x, path.points[i].y, path.points[i].z);
        }
    } else if (status > 0) {
        printf("%s: %s\n", voxwing_status_name(status), voxwing_last_error());
    } else {
        fprintf(stderr, "%s: %s\n", argv[1], voxwing_last_error());
    }

    voxwing_searcher_free(searcher);
    voxwing_navigation_free(navigation);
    return status == VOXWING_OK ? 0 : status > 0 ? 1 : 2;
}
