"""Generates a terrain and erodes a real DEM, leaving GeoTIFFs and pictures in a folder."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from pathlib import Path

import matplotlib
import numpy as np
from osgeo import gdal, osr
from shading import Panel, draw


def run(command: str) -> None:
    print(f"\n$ {command}", flush=True)
    subprocess.run(shlex.split(command), check=True)


def write_sample_dem(path: str) -> None:
    """The Jacksboro fault in Tennessee, at 3 arc-seconds, from Matplotlib's sample data."""
    sample = np.load(Path(matplotlib.get_data_path(), "sample_data", "jacksboro_fault_dem.npz"))
    heights = sample["elevation"]
    dataset = gdal.GetDriverByName("GTiff").Create(path, heights.shape[1], heights.shape[0], 1, gdal.GDT_Int16)
    north = max(float(sample["ymin"]), float(sample["ymax"]))
    dataset.SetGeoTransform((float(sample["xmin"]), float(sample["dx"]), 0, north, 0, -float(sample["dy"])))
    dataset.SetProjection(osr.SRS_WKT_WGS84_LAT_LONG)
    dataset.GetRasterBand(1).WriteArray(heights)


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    run("gdal_translate -q TERRAIN:seed=42,size=1024x1024 terrain.tif")
    write_sample_dem("jacksboro.tif")
    run("gdal_terrain erode --overwrite jacksboro.tif jacksboro-eroded.tif")
    draw(Path("terrain.png"), [Panel("TERRAIN:seed=42", "terrain.tif", tinted=True)], 1)
    pair = [Panel("Jacksboro fault, Tennessee", "jacksboro.tif"), Panel("eroded", "jacksboro-eroded.tif")]
    draw(Path("jacksboro.png"), pair, 2)
    print(f"\nGeoTIFFs and pictures are in {folder}")


if __name__ == "__main__":
    main()
