"""The widget for each row of a generator's table."""

from __future__ import annotations

import secrets
from decimal import Decimal
from typing import Any

from qgis.core import QgsApplication, QgsMapLayerProxyModel
from qgis.gui import QgsMapLayerComboBox
from qgis.PyQt.QtCore import QSignalBlocker, Qt, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSlider,
    QToolButton,
    QWidget,
)

from ..grid import rounded
from ..table import RASTER_TYPES, Row, number_text
from .scale import Scale

SLIDER_STEPS = 1000


class NumberBox(QDoubleSpinBox):
    """Shows as many digits as its value has."""

    def __init__(self, low: float, high: float, whole: bool = False) -> None:
        super().__init__()
        self.placeholder = ""
        self.setDecimals(0 if whole else 20)
        self.setRange(low, high)
        self.setKeyboardTracking(False)
        if not whole:
            self.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)

    def textFromValue(self, value: float) -> str:
        places = len(format(Decimal(f"{value:.12g}"), "f").partition(".")[2])
        text: str = self.locale().toString(float(value), "f", places)
        return self.placeholder or text.replace(self.locale().groupSeparator(), "")

    def valueFromText(self, text: str) -> float:
        """Leaving the box must not round a value that has more digits than it shows."""
        return float(self.value() if text == self.textFromValue(self.value()) else super().valueFromText(text))


def icon_button(theme_icon: str, tip: str) -> QToolButton:
    button = QToolButton()
    button.setIcon(QgsApplication.getThemeIcon(theme_icon))
    button.setToolTip(tip)
    button.setAutoRaise(True)
    return button


def caption(text: str, tip: str) -> QLabel:
    """Wide enough that the fields of all groups start in one line."""
    label = QLabel(text)
    label.setToolTip(tip)
    label.setMinimumWidth(label.fontMetrics().horizontalAdvance("0" * 15))
    return label


class Field(QWidget):
    changed = pyqtSignal()

    def __init__(self, row: Row, *parts: QWidget) -> None:
        super().__init__()
        self.row = row
        self.setToolTip(f"<p>{row.tip}</p>")
        line = QHBoxLayout(self)
        line.setContentsMargins(0, 0, 0, 0)
        for part in parts:
            line.addWidget(part, int(part is parts[0]))

    def text(self) -> str:
        """The value as the engine takes it. Empty leaves the key out."""
        raise NotImplementedError

    def set_text(self, text: str) -> None:
        raise NotImplementedError

    def reset(self) -> None:
        self.set_text(self.row.fixed_default or "")

    def show_settled(self, text: str) -> None:
        """Told what the engine makes of this key when it is left at auto."""


class NumberField(Field):
    """A slider and a box. Until either is touched they follow the default, which for "auto" the engine gives."""

    def __init__(self, row: Row) -> None:
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.box = NumberBox(row.min or 0, row.max or 0, row.type == "integer")
        self.undo = icon_button("/mActionUndo.svg", f"Back to the default, {row.default}")
        super().__init__(row, self.slider, self.box, self.undo)
        self.chosen: float | None = None
        self.usual = float(row.fixed_default) if row.fixed_default else None
        self.scale = Scale.around(row, self.usual)
        self.slider.setRange(0, SLIDER_STEPS)
        counts = row.type == "integer" and self.scale.power == 1  # then an arrow key adds one
        self.slider.setSingleStep(round(SLIDER_STEPS / (self.scale.high - self.scale.low or 1)) if counts else 10)
        self.slider.setPageStep(SLIDER_STEPS // 10)
        self.slider.setMinimumWidth(120)
        self.box.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 11))
        self.slider.valueChanged.connect(self._slide)
        self.box.valueChanged.connect(self._choose)
        self.undo.clicked.connect(self.reset)
        self._show()

    def text(self) -> str:
        return "" if self.chosen is None else number_text(self.chosen)

    def set_text(self, text: str) -> None:
        self._choose(float(text) if text and not self.row.is_default(text) else None)

    def show_settled(self, text: str) -> None:
        if self.chosen is None and text != "auto" and float(text) != self.usual:
            self.usual = float(text)
            self.scale = Scale.around(self.row, self.usual)
            self._show()

    def _slide(self, step: int) -> None:
        value = self.scale.value(step / SLIDER_STEPS)
        value = round(value) if self.row.type == "integer" else rounded(value, 3)
        self._choose(min(max(value, self.box.minimum()), self.box.maximum()), move_slider=False)

    def _choose(self, value: float | None, move_slider: bool = True) -> None:
        self.chosen = None if value is None else rounded(value, 15)
        self._show(move_slider)
        self.changed.emit()

    def _show(self, move_slider: bool = True) -> None:
        value = self.usual if self.chosen is None else self.chosen
        with QSignalBlocker(self.box), QSignalBlocker(self.slider):
            self.box.placeholder = "auto" if value is None else ""
            self.box.setValue(value or 0)
            if move_slider:
                self.slider.setValue(round(SLIDER_STEPS * self.scale.share(value or 0)))
        font = self.box.font()
        font.setItalic(self.chosen is None and not self.row.fixed_default)
        self.box.setFont(font)
        self.undo.setEnabled(self.chosen is not None)


