"""Draws the manual's pictures of merge and blend. Takes the folder of test data."""

from __future__ import annotations

import json
import sys
import tempfile
from pathlib import Path

import gdal_terrain
import numpy as np
from osgeo import gdal
from pictures import IMAGES
from shading import Panel, draw


def merge(dems: Path, scratch: Path) -> None:
    truth, coarse, fine = (str(scratch / f"{name}.tif") for name in ("truth", "coarse", "fine"))
    gdal.Translate(truth, str(dems / "oso-landslide-6ft.tif"), srcWin=(300, 250, 400, 400), noData=-9999)
    gdal.Translate(coarse, truth, width=50, height=50, resampleAlg="average", scaleParams=[[0, 1, 52.5, 53.5]])  # feet
    patch = gdal.Translate(fine, truth)
    y, x = np.indices((400, 400)) - 200
    angle = np.arctan2(y, x)
    inside = np.hypot(x, y) < 130 + 18 * np.sin(5 * angle) + 6 * np.sin(17 * angle)
    patch.WriteArray(np.where(inside, patch.ReadAsArray(), -9999))
    patch = None
    gdal.Warp(str(scratch / "mosaic.tif"), [coarse, fine], xRes=6, yRes=6, resampleAlg="cubic")
    panels = [
        Panel("gdalwarp", scratch / "mosaic.tif"),
        Panel("merge", gdal_terrain.merge(coarse, fine, scratch / "merged.tif")),
        Panel("the truth", truth),
    ]
    draw(IMAGES / "merge.jpg", panels, 3)


def blend(dems: Path, scratch: Path) -> None:
    base, butte, cutline = scratch / "base.tif", dems / "big-butte-30m.tif", scratch / "butte.geojson"
    gdal.Translate(str(base), str(dems / "drumlins-2m.tif"), srcWin=(50, 300, 400, 400))
    source = gdal.Open(str(butte))
    row, column = np.unravel_index(source.ReadAsArray().argmax(), (source.RasterYSize, source.RasterXSize))
    x, y = gdal.ApplyGeoTransform(source.GetGeoTransform(), float(column), float(row))
    ring = [[x + 600 + 3900 * np.cos(turn), y + 600 + 3900 * np.sin(turn)] for turn in np.linspace(0, 2 * np.pi, 60)]
    crs = {"type": "name", "properties": {"name": "EPSG:32612"}}
    cutline.write_text(json.dumps({"type": "Polygon", "crs": crs, "coordinates": [ring]}))
    east, north = gdal.ApplyGeoTransform(gdal.Open(str(base)).GetGeoTransform(), 220, 200)
    panels = [Panel("base", base)]
    for mode in ("replace", "mixed", "add"):
        made = scratch / f"{mode}.tif"
        gdal_terrain.blend(
            base, butte, made, cutline=cutline, at=(east, north), rotate=90, scale=1 / 15, feather=80, mode=mode
        )
        panels.append(Panel(mode, made))
    draw(IMAGES / "blend.jpg", panels, 4)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for picture in (merge, blend):
            picture(Path(sys.argv[1]) / "dems", Path(folder))
