"""Draws the manual's pictures of generators and droplets. Takes the folder of real DEMs."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

from shading import Panel, draw

IMAGES = Path(__file__).parent.parent / "images"


def fbm() -> None:
    variants = ["noise=perlin", "noise=simplex", "form=ridged", "form=billow", "warp=800", "persistence=0.35"]
    panels = [Panel(keys, f"TERRAIN:method=fbm,seed=42,size=320,res=50,{keys}") for keys in variants]
    draw(IMAGES / "fbm.jpg", panels, 3)


def droplets(dems: Path, scratch: Path) -> None:
    sources = [
        Panel("1 m LiDAR", dems / "minnesota-lidar-1m.tif", (20, 20, 360, 360)),
        Panel("90 m SRTM", dems / "N45E006.hgt", (0, 420, 360, 360)),
        Panel("fbm", "TERRAIN:method=fbm,size=600,relief=2500,persistence=0.45", (0, 0, 360, 360)),
    ]
    results = [Panel("eroded", scratch / f"{index}.tif", panel.window) for index, panel in enumerate(sources)]
    for source, result in zip(sources, results, strict=True):
        subprocess.run(["gdal_terrain", "erode", "--quiet", source.raster, result.raster], check=True)
    draw(IMAGES / "droplets.jpg", sources + results, 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        fbm()
        droplets(Path(sys.argv[1]), Path(folder))
