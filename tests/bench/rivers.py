"""The rivers generator through GDALRasterIO: against FastNoise2's fBm, cold against warm, and huge against small."""

import itertools
import time
from functools import partial

import numpy as np
from harness import best_times, peer_path, row
from noise import SIDE, FastNoise2, first_look, reader

seeds = itertools.count(1000)  # a new world each time, so that nothing is in the cache


def read_new_world(keys: str, out: np.ndarray, threads: int = 1) -> None:
    reader(f"method=rivers,seed={next(seeds)},{keys}", out, threads)()


def warm_parent_time(west: int, out: np.ndarray) -> float:
    """Reading a wider window on a shifted lattice leaves the levels above in the cache, but none of these tiles."""
    keys = f"method=rivers,seed={next(seeds)}"
    reader(f"{keys},west={west - 3015},north=3015", np.zeros((1300, 1300), np.float32))()
    read = reader(f"{keys},west={west}", out)
    start = time.perf_counter()
    read()
    return time.perf_counter() - start


def run() -> None:
    path = peer_path("TERRAIN_PEER_FASTNOISE2")
    out = np.zeros((SIDE, SIDE), np.float32)
    peer = [FastNoise2(path).fbm("perlin", 1024, 2, out)] if path else []
    one, two, *theirs = best_times(
        partial(read_new_world, "", out), partial(read_new_world, "", out, 2), *peer, rounds=4
    )
    row(f"rivers {SIDE}^2, cold", "Mpx/s", out.size / 1e6, one, "FastNoise2", *theirs)
    row("the same, two threads", "Mpx/s", out.size / 1e6, two, "one thread", one)
    out = np.zeros((1024, 1024), np.float32)
    for keys in ("res=25", "res=10", "res=1", "res=16", "crs=EPSG:4326,north=46"):
        row(
            f"rivers 1024^2, cold, {keys}",
            "Mpx/s",
            out.size / 1e6,
            *best_times(partial(read_new_world, keys, out), rounds=2),
        )
    for west in (0, 987_654_330):
        (cold,) = best_times(partial(read_new_world, f"west={west}", out), rounds=4)
        warm = min(warm_parent_time(west, out) for _ in range(4))
        row(f"rivers 1024^2 at {west} m, warm parents", "Mpx/s", out.size / 1e6, warm, "cold", cold)
    huge, small = best_times(
        *(lambda side=side: first_look(f"seed={next(seeds)},size={side}") for side in (1_000_000, SIDE)), rounds=3
    )
    row("open, statistics, 1024^2 view at 1,000,000^2", "1/s", 1, huge, f"at {SIDE}^2", small)
