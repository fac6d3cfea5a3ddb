"""Hillshade panels for the demo and the manual."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from numpy.typing import NDArray
from osgeo import gdal

gdal.UseExceptions()

LAND = LinearSegmentedColormap.from_list("land", ["#7fa36b", "#b9c08a", "#d9c79c", "#bda389", "#f4f1ee"])
SEA = LinearSegmentedColormap.from_list("sea", ["#9cc7dd", "#4d86b3", "#2b5687"])


@dataclass
class Panel:
    title: str
    raster: str | Path
    window: tuple[int, int, int, int] | None = None  # left, top, width, height
    tinted: bool = False
    exaggeration: float = 1
    overlay: NDArray[np.float64] | None = None  # red, green, blue and opacity for each cell


def shade(panel: Panel) -> NDArray[np.float64]:
    """Red, green and blue from 0 to 1, lit from the north-west."""
    dataset = gdal.Open(str(panel.raster))
    band = dataset.GetRasterBand(1)
    window = panel.window or (0, 0, band.XSize, band.YSize)
    heights = np.where(band.GetMaskBand().ReadAsArray(*window), band.ReadAsArray(*window), np.nan).astype(float)
    _, dx, _, north, _, dy = dataset.GetGeoTransform()
    crs = dataset.GetSpatialRef()
    if crs and crs.IsGeographic():
        dx, dy = dx * 111_200 * math.cos(math.radians(north)), dy * 111_200
    south, east = np.gradient(heights * panel.exaggeration, -dy, dx)
    light = np.clip((0.707 + 0.5 * east + 0.5 * south) / np.sqrt(1 + east**2 + south**2), 0, 1)[..., None]
    colours = np.repeat(light, 3, axis=-1)
    if panel.tinted:
        land = LAND(np.maximum(heights / 3000, 0) ** 0.8)[..., :3] * (0.3 + 0.85 * light)
        sea = SEA(np.sqrt(np.abs(heights) / 3000))[..., :3] * (0.75 + 0.35 * light)
        colours = np.where(heights[..., None] > 0, land, sea)
    if panel.overlay is not None:
        colours += (panel.overlay[..., :3] - colours) * panel.overlay[..., 3:]
    return np.asarray(np.clip(np.nan_to_num(colours, nan=1), 0, 1))


def draw(path: Path, panels: list[Panel], columns: int) -> None:
    """One picture of equal panels, with a pixel for each cell of the first."""
    images = [shade(panel) for panel in panels]
    height, width = images[0].shape[:2]
    rows, gap = math.ceil(len(panels) / columns), 4
    total = (columns * (width + gap) - gap, rows * (height + gap) - gap)
    figure = Figure(figsize=(total[0] / 100, total[1] / 100), dpi=100)
    for index, (panel, image) in enumerate(zip(panels, images, strict=True)):
        left, bottom = index % columns * (width + gap), (rows - 1 - index // columns) * (height + gap)
        axes = figure.add_axes((left / total[0], bottom / total[1], width / total[0], height / total[1]))
        axes.imshow(image, aspect="auto")
        axes.set_axis_off()
        label = {"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 3}
        axes.annotate(panel.title, (0, 1), (6, -6), "axes fraction", "offset points", va="top", size=9, bbox=label)
    figure.savefig(path, pil_kwargs={"quality": 85} if path.suffix == ".jpg" else None)
