"""What the generators of the samples with terrain share."""

import math
import random
import struct
import zlib

rng = random.Random(11)
LATTICE = [[rng.random() for _ in range(64)] for _ in range(64)]


def ease(low, high, value):
    share = min(max((value - low) / (high - low), 0), 1)
    return share * share * (3 - 2 * share)


def noise(x, z, wave):
    """Smooth, from 0 to 1, with features about `wave` metres apart."""
    # Turned, so that the lattices of different waves do not line up.
    cos, sin = math.cos(wave), math.sin(wave)
    (i, u), (j, v) = divmod((x * cos - z * sin) / wave, 1), divmod((x * sin + z * cos) / wave, 1)
    u, v = ease(0, 1, u), ease(0, 1, v)
    corners = ((0, 0, (1 - u) * (1 - v)), (1, 0, u * (1 - v)), (0, 1, (1 - u) * v), (1, 1, u * v))
    return sum(LATTICE[int(i + a) % 64][int(j + b) % 64] * weight for a, b, weight in corners)


def write_ground(path, height, side, top, samples):
    """A 16-bit PNG of `height(x, z)`, for a Heightmap of size (side, top, side)."""
    places = [(n / (samples - 1) - 0.5) * side for n in range(samples)]
    rows = ([round(height(x, z) / top * 4095) * 16 for x in places] for z in places)
    pixels = b"".join(b"\0" + struct.pack(f">{samples}H", *row) for row in rows)
    header = struct.pack(">IIBBBBB", samples, samples, 16, 0, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(pixels, 9), b"IEND")
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
