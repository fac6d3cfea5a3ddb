"""Poisson's equation on a ragged region to a residual of 1e-8, beside PyAMG."""

import importlib.util
import math
import shutil
import subprocess
from pathlib import Path

import numpy as np
from harness import best_times, row
from numpy.typing import NDArray
from osgeo import gdal

FIXED, FREE = 1, 2


def ragged(unknowns: float) -> NDArray[np.bool_]:
    """The higher 60% of a fractal terrain that is rough down to the cell."""
    side = round(math.sqrt(unknowns / 0.6))
    name = f"TERRAIN:method=fbm,seed=6,size={side}x{side},res=1,wavelength={side / 4},octaves=12,persistence=0.6"
    heights = gdal.Open(name).ReadAsArray()
    return np.pad(heights[1:-1, 1:-1] > np.quantile(heights[::4, ::4], 0.4), 1)


def ours(region: NDArray[np.bool_], threads: int, rounds: int) -> tuple[float, int]:
    timer = Path(shutil.which("gdal_terrain") or "").with_name("time_poisson")
    command = [str(word) for word in (timer, region.shape[1], region.shape[0], threads)]
    roles = np.where(region, np.uint8(FREE), np.uint8(FIXED)).tobytes()
    runs = [subprocess.run(command, input=roles, capture_output=True, check=True).stdout.split() for _ in range(rounds)]
    return min((float(seconds), int(iterations)) for seconds, iterations in runs)


def pyamg_seconds(region: NDArray[np.bool_]) -> float:
    """Ruge-Stuben with CG. Making the matrix is not timed."""
    if not importlib.util.find_spec("pyamg"):
        print("skipped: install pyamg to compare with that peer")
        return 0
    pyamg = importlib.import_module("pyamg")
    matrix = pyamg.gallery.poisson(region.shape, format="csr")[region.ravel()][:, region.ravel()]
    source = np.ones(matrix.shape[0])
    return best_times(lambda: pyamg.ruge_stuben_solver(matrix).solve(source, tol=1e-8, accel="cg"), rounds=2)[0]


def run() -> None:
    for unknowns in (2.3e4, 2.3e5, 2.3e6, 2.5e7):
        region = ragged(unknowns)
        large = unknowns > 1e7
        for threads in (1, 2):
            seconds, iterations = ours(region, threads, 1 if large else 3)
            theirs = 0 if large or threads > 1 else pyamg_seconds(region)
            work = f"Poisson, {region.sum():,} cells, {iterations} steps, {threads} thread{'s' * (threads > 1)}"
            row(work, "Mcell/s", region.sum() / 1e6, seconds, "PyAMG", theirs)
