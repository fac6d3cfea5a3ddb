"""The classic generators as textbooks give them, on whole arrays, and the random values that the library draws."""

import itertools

import numpy as np
from scipy import ndimage

WORD = 2**64 - 1
TAPS = 11  # across the filter of each band


def mix(bits):
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & WORD
    return bits ^ bits >> 31


def chain(key, *numbers):
    for number in numbers:
        key = mix(key + (number + 1) * 0x9E3779B97F4A7C15 & WORD)
    return key


def stage(seed, number):
    return chain(mix(seed), number)


def unit(bits):
    return ((bits & WORD) >> 11) / 2**53


def node_noise(key, level, first, count):
    """A square of one level's random values, from node (first, first)."""
    keys = np.array([[chain(key, level, row)] for row in range(first, first + count)], np.uint64)
    columns = np.arange(first, first + count).astype(np.uint32) + keys.astype(np.uint32)
    rows = (keys >> np.uint64(32)).astype(np.uint32)
    bits = (columns * np.uint32(0x9E3779B1) ^ rows * np.uint32(0x85EBCA77)) * np.uint32(0x2C1B3C6D)
    bits = (bits ^ bits >> 15) * np.uint32(0x297A2D39)
    return ((bits ^ bits >> 14) * np.uint32(0x7FEB352D)).view(np.int32) / 2**31


