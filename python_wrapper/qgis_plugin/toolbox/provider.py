"""The provider `terrain`, which lists whatever the installed engine can do."""

from __future__ import annotations

import html
from typing import Any

from qgis.core import QgsProcessingAlgorithm, QgsProcessingException, QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from ..engine import Engine
from ..looks import icon
from .algorithm import MethodAlgorithm, VerbAlgorithm


class MissingEngine(QgsProcessingAlgorithm):
    """The toolbox hides an empty provider, so this stands where the tools would be."""

    def __init__(self, problem: str) -> None:
        super().__init__()
        self.problem = problem

    def createInstance(self) -> MissingEngine:
        return MissingEngine(self.problem)

    def name(self) -> str:
        return "install"

    def displayName(self) -> str:
        return "How to install the terrain engine"

    def shortHelpString(self) -> str:
        return html.escape(self.problem)

    def initAlgorithm(self, configuration: Any = None) -> None:
        pass

    def processAlgorithm(self, parameters: Any, context: Any, feedback: Any) -> dict[str, Any]:
        raise QgsProcessingException(self.problem)


class TerrainProvider(QgsProcessingProvider):
    def __init__(self, engine: Engine | None, problem: str) -> None:
        super().__init__()
        self.engine, self.problem = engine, problem

    def use(self, engine: Engine | None, problem: str) -> None:
        self.engine, self.problem = engine, problem
        self.refreshAlgorithms()

    def id(self) -> str:
        return "terrain"

    def name(self) -> str:
        return "Terrain"

    def versionInfo(self) -> str:
        return self.engine.version if self.engine else ""

    def icon(self) -> QIcon:
        return icon()

    def supportsNonFileBasedOutput(self) -> bool:
        return False

    def defaultRasterFileExtension(self) -> str:
        return "tif"  # the user's own default may be a format that cannot hold heights

    def loadAlgorithms(self) -> None:
        if not self.engine:
            self.addAlgorithm(MissingEngine(self.problem))
            return
        for operation in self.engine.operations:
            self.addAlgorithm(MethodAlgorithm(self.engine, [operation]))
        for verb in {operation.verb for operation in self.engine.operations if operation.method}:
            self.addAlgorithm(VerbAlgorithm(self.engine, self.engine.methods(verb)))
