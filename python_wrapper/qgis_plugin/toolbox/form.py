"""Processing's own dialog, with the table's groups as headings."""

from __future__ import annotations

import html
from typing import Any

from processing.gui.AlgorithmDialog import AlgorithmDialog
from processing.gui.ParametersPanel import ParametersPanel
from qgis.PyQt.QtWidgets import QLabel


class GroupedPanel(ParametersPanel):
    def initWidgets(self) -> None:
        self.headed: set[tuple[str, bool]] = set()
        super().initWidgets()

    def _head(self, parameter: Any) -> None:
        group = parameter.metadata().get("group", "")
        place = (group, bool(parameter.flags() & parameter.Flag.FlagAdvanced))
        if group and place not in self.headed:
            heading = QLabel(f"<b>{html.escape(group)}</b>")
            heading.setContentsMargins(0, 8 if self.headed else 0, 0, 2)
            self.headed.add(place)
            super().addParameterLabel(parameter, heading)

    def addParameterLabel(self, parameter: Any, label: Any) -> None:
        self._head(parameter)
        super().addParameterLabel(parameter, label)

    def addParameterWidget(self, parameter: Any, widget: Any, stretch: int = 0) -> None:
        self._head(parameter)  # a check box has no label
        super().addParameterWidget(parameter, widget, stretch)


class GroupedDialog(AlgorithmDialog):
    def getParametersPanel(self, algorithm: Any, parent: Any) -> GroupedPanel:
        return GroupedPanel(parent, algorithm)
