"""Thermal, pipe and rain on arrays: against the memory's bandwidth, against HighMap, and on two threads."""

import ctypes
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import gdal_terrain
import numpy as np
from harness import best_times, peer_path, row
from numpy.typing import NDArray

Heights = NDArray[np.float32]

# The keys that keep every cell busy, and the bytes of a cell's state that one step reads and writes.
STENCILS = {"thermal": ({"talus_angle": 5, "years": 0}, 28), "pipe": ({}, 60)}


class HighMapArray(ctypes.Structure):
    """hmap::Array: a shape, and a std::vector of floats."""

    _fields_ = (("shape", ctypes.c_int * 2), ("vector", ctypes.c_void_p * 3))


def highmap(library: ctypes.CDLL, method: str, dem: Heights, steps: int) -> None:
    cells = dem / np.ptp(dem)
    end = cells.ctypes.data + cells.nbytes
    array = ctypes.byref(HighMapArray(cells.shape, (cells.ctypes.data, end, end)))
    if method == "thermal":
        talus = ctypes.c_float(30 * np.tan(np.radians(5)) / np.ptp(dem))
        library._ZN4hmap7thermalERNS_5ArrayEfiPS0_S2_(array, talus, steps, None, None)
    else:
        defaults = map(ctypes.c_float, (0.1, 0.1, 0.05, 0.05, 0, 0.01))
        library._ZN4hmap16hydraulic_vpipesERNS_5ArrayEiPS0_S2_S2_S2_ffffff(array, steps, *[None] * 4, *defaults)


def bandwidth() -> float:
    """Bytes read and written a second by one thread that updates an array far larger than the caches."""
    halves = np.ones((2, 1 << 26), np.float32)

    def update(half: Heights) -> None:
        np.add(half, 1, out=half)

    with ThreadPoolExecutor(2) as pool:
        one, two = best_times(lambda: update(halves), lambda: list(pool.map(update, halves)), rounds=7)
    row("memory, updated in place", "GB/s", 2e-9 * halves.nbytes, one)
    row("the same, two threads", "GB/s", 2e-9 * halves.nbytes, two, "one thread", one)
    return 2 * halves.nbytes / one


def on_threads(dem: Heights, **keys: object) -> list[Callable[[], object]]:
    return [partial(gdal_terrain.erode, dem, res=30, threads=threads, **keys) for threads in (1, 2)]


def run() -> None:
    peer = peer_path("TERRAIN_PEER_HIGHMAP")
    memory = bandwidth()
    for side, steps, rounds in ((512, 512, 5), (4096, 128, 3)):
        dem = np.asarray(gdal_terrain.generate(method="fbm", size=side, relief=2500))
        peer_steps = max(2**23 // dem.size, 2)
        for method, (keys, state_bytes) in STENCILS.items():
            theirs = [partial(highmap, ctypes.CDLL(str(peer)), method, dem, peer_steps)] if peer else []
            one, two, *other = best_times(*on_threads(dem, method=method, steps=steps, **keys), *theirs, rounds=rounds)
            work = dem.size * steps / 1e6
            row(
                f"{method} {side}^2, {steps} steps",
                "Mcell/s",
                work,
                one,
                "HighMap",
                *(t * steps / peer_steps for t in other),
            )
            row(
                "the same, as state read and written",
                "GB/s",
                work * state_bytes / 1e3,
                one,
                "memory",
                work * 1e6 * state_bytes / memory,
            )
            row("the same, two threads", "Mcell/s", work, two, "one thread", one)
    one, two = best_times(*on_threads(dem, method="rain", periods=dem.size // 2), rounds=3)
    row(f"rain {side}^2", "Mdrop/s", dem.size / 2e6, one)
    row("the same, two threads", "Mdrop/s", dem.size / 2e6, two, "one thread", one)
