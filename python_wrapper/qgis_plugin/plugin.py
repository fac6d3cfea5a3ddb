"""What QGIS loads: the driver, the Processing provider and the menu."""

from __future__ import annotations

import html
from pathlib import Path
from typing import Any

from qgis.core import Qgis, QgsApplication, QgsMessageLog, QgsSettings
from qgis.PyQt.QtWidgets import QFileDialog

from . import driver
from .engine import COMMAND, Engine, EngineError
from .looks import icon
from .toolbox.provider import TerrainProvider

CHOSEN_COMMAND = "terrain/command"
MENU = "&Terrain"


class TerrainPlugin:
    def __init__(self, iface: Any) -> None:
        self.iface = iface
        self.provider: TerrainProvider | None = None
        self.dialog: Any = None
        self.actions: list[Any] = []
        self.engine: Engine | None = None
        self.problem = ""
        self._connect()  # now, because a project named on the command line opens next

    def _connect(self) -> None:
        self.engine, self.problem = None, ""
        try:
            self.engine = Engine.find(QgsSettings().value(CHOSEN_COMMAND, ""))
            driver.register(self.engine)
        except EngineError as error:
            self.problem = str(error)
            level = Qgis.MessageLevel.Warning if self.engine else Qgis.MessageLevel.Critical
            QgsMessageLog.logMessage(self.problem, "Terrain", level)

    def initProcessing(self) -> None:
        if not self.provider:
            self.provider = TerrainProvider(self.engine, self.problem)
            QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        self.initProcessing()
        add = self.iface.rasterToolBar().addAction(icon(), "Add Synthetic Terrain…")
        add.triggered.connect(self.open_dialog)
        locate = type(add)("Locate Engine…", self.iface.mainWindow())  # Qt 6 keeps QAction in another module
        locate.triggered.connect(self._ask_for_command)
        self.actions = [add, locate]
        self.iface.insertAddLayerAction(add)
        for action in self.actions:
            self.iface.addPluginToRasterMenu(MENU, action)
        if not self.engine:
            self._warn(self.problem)

    def unload(self) -> None:
        self._close_dialog()
        for action in self.actions:
            self.iface.removePluginRasterMenu(MENU, action)
            self.iface.removeAddLayerAction(action)
            self.iface.rasterToolBar().removeAction(action)
            action.deleteLater()
        self.actions = []
        if self.provider:
            QgsApplication.processingRegistry().removeProvider(self.provider)
            self.provider = None

    def open_dialog(self) -> None:
        if not self.engine or self.problem:
            self._warn(self.problem)
            return
        if not self.dialog:
            from .dialog.window import TerrainDialog  # qgis_process has no use for qgis.gui

            self.dialog = TerrainDialog(self.engine, self.iface.mapCanvas(), self.iface.mainWindow())
        self.dialog.show()
        self.dialog.raise_()

    def use_command(self, command: str) -> None:
        """Remembers an engine that is in none of the usual places, and starts using it."""
        try:
            Engine.at(Path(command))
        except EngineError as error:
            self._warn(str(error))
            return
        QgsSettings().setValue(CHOSEN_COMMAND, command)
        self._close_dialog()
        self._connect()
        if self.provider:
            self.provider.use(self.engine, self.problem)
        if self.problem:
            self._warn(self.problem)

    def _ask_for_command(self) -> None:
        start = str(self.engine.command) if self.engine else ""
        command, _ = QFileDialog.getOpenFileName(self.iface.mainWindow(), f"Locate the {COMMAND} command", start)
        if command:
            self.use_command(command)

    def _close_dialog(self) -> None:
        if self.dialog:
            self.dialog.reject()
            self.dialog.deleteLater()
            self.dialog = None

    def _warn(self, message: str) -> None:
        self.iface.messageBar().pushMessage("Terrain", html.escape(message), Qgis.MessageLevel.Warning, 0)
