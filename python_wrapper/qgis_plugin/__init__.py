"""The QGIS plugin of gdal-terrain. It is pure Python, and everything in it is made from the engine's table."""

from __future__ import annotations

from typing import Any


def classFactory(iface: Any) -> Any:
    from .plugin import TerrainPlugin

    return TerrainPlugin(iface)
