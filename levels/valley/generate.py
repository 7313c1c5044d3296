#!/usr/bin/env python3
"""Writes ground.png, pine.obj, oak.obj and ../valley.ron. It needs only Python's own library."""

import math
import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent))
sys.dont_write_bytecode = True
from terrain import ease, noise, rng, write_ground

SIDE, TOP, SAMPLES = 768, 180, 257  # metres across, metres high, samples across
WATER = 9


def river(x):
    """The Z at which the river crosses an X."""
    return 55 * math.sin(x / 125) + 16 * math.sin(x / 47 + 1)


def height(x, z):
    away = abs(z - river(x))
    ridges = sum(
        share * (1 - abs(2 * noise(x, z, wave) - 1))
        for wave, share in ((190, 0.55), (83, 0.27), (37, 0.12), (15, 0.04))
    )
    floor = 4 + 8 * ease(6, 24, away) + (4 * noise(x, z, 60) + away / 25) * ease(15, 70, away)
    return floor + ease(70, 290, away + 50 * noise(x, z, 140) - 25) * (15 + 138 * ridges)


def write_tree(name, profile, tip, sides=6):
    """A closed solid of revolution, from rings of (radius, height)."""
    lines = [f"o {name}", f"v 0 {profile[0][1]} 0"]
    for radius, y in profile:
        for angle in (math.tau * side / sides for side in range(sides)):
            lines.append(f"v {radius * math.cos(angle):.2f} {y} {radius * math.sin(angle):.2f}")
    lines.append(f"v 0 {tip} 0")

    def corner(ring, side):
        return 2 + ring * sides + side % sides

    last = len(profile) - 1
    for side in range(sides):
        lines.append(f"f 1 {corner(0, side)} {corner(0, side + 1)}")
        for ring in range(last):
            quad = ((ring, side), (ring + 1, side), (ring + 1, side + 1), (ring, side + 1))
            lines.append("f " + " ".join(str(corner(*at)) for at in quad))
        lines.append(f"f {corner(last, side)} {corner(last + 1, 0)} {corner(last, side + 1)}")
    (HERE / f"{name}.obj").write_text("\n".join(lines) + "\n")


def above(x, z, metres):
    return f"({round(x)}, {round(height(x, z) + metres)}, {round(z)})"


def by_river(x, across, metres):
    return above(x, river(x) + across, metres)


def forest():
    """Stands of pines on the slopes and oaks by the water, with a meadow left open."""
    places = []
    while len(places) < 520:
        x, z = (rng.uniform(-0.48, 0.48) * SIDE for _ in range(2))
        y, away = height(x, z), abs(z - river(x))
        slope = math.hypot(height(x + 2, z) - y, height(x, z + 2) - y) / 2
        grows = away > 26 and y < 75 and slope < 0.65 and noise(x, z, 95) > 0.36
        in_meadow = math.hypot((x - 20) / 1.7, z + 18) < 62
        if grows and not in_meadow and all(math.dist((x, z), it) > 11.5 for it in places):
            places.append((x, z))
    for number, (x, z) in enumerate(sorted(places), 1):
        is_oak = abs(z - river(x)) < 60 and rng.random() < 0.6
        kind, color = ("oak", "#7fa04e") if is_oak else ("pine", rng.choice(("#3f6f4c", "#4d7d4f")))
        size = rng.choice((0.7, 0.8, 0.9, 1.1, 1.2))
        yield (
            f'(name: "{kind} {number}", shape: Mesh(path: "valley/{kind}.obj"), '
            f"position: {above(x, z, 0)}, scale: ({size}, {size}, {size}), navigation: Solid, "
            f'group: "forest", color: "{color}"),'
        )


def write_level():
    trees = "\n        ".join(forest())
    (HERE.parent / "valley.ron").write_text(f"""#![enable(implicit_some)]
// Valley: a heightmap, a river and a forest. Written by valley/generate.py.
// Press Generate, turn Live on, and drag the old oak across the flight over the meadow.
// Play, and a flock keeps its height over the hills.
Level(
    version: 1,
    agents: [
        (name: "hawk", radius: 1, speed: 18, acceleration: 14),
        (name: "starling", radius: 0.4, speed: 16, acceleration: 20, turn_rate: 240, height: (10, 22)),
    ],
    volumes: [
        (name: "air", center: (0, 96, 0), size: ({SIDE}, 192, {SIDE}), layers: 7),
    ],
    objects: [
        (name: "ground", shape: Heightmap(path: "valley/ground.png", size: ({SIDE}, {TOP}, {SIDE})), locked: true),
        (name: "river", shape: Box(size: ({SIDE - 1}, 4, 200)), position: (0, {WATER - 2}, 0), color: "#5a93b3", locked: true),
        (name: "old oak", shape: Mesh(path: "valley/oak.obj"), position: {above(58, -16, 0)}, scale: (2, 2, 2), navigation: Solid, color: "#c9893a"),

        {trees}
    ],
    routes: [
        (name: "over the meadow", from: {above(24, -54, 19)}, to: {above(30, 22, 27)}),
        (name: "down the river", from: {by_river(-370, 0, 12)}, to: {by_river(370, 0, 12)}),
        (name: "ridge to ridge", from: {above(-300, -350, 8)}, to: {above(280, 355, 8)}),
        (name: "over the hills", agent: "starling", from: {above(30, -40, 16)}, via: [{above(-120, -290, 16)}], to: {above(200, -270, 16)}, loop: true),
    ],
    squads: [
        (name: "flock", agent: "starling", count: 24, position: {above(20, -30, 16)}, order: Patrol(route: "over the hills")),
    ],
    bookmarks: [
        (name: "meadow", eye: (20, 135, 135), target: (38, 25, -25)),
        (name: "whole valley", eye: (-700, 560, 620), target: (0, 30, 0)),
    ],
)
""")


write_ground(HERE / "ground.png", height, SIDE, TOP, SAMPLES)
write_tree("pine", [(0.7, -3), (0.6, 4), (5.5, 4), (2.4, 12), (4, 12), (1.5, 18), (2.5, 18)], 27)
write_tree("oak", [(1.1, -3), (0.8, 5), (5, 6.5), (7, 10.5), (6.2, 14.5), (3.6, 17.2)], 18, sides=7)
write_level()
