"""The grid keys of a generator, from what QGIS has: extents, layers and CRS objects."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from qgis.core import QgsCoordinateReferenceSystem, QgsRasterLayer, QgsRectangle, QgsUnitTypes

from .table import number_text

KEYS = ("size", "res", "crs", "west", "north")
AUTO_CELL_METRES = 30


def crs_text(crs: QgsCoordinateReferenceSystem) -> str:
    if not crs.isValid():
        return "none"
    if crs.authid() and not crs.authid().startswith("USER:"):  # those codes exist in one profile only
        return str(crs.authid())
    return str(crs.toWkt(QgsCoordinateReferenceSystem.WktVariant.WKT_PREFERRED))


def pair_of(text: str) -> tuple[float, float]:
    """The numbers of "AxB", or of "A" twice."""
    numbers = [float(part) for part in text.lower().replace("\N{MULTIPLICATION SIGN}", "x").split("x")]
    return numbers[0], numbers[-1]


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def auto_cell(crs: QgsCoordinateReferenceSystem) -> float:
    metres = QgsUnitTypes.DistanceUnit.DistanceMeters
    return AUTO_CELL_METRES * float(QgsUnitTypes.fromUnitToUnitFactor(metres, crs.mapUnits()))


@dataclass(frozen=True)
class Grid:
    crs: QgsCoordinateReferenceSystem
    west: float
    north: float
    cell: tuple[float, float]
    size: tuple[int, int]

    @classmethod
    def of_layer(cls, layer: QgsRasterLayer) -> Grid:
        box, cell = layer.extent(), (layer.rasterUnitsPerPixelX(), layer.rasterUnitsPerPixelY())
        # QGIS divides the extent by the size, which blurs the last digits.
        cell = (rounded(cell[0], 12), rounded(cell[1], 12))
        return cls(layer.crs(), box.xMinimum(), box.yMaximum(), cell, (layer.width(), layer.height()))

    @classmethod
    def covering(cls, box: QgsRectangle, crs: QgsCoordinateReferenceSystem, cell: tuple[float, float]) -> Grid:
        """From the top-left corner of `box`, and no further than a pole."""
        north, south = box.yMaximum(), box.yMinimum()
        if crs.isGeographic():
            north, south = min(north, 90), max(south, -90 + cell[1] / 2)
        width, height = (max(1, math.ceil(span - 1e-6)) for span in (box.width() / cell[0], (north - south) / cell[1]))
        return cls(crs, box.xMinimum(), north, cell, (width, height))

    def coarsened(self, side: int) -> Grid:
        """The same ground, with at most `side` cells a side."""
        step = max(1, max(self.size) / side)
        width, height = (max(1, round(count / step)) for count in self.size)
        cell = (self.cell[0] * self.size[0] / width, self.cell[1] * self.size[1] / height)
        return replace(self, cell=cell, size=(width, height))

    def centre(self, side: int) -> Grid:
        """Its middle cells, at most `side` a side."""
        width, height = (min(count, side) for count in self.size)
        west = self.west + (self.size[0] - width) // 2 * self.cell[0]
        north = self.north - (self.size[1] - height) // 2 * self.cell[1]
        return replace(self, west=west, north=north, size=(width, height))

    def values(self) -> dict[str, str]:
        across, down = map(number_text, self.cell)
        return {
            "size": f"{self.size[0]}x{self.size[1]}",
            "res": across if across == down else f"{across}x{down}",
            "crs": crs_text(self.crs),
            "west": number_text(self.west),
            "north": number_text(self.north),
        }