def diamond_square(seed, roots, first, iterations, displacement, roughness):
    """From a square of root heights. Points that lack a neighbour take the mean of the rest."""
    step = 2**iterations
    side = (len(roots) - 1) * step + 1
    heights = np.zeros((side, side))
    heights[::step, ::step] = roots
    for level in range(1, iterations + 1):
        half = step // 2
        noise = node_noise(stage(seed, 10), level, first * 2**level, (side - 1) // half + 1) * displacement
        diagonal, straight = [(-1, -1), (-1, 1), (1, -1), (1, 1)], [(0, -1), (0, 1), (-1, 0), (1, 0)]
        for odd_coordinates, around in ((2, diagonal), (1, straight)):
            for y, x in itertools.product(range(0, side, half), repeat=2):
                if y // half % 2 + x // half % 2 == odd_coordinates:
                    points = [(y + dy * half, x + dx * half) for dy, dx in around]
                    known = [heights[point] for point in points if min(point) >= 0 and max(point) < side]
                    heights[y, x] = sum(known) / len(known) + noise[y // half, x // half]
        step, displacement = half, displacement * roughness
    return heights


def midpoint(seed, corners, iterations, displacement, roughness):
    size = 2**iterations
    heights = np.zeros((size + 1, size + 1))
    heights[::size, ::size] = corners
    noise = [node_noise(stage(seed, 11), level, 0, 2**level + 1) for level in range(iterations + 1)]

    def quarter(top, left, level):
        half = size >> level
        (nw, ne), (sw, se) = heights[top :: 2 * half, left :: 2 * half][:2, :2]
        y, x = top + half, left + half
        heights[top, x], heights[y + half, x] = (nw + ne) / 2, (sw + se) / 2
        heights[y, left], heights[y, x + half] = (nw + sw) / 2, (ne + se) / 2
        moved = noise[level][y // half, x // half] * displacement * roughness ** (level - 1)
        heights[y, x] = (nw + ne + sw + se) / 4 + moved
        for corner in itertools.product((top, y), (left, x)) if level < iterations else ():
            quarter(*corner, level + 1)

    quarter(0, 0, 1)
    return heights


PROFILES = {
    "cone": lambda r: 1 - r,
    "hemisphere": lambda r: np.sqrt(1 - r * r),
    "gaussian": lambda r: (np.exp(-4.5 * r * r) - np.exp(-4.5)) / (1 - np.exp(-4.5)),
}


def accretion(seed, x, y, primitive, radii, height, cover, craters, children, shrink, depth):
    """Adds every object of the nearby squares to every point, with no culling."""
    heights = np.zeros(x.shape)

    def add(key, cx, cy, radius, peak, generation):
        heights[:] += peak * PROFILES[primitive](np.minimum(np.hypot(x - cx, y - cy) / radius, 1))
        count = children[0] + int(unit(chain(key, 0)) * (children[1] - children[0] + 1))
        for child in [chain(key, i + 1) for i in range(count if generation < depth else 0)]:
            bits = child
            while np.hypot(u := (bits >> 32) / 2**31 - 1, v := bits % 2**32 / 2**31 - 1) >= 1:
                bits = chain(bits, -1)
            add(child, cx + u * radius, cy + v * radius, radius / shrink, peak / shrink, generation + 1)

    low, high = radii
    side = 4 * high
    roots = cover * side**2 / (np.pi * (low * low + low * high + high * high) / 3)
    rows, columns = (range(int(axis.min() // side) - 1, int(axis.max() // side) + 2) for axis in (y, x))
    for row, column in itertools.product(rows, columns):
        square = chain(stage(seed, 16), row, column)
        for key in [chain(square, i) for i in range(int(roots + unit(square)))]:
            u, v, size, sign = (unit(chain(key, -2 - i)) for i in range(4))
            radius = low + (high - low) * size
            peak = height * radius / high * (-1 if sign < craters else 1)
            add(key, (column + u) * side, (row + v) * side, radius, peak, 0)
    return heights


def white_tile(seed, width, height):
    rows = [chain(stage(seed, 13), y) for y in range(height)]
    return np.array([[unit(chain(key, x)) for x in range(width)] for key in rows])


def perlin_tile(seed, width, height, lattices):
    """The mean of octaves that wrap, from 0 to 1, through a smoothstep."""
    total = np.zeros((height, width))
    for octave, (columns, rows) in enumerate(lattices):
        bits = [[chain(stage(seed, 14), octave, j, i) for i in range(columns)] for j in range(rows)]
        gx, gy = (np.array([[2 * unit(one << shift) - 1 for one in row] for row in bits]) for shift in (0, 32))
        u, v = np.meshgrid((np.arange(width) + 0.5) * columns / width, (np.arange(height) + 0.5) * rows / height)
        for di, dj in itertools.product((0, 1), repeat=2):
            i, j = u.astype(int) + di, v.astype(int) + dj
            wx, wy = (1 - (6 * t**5 - 15 * t**4 + 10 * t**3) for t in (abs(u - i), abs(v - j)))
            total += wx * wy * (gx[j % rows, i % columns] * (u - i) + gy[j % rows, i % columns] * (v - j))
    t = np.clip(0.5 + total / len(lattices), 0, 1)
    return t * t * (3 - 2 * t)


def fourier_filtered(noise, cell, exponent, lowest):
    frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(noise.shape[1], cell[0]), np.fft.fftfreq(len(noise), cell[1])))
    return np.fft.irfft2(np.fft.rfft2(noise) / np.maximum(frequency, lowest) ** exponent, noise.shape)


def banded(seed, exponent, iterations, first, count):
    """Unbounded spectral synthesis on whole arrays, from `count` roots a side, to within a factor."""
    lagrange = np.array([-5, 0, 49, 0, -245, 0, 1225, 2048, 1225, 0, -245, 0, 49, 0, -5]) / 2048
    f = abs(np.fft.fftfreq(TAPS))
    passed = np.cos(2 * np.pi * np.outer(f, np.arange(-7, 8))) @ lagrange / 2

    def power(axis, lowest=1e-3):
        return np.maximum(np.hypot(*np.meshgrid(axis, axis)), lowest) ** (-2 * exponent)

    def filtered(level, spectrum):
        noise = node_noise(stage(seed, 12), level, first * 2**level, count * 2**level)
        return ndimage.convolve(noise, np.fft.fftshift(np.fft.ifft2(np.sqrt(spectrum)).real))

    lacking = np.maximum(power(f) - np.outer(passed, passed) ** 2 * power(np.minimum(f, 0.5 - f)), 0)
    lacking[0, 0] = 0
    heights = filtered(0, power(f, 0.375))
    for level in range(1, iterations + 1):
        spread = np.kron(heights, [[1, 0], [0, 0]])
        heights = ndimage.convolve1d(ndimage.convolve1d(spread, lagrange, 0), lagrange, 1)
        heights += filtered(level, lacking) * 2 ** ((1 - exponent) * level)
    return heights


def spectral_slope(heights, longest=128, shortest=4):
    """How steeply power falls with frequency, between two wavelengths in cells."""
    taper = np.blackman(len(heights))
    power = abs(np.fft.fft2((heights - heights.mean()) * np.outer(taper, taper))) ** 2
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(len(heights))] * 2))
    edges = np.geomspace(1 / longest, 1 / shortest, 16)
    rings = [(frequency >= low) & (frequency < high) for low, high in itertools.pairwise(edges)]
    logs = [(np.log(frequency[ring]).mean(), np.log(power[ring]).mean()) for ring in rings]
    return -np.polyfit(*np.transpose(logs), 1)[0]
