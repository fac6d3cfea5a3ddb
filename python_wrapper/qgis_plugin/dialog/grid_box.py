"""The part of the dialog that says where the terrain lies."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsCoordinateReferenceSystem, QgsRectangle
from qgis.gui import QgsProjectionSelectionWidget
from qgis.PyQt.QtCore import QSignalBlocker, pyqtSignal
from qgis.PyQt.QtWidgets import QFormLayout, QHBoxLayout, QPushButton, QWidget

from ..grid import KEYS, Grid, auto_cell, pair_of, rounded
from ..table import Operation
from .fields import NumberBox, caption, raster_chooser

FEWEST_CELLS_ACROSS_CANVAS = 1024


class GridBox(QWidget):
    changed = pyqtSignal()

    def __init__(self, generator: Operation, canvas: Any) -> None:
        super().__init__()
        self.canvas = canvas
        rows = {row.name: row for row in generator.rows if row.name in KEYS}

        def boxes(*names: str) -> list[NumberBox]:
            return [NumberBox(rows[name].min or 0, rows[name].max or 0, name == "size") for name in names]

        self.from_canvas, self.from_layer = QPushButton("Map canvas"), raster_chooser()
        self.from_canvas.setAutoDefault(False)
        self.from_canvas.setToolTip("Cover what the map shows now, in its CRS")
        self.from_layer.setAllowEmptyLayer(True, "Raster layer…")
        self.from_layer.setToolTip("Take the size, cell size, CRS and corner of a raster")
        self.crs = QgsProjectionSelectionWidget()
        self.crs.setOptionVisible(QgsProjectionSelectionWidget.CrsOption.CrsNotSet, True)
        self.sides, self.cell, self.corner = boxes("size", "size"), boxes("res", "res"), boxes("west", "north")

        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        for label, tip, parts in (
            ("Take from", "Fill in the grid from the map or a layer", [self.from_canvas, self.from_layer]),
            (rows["crs"].label, "The coordinate system of the terrain", [self.crs]),
            (rows["size"].label, rows["size"].help, self.sides),
            (rows["res"].title, "Width and height of a cell, in CRS units", self.cell),
            ("West, north", "The top-left corner, in CRS units", self.corner),
        ):
            line = QHBoxLayout()
            for part in parts:
                part.setToolTip(part.toolTip() or tip)
                part.setMinimumWidth(110)
                line.addWidget(part, 1)
            form.addRow(caption(label, tip), line)

        crs, (width, height) = QgsCoordinateReferenceSystem(rows["crs"].default), pair_of(str(rows["size"].default))
        west, north = (float(rows[name].default or 0) for name in ("west", "north"))
        self.default = Grid(crs, west, north, (auto_cell(crs),) * 2, (int(width), int(height)))
        self.on_the_globe = False
        self._fill(self.default)
        self.from_canvas.clicked.connect(self.take_canvas)
        self.from_layer.layerChanged.connect(self._take_layer)
        self.crs.crsChanged.connect(self._change_crs)
        self.cell[0].valueChanged.connect(self._keep_cells_square)
        for box in (*self.sides, *self.cell, *self.corner):
            box.valueChanged.connect(self.changed)

    def grid(self) -> Grid:
        width, height, across, down, west, north = (box.value() for box in (*self.sides, *self.cell, *self.corner))
        return Grid(self.crs.crs(), west, north, (across, down), (int(width), int(height)))

    def values(self, grid: Grid) -> dict[str, str]:
        """The keys that differ from their defaults. Naming the CRS, even the default, makes lengths true."""
        usual = self.default.values()
        return {key: text for key, text in grid.values().items() if text != usual[key] or self._must_name(key)}

    def _must_name(self, key: str) -> bool:
        return (key == "crs" and self.on_the_globe) or (key == "res" and self.crs.crs() != self.default.crs)

    def adopt(self, grid: Grid) -> None:
        self.on_the_globe = True
        self._fill(grid)
        self.changed.emit()

    def take_canvas(self) -> None:
        box, crs = self.canvas.extent(), self.canvas.mapSettings().destinationCrs()
        if box.isEmpty():
            return
        cell = rounded(min(auto_cell(crs), box.width() / FEWEST_CELLS_ACROSS_CANVAS), 2)
        # Corners on whole cells make terrains of one recipe match where they overlap.
        west, north = rounded(box.xMinimum() // cell * cell, 14), rounded(-(-box.yMaximum() // cell) * cell, 14)
        self.adopt(Grid.covering(QgsRectangle(west, box.yMinimum(), box.xMaximum(), north), crs, (cell, cell)))

    def _take_layer(self, layer: Any) -> None:
        if layer:
            self.adopt(Grid.of_layer(layer))
            self.from_layer.setLayer(None)

    def _change_crs(self, crs: QgsCoordinateReferenceSystem) -> None:
        """Cells keep their size on the ground. The corner means nothing in other units, so it starts again."""
        now, ratio = self.grid(), auto_cell(crs) / auto_cell(self.shown.crs)
        west, north = (now.west, now.north) if ratio == 1 else (0, 0)
        cell = now.cell if ratio == 1 else (rounded(now.cell[0] * ratio, 3), rounded(now.cell[1] * ratio, 3))
        self.adopt(Grid(crs, west, north, cell, now.size))

    def _keep_cells_square(self, across: float) -> None:
        if self.square_cell == self.cell[1].value():
            self.cell[1].setValue(across)
        self.square_cell: float = across

    def _fill(self, grid: Grid) -> None:
        self.shown, self.square_cell = grid, grid.cell[0]
        with QSignalBlocker(self.crs):
            self.crs.setCrs(grid.crs)
        numbers = (*grid.size, *grid.cell, grid.west, grid.north)
        for box, number in zip((*self.sides, *self.cell, *self.corner), numbers):
            with QSignalBlocker(box):
                box.setValue(number)
