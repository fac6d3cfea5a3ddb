"""Droplet erosion against erodr, as whole commands that read and write uncompressed files."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

from harness import best_times, peer_path, row
from osgeo import gdal

DROPLETS = 2_000_000


def command(*words: object) -> None:
    subprocess.run([str(word) for word in words], check=True, stdout=subprocess.DEVNULL)


def run() -> None:
    peer = peer_path("TERRAIN_PEER_ERODR")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        dem, picture = folder / "dem.tif", folder / "dem.pgm"
        gdal.Translate(str(dem), "TERRAIN:method=fbm,size=1024,crs=EPSG:32631,west=500000")
        gdal.Translate(str(picture), str(dem), outputType=gdal.GDT_UInt16, scaleParams=[[]])
        ours = partial(
            command,
            "gdal_terrain",
            "erode",
            dem,
            folder / "out.tif",
            "--overwrite",
            "--co",
            "COMPRESS=NONE",
            "--droplets",
            DROPLETS,
            "--lifetime",
            32,
            "--brush",
            60,
            "--threads",
        )
        theirs = partial(
            command,
            peer,
            "--no-ui",
            "-i",
            picture,
            "-o",
            folder / "out.pgm",
            "--seed",
            1,
            "-n",
            DROPLETS,
            "-t",
            32,
            "-r",
            2,
        )
        one, two, *other = best_times(partial(ours, 1), partial(ours, 2), *([theirs] if peer else []), rounds=3)
    row("droplets 1024^2, lifetime 32, radius 2", "M/s", DROPLETS / 1e6, one, "erodr", *other)
    row("the same, two threads", "M/s", DROPLETS / 1e6, two, "one thread", one)
