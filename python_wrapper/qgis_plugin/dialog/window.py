"""The dialog itself: a method, its fields in the table's groups, the grid, and the preview."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

from osgeo import gdal
from qgis.core import QgsProject, QgsRasterLayer
from qgis.gui import QgsCollapsibleGroupBoxBasic, QgsScrollArea
from qgis.PyQt.QtCore import QSignalBlocker, QSize, Qt
from qgis.PyQt.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from ..engine import Engine
from ..grid import KEYS
from ..looks import dress, icon
from ..table import Operation, connection_string
from .fields import Field, caption, field_for
from .grid_box import GridBox
from .preview import SIDE, Preview


def _group(title: str, folded: bool = False) -> QgsCollapsibleGroupBoxBasic:
    group = QgsCollapsibleGroupBoxBasic(title)
    group.setLayout(QFormLayout())
    group.setCollapsed(folded)
    return group


def _plain_label() -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    return label


class TerrainDialog(QDialog):
    def __init__(self, engine: Engine, canvas: Any, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add Synthetic Terrain")
        self.setWindowIcon(icon())
        self.generators = engine.methods("generate")
        self.fields: dict[str, Field] = {}
        self.groups: list[QWidget] = []

        self.method, self.about = QComboBox(), _plain_label()
        for generator in self.generators:
            self.method.addItem(f"{generator.method}: {generator.summary}")
        self.method.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.method.setToolTip("How the terrain is made")
        self.grid_box = GridBox(self.generators[0], canvas)
        self.preview, self.status = Preview(engine), _plain_label()
        self.close_up = QCheckBox("Close-up")
        self.close_up.setToolTip("Show the middle of the terrain cell for cell, in place of all of it")
        self.string = QLineEdit()
        self.string.setReadOnly(True)
        self.string.setToolTip("This string opens the same terrain in any program that uses GDAL")
        self._lay_out()

        if canvas.layerCount():
            self.grid_box.take_canvas()
        self._show_method()
        self.method.currentIndexChanged.connect(self._show_method)
        self.grid_box.changed.connect(self._refresh)
        self.close_up.toggled.connect(self._refresh)
        self.preview.shown.connect(self._show_result)
        self.preview.failed.connect(self._show_failure)

    def _lay_out(self) -> None:
        panel = QWidget()
        self.column = QVBoxLayout(panel)
        self.column.setContentsMargins(0, 0, 6, 0)
        self.grid_group = _group("Grid")
        self.grid_group.layout().addRow(self.grid_box)
        self.column.addWidget(self.grid_group)
        self.column.addStretch()
        scroller = QgsScrollArea()
        scroller.setWidget(panel)
        scroller.setWidgetResizable(True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * 58))

        roles = QDialogButtonBox.ButtonRole
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.save_button = buttons.addButton("Save as File…", roles.ActionRole)
        self.save_button.setToolTip("Write the recipe as a small .terrain file, and add that")
        self.add_button = buttons.addButton("Add Layer", roles.AcceptRole)
        self.save_button.clicked.connect(self._ask_for_file)
        self.add_button.clicked.connect(lambda: self.add_layer(connection_string(self.values())))
        buttons.rejected.connect(self.reject)

        method, left, legend, right, both = QFormLayout(), QVBoxLayout(), QHBoxLayout(), QVBoxLayout(), QHBoxLayout()
        method.addRow("Method", self.method)
        left.addLayout(method)
        left.addWidget(self.about)
        left.addWidget(scroller, 1)
        legend.addWidget(self.status, 1)
        legend.addWidget(self.close_up)
        right.addWidget(self.preview, 1)
        right.addLayout(legend)
        right.addWidget(self.string)
        both.addLayout(left)
        both.addLayout(right, 1)
        whole = QVBoxLayout(self)
        whole.addLayout(both, 1)
        whole.addWidget(buttons)
        self.resize(QSize(scroller.minimumWidth() + SIDE + 75, SIDE + 145).boundedTo(self.screen().availableSize()))

    @property
    def generator(self) -> Operation:
        return self.generators[int(self.method.currentIndex())]

    def _show_method(self) -> None:
        seed = self.fields["seed"].text() if "seed" in self.fields else None
        for group in self.groups:
            group.setParent(None)
        rows = self.generator.with_role("recipe")
        rows += [row for row in self.generator.with_role("grid") if row.name not in (*KEYS, "like")]
        self.fields = {row.name: field_for(row) for row in rows}
        if seed and "seed" in self.fields:
            self.fields["seed"].set_text(seed)
        groups = {row.group: _group(row.group) for row in rows if not row.advanced}
        advanced = _group("Advanced", folded=True)
        for field in self.fields.values():
            label = caption(field.row.label, field.toolTip())
            (advanced if field.row.advanced else groups[field.row.group]).layout().addRow(label, field)
            field.changed.connect(partial(self._apply_preset, field) if field.row.presets else self._refresh)
        self.groups = [*groups.values(), advanced]
        for place, group in enumerate(groups.values()):
            self.column.insertWidget(place, group)
        self.column.insertWidget(self.column.count() - 1, advanced)
        self.about.setText(self.generator.help)
        for field in self.fields.values():
            if field.row.presets:
                self._apply_preset(field)
        self._refresh()

    def _apply_preset(self, chooser: Field) -> None:
        """The fields that the preset decides go back to following it."""
        for name, text in chooser.row.preset(chooser.text()).items():
            if field := self.fields.get(name):
                with QSignalBlocker(field):
                    field.reset()
                field.show_settled(text)
        self._refresh()

    def _recipe(self) -> dict[str, str]:
        texts = {field.row: field.text() for field in self.fields.values()}
        return {row.name: text for row, text in texts.items() if text and not row.is_default(text)}

    def values(self) -> dict[str, str]:
        return {"method": str(self.generator.method), **self._recipe(), **self.grid_box.values(self.grid_box.grid())}

    def _refresh(self) -> None:
        self.string.setText(connection_string(self.values()))
        self.string.setCursorPosition(0)
        self._allow_adding(False)
        if self.isVisible():
            grid = self.grid_box.grid()
            grid = grid.centre(SIDE) if self.close_up.isChecked() else grid.coarsened(SIDE)
            self.preview.request(self.generator, {**self._recipe(), **self.grid_box.values(grid)})

    def _allow_adding(self, allowed: bool) -> None:
        """The layer is computed inside QGIS, so a recipe must first have run in the preview's process."""
        self.add_button.setEnabled(allowed)
        self.save_button.setEnabled(allowed)

    def _show_result(self, settled: dict[str, str], low: float, high: float) -> None:
        for name, field in self.fields.items():
            if name in settled:
                field.show_settled(settled[name])
        self.status.setStyleSheet("")
        self.status.setText(f"Heights from {low:.0f} to {high:.0f} m")
        self._allow_adding(not self.preview.busy)

    def _show_failure(self, message: str) -> None:
        self.status.setStyleSheet("color: #d0342c")
        self.status.setText(message[:1].upper() + message[1:])

    def add_layer(self, source: str, name: str = "") -> None:
        values = self.values()
        name = name or f"{values.get('preset', 'terrain').capitalize()} {values.get('seed', 0)}"
        layer = QgsRasterLayer(source, name, "gdal")
        if not layer.isValid():
            self._show_failure(f"QGIS cannot open this terrain. {gdal.GetLastErrorMsg()}")
            return
        dress(QgsProject.instance().addMapLayer(layer), "heights", QgsProject.instance())
        self.accept()

    def save(self, path: Path) -> None:
        try:
            path.write_text(connection_string(self.values(), "\n") + "\n", encoding="utf-8")
        except OSError as error:
            self._show_failure(f"cannot write '{path}': {error.strerror}")
            return
        self.add_layer(str(path), path.stem)

    def _ask_for_file(self) -> None:
        chooser = QFileDialog(self, "Save the Recipe", QgsProject.instance().homePath(), "Terrain (*.terrain)")
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.setDefaultSuffix("terrain")
        if chooser.exec():
            self.save(Path(chooser.selectedFiles()[0]))

    def showEvent(self, event: Any) -> None:
        super().showEvent(event)
        self._refresh()

    def done(self, result: int) -> None:
        self.preview.stop()
        super().done(result)
