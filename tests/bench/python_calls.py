"""What Python adds to the command on large rasters, and to the kernel on small ones."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import gdal_terrain
import numpy as np
from harness import best_times

SIDE = 4096


def show(work: str, unit: str, ours: float, other: str, theirs: float) -> None:
    print(f"{work:<46} {ours:9.3f} {unit:<3} {other:<12} {theirs:9.3f}   {ours / theirs - 1:+6.1%}", flush=True)


def against_command(verb: str, paths: list[str], rounds: int, **options: object) -> None:
    flags = [word for key, value in options.items() for word in (f"--{key}", str(value))]
    script = f"import gdal_terrain; gdal_terrain.{verb}(*{paths!r}, overwrite=True, **{options!r})"
    # An installed package has its bytecode cached.
    caching = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    command, call, process = best_times(
        lambda: subprocess.run(["gdal_terrain", verb, "-q", "--overwrite", *flags, *paths], check=True),
        lambda: getattr(gdal_terrain, verb)(*paths, overwrite=True, **options),
        lambda: subprocess.run([sys.executable, "-c", script], check=True, env=caching),
        rounds=rounds,
    )
    show(f"{verb} {SIDE}, files: a call", "s", call, "command", command)
    show(f"{verb} {SIDE}, files: a script, with its start", "s", process, "command", command)


def repeated(count: int, work: Callable[[int], object]) -> Callable[[], None]:
    def loop() -> None:
        for seed in range(count):
            work(seed)

    return loop


def against_kernel(work: str, count: int, call: Callable[[int], object], verb: str, recipe: str) -> None:
    """time_kernel runs the same job in a C loop, with the recipe parsed and the memory allocated beforehand."""
    words = [str(Path(gdal_terrain._engine.__file__).parents[2] / "bin" / "time_kernel"), verb, recipe, str(count)]
    python = kernel = float("inf")
    for _ in range(15):
        python = min(python, *best_times(repeated(count, call), rounds=1))
        kernel = min(kernel, float(subprocess.check_output(words)))
    show(work, "us", python / count * 1e6, "kernel", kernel / count * 1e6)


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        dem, eroded = f"{folder}/dem.tif", f"{folder}/eroded.tif"
        against_command("generate", [dem], 15, method="fbm", size=SIDE)
        against_command("erode", [dem, eroded], 3, method="droplet")
    generate, erode = gdal_terrain.generate, gdal_terrain.erode
    for keys in ({}, {"noise": "simplex", "warp": 800}):
        recipe = ",".join(f"{key}={value}" for key, value in {"method": "fbm", **keys}.items())
        against_kernel(
            f"generate 64, {recipe}",
            2000,
            lambda seed, keys=keys: generate(method="fbm", seed=seed, size=64, **keys),
            "generate",
            recipe,
        )
    hills = np.asarray(generate(method="fbm", size=64))
    against_kernel(
        "erode 64, method=droplet",
        50,
        lambda seed: erode(hills, method="droplet", res=30, threads=1),
        "erode",
        "method=droplet",
    )
    print(f"on {len(os.sched_getaffinity(0))} cores; the 64 x 64 calls use one")
