"""Draws the manual's pictures of drain, flow, streams and stream power. Takes the folder of test data."""

from __future__ import annotations

import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import gdal_terrain
import numpy as np
from matplotlib import colormaps
from numpy.typing import NDArray
from osgeo import gdal
from pictures import IMAGES
from shading import Panel, draw


def cells(path: Path, panel: Panel) -> NDArray[np.float64]:
    return np.asarray(gdal.Open(str(path)).ReadAsArray(*(panel.window or ())), float)


def paint(colours: str, values: NDArray[Any], opacity: NDArray[Any] | float) -> NDArray[np.float64]:
    layer = np.asarray(colormaps[colours](values))
    layer[..., 3] = np.clip(opacity, 0, 1)
    return layer


def drain(dems: Path, scratch: Path) -> None:
    before = Panel("1 m LiDAR", dems / "slovenia-lidar-1m.tif", (250, 480, 400, 400), exaggeration=2)
    panels = [before]
    methods: list[Any] = ["fill", "breach"]
    for method in methods:
        made = scratch / f"{method}.tif"
        gdal_terrain.drain(before.raster, made, method=method)
        change = cells(made, before) - cells(Path(before.raster), before)
        overlay = paint("coolwarm_r", (change > 0) * 1.0, (change != 0) * 0.75)
        panels.append(replace(before, title=f"{method}: raised in blue, cut in red", raster=made, overlay=overlay))
    draw(IMAGES / "drain.jpg", panels, 3)


def flow(dems: Path, scratch: Path) -> None:
    dem = Panel("", dems / "big-tujunga-30m.tif", (0, 240, 400, 400), exaggeration=0.7)
    gdal_terrain.flow(dem.raster, scratch / "d8.tif", basin_map=scratch / "basins.tif")
    gdal_terrain.flow(dem.raster, scratch / "mfd.tif", method="mfd")
    gdal_terrain.streams(dem.raster, scratch / "streams.gpkg", min_area=100_000)
    panels = []
    for method in ("d8", "mfd"):
        size = (np.log10(cells(scratch / f"{method}.tif", dem)) - 3.7) / 2.5
        panels.append(replace(dem, title=f"flow, {method}", overlay=paint("Blues", 0.5 + size / 2, size * 1.5)))
    lines = gdal.Translate(str(scratch / "orders.tif"), str(dem.raster), scaleParams=[[0, 1, 0, 0]])
    gdal.Rasterize(lines, str(scratch / "streams.gpkg"), attribute="strahler")
    orders = lines.ReadAsArray(*(dem.window or ()))
    overlay = paint("Set2", cells(scratch / "basins.tif", dem).astype(int) * 3 % 7, 0.35)
    overlay[orders > 0] = paint("Blues", 0.55 + orders / 10, 1)[orders > 0]
    draw(IMAGES / "flow.jpg", [*panels, replace(dem, title="basins and streams", overlay=overlay)], 3)


def stream_power(dems: Path, scratch: Path) -> None:
    sources = [
        Panel("2 m LiDAR", dems / "drumlins-2m.tif", (60, 300, 330, 330), exaggeration=2),
        Panel("90 m SRTM", dems / "hawaii-srtm.dt1", (620, 0, 330, 330), exaggeration=1.5),
        Panel("90 m SRTM", dems / "N45E006.hgt", (0, 420, 330, 330), exaggeration=0.7),
        Panel("fbm", "TERRAIN:method=fbm,size=330,seed=4,relief=2000,persistence=0.42"),
    ]
    variants: list[dict[str, Any]] = [{}, {}, {}, {"years": 500_000, "deposition": 1}]
    results = []
    for index, (source, options) in enumerate(zip(sources, variants, strict=True)):
        made = scratch / f"eroded-{index}.tif"
        gdal_terrain.erode(source.raster, made, method="stream-power", **options)
        results.append(replace(source, title="500,000 years, with deposition" if options else "eroded", raster=made))
    draw(IMAGES / "stream-power.jpg", sources + results, 4)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for picture in (drain, flow, stream_power):
            picture(Path(sys.argv[1]) / "dems", Path(folder))
