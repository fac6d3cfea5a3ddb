"""The classic generators against FastNoise2's fBm, and the spectral command against GRASS."""

import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from harness import best_times, peer_path, row
from noise import SIDE, FastNoise2, reader
from osgeo import gdal

# Runs inside one GRASS session, so that starting the session is not counted.
GRASS_SCRIPT = f"""
g.region n={SIDE} s=0 e={SIDE} w=0 res=1
for round in 1 2 3; do
    date +%s.%N
    r.surf.fractal --quiet --overwrite output=surface
    date +%s.%N
done
"""


def against_noise() -> None:
    path = peer_path("TERRAIN_PEER_FASTNOISE2")
    peer = FastNoise2(path) if path else None
    for side, res in ((SIDE, 30), (SIDE, 25), (256, 30)):
        out = np.zeros((side, side), np.float32)
        methods = ("diamond-square", "midpoint", "spectral", "accretion", "mix")
        contenders = [reader(f"method={method},res={res}", out) for method in methods]
        times = best_times(*contenders, *([peer.fbm("perlin", 1024, 2, out)] if peer else []), rounds=5)
        for method, ours in zip(methods, times, strict=False):
            row(f"{method} {side}^2, {res} m", "Mpx/s", out.size / 1e6, ours, "FastNoise2", *times[len(methods) :])


def grass_time() -> float:
    if not shutil.which("grass"):
        print("skipped: install GRASS to compare with r.surf.fractal")
        return 0
    command = ["grass", "--tmp-location", "XY", "--exec", "sh", "-ec", GRASS_SCRIPT]
    uncompressed = os.environ | {"GRASS_COMPRESSOR": "NONE"}
    stamps = subprocess.run(command, check=True, capture_output=True, text=True, env=uncompressed).stdout.split()
    return min(float(end) - float(start) for start, end in zip(stamps[::2], stamps[1::2], strict=True))


def generate(form: str, target: Path) -> None:
    options = f"--method spectral --form {form} --size {SIDE} --co COMPRESS=NONE --threads 1 --quiet"
    subprocess.run(["gdal_terrain", "generate", *options.split(), target], check=True)
    gdal.Unlink(str(target))


def run() -> None:
    against_noise()
    theirs = grass_time()
    with tempfile.TemporaryDirectory() as folder:
        for form in ("unbounded", "periodic"):
            (ours,) = best_times(partial(generate, form, Path(folder) / "surface.tif"), rounds=5)
            row(f"generate, spectral, {form}, {SIDE}^2", "Mpx/s", SIDE * SIDE / 1e6, ours, "r.surf.fractal", theirs)
