#!/usr/bin/env python3
"""Writes ground.png and ../canyon.ron. It needs only Python's own library."""

import math
import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent))
sys.dont_write_bytecode = True
from terrain import ease, noise, write_ground

SIDE, TOP, SAMPLES = 640, 140, 321  # metres across, metres high, samples across
FLOOR, RIM = 10, 96
SHAFT, BASIN, BUTTE = (-190, -110), (175, -110), (200, -125)
SLOT = [SHAFT, (-118, -122), (-88, -104), (-52, -130), (-18, -106), (16, -128), (50, -108), BASIN]
BEND = [(-8 - 182 * math.cos(t * math.pi / 24), -110 + 300 * math.sin(t * math.pi / 24)) for t in range(25)]
BRIDGE = [(x, y, z * side) for x, y, z in ((-72, 19, 9), (0, 22, 6), (72, 19, 9), (-55, -20, 12), (55, -20, 12)) for side in (-1, 1)]
START, GOAL = (-190, 26, -128), (200, 70, -125)


def away(point, line):
    """The distance from a point to a polyline."""

    def from_leg(a, b):
        span = (b[0] - a[0], b[1] - a[1])
        share = ((point[0] - a[0]) * span[0] + (point[1] - a[1]) * span[1]) / math.dist(a, b) ** 2
        share = min(max(share, 0), 1)
        return math.dist(point, (a[0] + span[0] * share, a[1] + span[1] * share))

    return min(map(from_leg, line, line[1:]))


def cliff(beyond, width):
    """From 0 at its foot to 1 at its top, `width` metres back, by three ledges."""
    steps = ((0, 0.2, 0.34), (0.38, 0.54, 0.3), (0.74, 0.92, 0.36))
    return sum(rise * ease(low * width, high * width, beyond) for low, high, rise in steps)


def height(x, z):
    at, rough = (x, z), 11 * noise(x, z, 41) + 4 * noise(x, z, 13) - 6
    mesas = 20 * ease(0.68, 0.72, noise(x, z, 115)) * ease(120, 170, away(at, [SHAFT, BASIN]))
    river = away(at, BEND)
    plateau = RIM + 5 * noise(x, z, 70) + mesas * ease(80, 110, river)
    floor = FLOOR + 2 * noise(x, z, 23) - 6 * (1 - ease(5, 15, river + rough)) * ease(-70, -30, z)
    share = min(
        cliff(math.dist(at, SHAFT) - 56 - rough / 3, 14),
        cliff(math.dist(at, BASIN) - 88 - rough, 36),
        cliff(river - 30 - rough, 34),
        ease(4, 8, away(at, SLOT)),
    )
    butte = 1 - cliff(math.dist(at, BUTTE) - 20 - rough / 3, 20)
    return max(floor + (plateau - floor) * share, 50 * butte)


def turbine(name, x, z, turned):
    """The blades have no motion of their own, so they turn with the hub of their group."""
    y, white = round(height(x, z)), 'color: "#eef0f2"'
    yield f'(name: "{name} mast", shape: Cylinder(radius: 1.2, height: 44), position: ({x}, {y + 20}, {z}), {white}),'
    moving = f'navigation: Moving, group: "{name}", {white}'
    yield f'(name: "{name} hub", shape: Sphere(radius: 2), position: ({x}, {y + 41}, {z + 3}), {moving}, spin: (0, 0, -40)),'
    for blade in range(3):
        angle = turned + 120 * blade
        dx, dy = -12 * math.sin(math.radians(angle)), 12 * math.cos(math.radians(angle))
        yield (
            f'(name: "{name} blade {blade + 1}", shape: Box(size: (2.2, 21, 0.4)), '
            f"position: ({x + dx:.2f}, {y + 41 + dy:.2f}, {z + 3}), rotation: (0, 0, {angle}), {moving}),"
        )


def write_level():
    turbines = "\n        ".join([*turbine("west turbine", -50, 20, 10), *turbine("east turbine", 30, 45, 55)])
    (HERE.parent / "canyon.ron").write_text(f"""#![enable(implicit_some)]
// Canyon: three kinds of craft take three ways from the shaft to the butte. Written by canyon/generate.py.
// Press Generate, select a route to see why it goes as it does, and Play.
Level(
    version: 1,
    agents: [
        // It fits the slot.
        (name: "drone", radius: 1, speed: 14, acceleration: 14),
        // It cannot climb straight out, and so spirals.
        (name: "aircraft", radius: 3, speed: 30, acceleration: 30, turn_rate: 90, min_speed: 18, turn_radius: 30, max_climb: 20),
        // It can neither turn in the shaft nor climb out of the canyon.
        (name: "airship", radius: 9, speed: 20, acceleration: 8, turn_rate: 25, turn_radius: 70, max_climb: 6),
    ],
    volumes: [
        (name: "air", center: (0, 80, 0), size: ({SIDE}, 160, {SIDE}), layers: 7),
    ],
    objects: [
        (name: "rock", shape: Heightmap(path: "canyon/ground.png", size: ({SIDE}, {TOP}, {SIDE})), color: "#cf8f5f", locked: true),
        (name: "river", shape: Box(size: (460, 4, 320)), position: (0, 6, 80), color: "#3f9aa6", locked: true),
        (name: "rock bridge", shape: Hull(points: {BRIDGE}), position: (-186, 80, -42), color: "#b87a50"),
        (name: "shaft pad", shape: Cylinder(radius: 14, height: 3), position: ({START[0]}, 12, {START[2]}), color: "#59626e"),
        (name: "butte pad", shape: Cylinder(radius: 14, height: 3), position: ({GOAL[0]}, 51, {GOAL[2]}), color: "#59626e"),

        (name: "cable", shape: Box(size: (0.5, 0.5, 150)), position: (0, 118, 190), color: "#30343a"),
        (name: "north pylon", shape: Box(size: (3, 30, 3)), position: (0, 105, 115), color: "#59626e"),
        (name: "south pylon", shape: Box(size: (3, 30, 3)), position: (0, 105, 265), color: "#59626e"),
        (name: "cable car", shape: Box(size: (5, 6, 9)), position: (0, 114.5, 124), navigation: Moving, color: "#d9483b", track: (points: [(0, 0, 132)], speed: 10, waits: [3, 3])),

        {turbines}
    ],
    zones: [
        (name: "airship lane", center: (-186, 35, -42), size: (100, 56, 8), effect: NoFly, agents: ["aircraft"]),
    ],
    routes: [
        (name: "through the slot", agent: "drone", from: {START}, to: {GOAL}),
        (name: "up the shaft", agent: "aircraft", from: {START}, to: {GOAL}),
        (name: "round the bend", agent: "airship", from: {START}, to: {GOAL}),
    ],
    squads: [
        (name: "airship", agent: "airship", position: {START}, order: GoTo({GOAL})),
        (name: "aircraft", agent: "aircraft", position: (-160, 30, -110), order: GoTo((200, 95, -125))),
        (name: "drones", agent: "drone", count: 5, position: (-150, 18, -117), order: GoTo((200, 55, -125))),
    ],
    bookmarks: [
        (name: "three ways", eye: (-60, 640, 440), target: (0, 40, 10)),
        (name: "shaft", eye: (-230, 230, 10), target: (-185, 50, -110)),
    ],
)
""")


write_ground(HERE / "ground.png", height, SIDE, TOP, SAMPLES)
write_level()