class ChoiceField(Field):
    def __init__(self, row: Row) -> None:
        self.box = QComboBox()
        super().__init__(row, self.box)
        self.values = row.choices if row.default else ("", *row.choices)
        self.box.addItems(self.values)
        self.reset()
        self.box.currentIndexChanged.connect(self.changed)

    def text(self) -> str:
        return self.values[int(self.box.currentIndex())]

    def set_text(self, text: str) -> None:
        self.box.setCurrentIndex(self.values.index(text))

    def show_settled(self, text: str) -> None:
        if self.text() == "auto" != text:
            self.box.setItemText(self.box.currentIndex(), f"auto ({text})")


class FlagField(Field):
    def __init__(self, row: Row) -> None:
        self.box = QCheckBox()
        super().__init__(row, self.box)
        self.reset()
        self.box.toggled.connect(self.changed)

    def text(self) -> str:
        return "yes" if self.box.isChecked() else "no"

    def set_text(self, text: str) -> None:
        self.box.setChecked(text == "yes")


class TextField(Field):
    def __init__(self, row: Row, *buttons: QWidget) -> None:
        self.box = QLineEdit()
        super().__init__(row, self.box, *buttons)
        self.box.setPlaceholderText(row.default or "")
        self.reset()
        self.box.textChanged.connect(self.changed)

    def text(self) -> str:
        return str(self.box.text()).strip()

    def set_text(self, text: str) -> None:
        self.box.setText(text)


class SeedField(TextField):
    def __init__(self, row: Row) -> None:
        self.button = icon_button("/mActionRefresh.svg", "Try another seed, chosen at random")
        self.button.setText("New seed")
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setAutoRaise(False)
        super().__init__(row, self.button)
        self.button.clicked.connect(lambda: self.set_text(str(secrets.randbelow(1_000_000))))


def raster_chooser() -> QgsMapLayerComboBox:
    chooser = QgsMapLayerComboBox()
    chooser.setFilters(QgsMapLayerProxyModel.Filter.RasterLayer)
    chooser.setExcludedProviders(["wms", "arcgismapserver", "wcs", "virtualraster"])
    chooser.setAllowEmptyLayer(True)
    chooser.setLayer(None)
    chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return chooser


class RasterField(Field):
    def __init__(self, row: Row) -> None:
        self.box = raster_chooser()
        super().__init__(row, self.box)
        self.box.layerChanged.connect(self.changed)

    def text(self) -> str:
        layer = self.box.currentLayer()
        return str(layer.source()) if layer else ""

    def set_text(self, text: str) -> None:
        layers = (self.box.layer(index) for index in range(self.box.count()))
        self.box.setLayer(next((layer for layer in layers if layer and layer.source() == text), None))


def field_for(row: Row) -> Field:
    kinds: dict[str, Any] = {"choice": ChoiceField, "flag": FlagField, "seed": SeedField}
    kinds |= {"integer": NumberField, "real": NumberField} | dict.fromkeys(RASTER_TYPES, RasterField)
    field: Field = kinds.get(row.type, TextField)(row)
    return field
