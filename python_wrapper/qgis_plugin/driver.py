"""Loads the TERRAIN driver into QGIS's GDAL, and into that of the programs that QGIS starts."""

from __future__ import annotations

import ctypes
import os
from pathlib import Path

from osgeo import gdal

from .engine import Engine, EngineError, series_of

FILE_NAME = "gdal_TERRAIN.so"


class _SymbolInfo(ctypes.Structure):
    """Dl_info"""

    _fields_ = (
        ("file", ctypes.c_char_p),
        ("base", ctypes.c_void_p),
        ("name", ctypes.c_char_p),
        ("address", ctypes.c_void_p),
    )


def _find(engine: Engine) -> Path:
    """The driver that was built or installed with the command."""
    prefix = engine.command.resolve().parent.parent
    for libraries in ("", "lib*/", "lib/*/"):
        for series in (f"{engine.gdal_series}/", ""):
            for path in prefix.glob(f"{libraries}gdalplugins/{series}{FILE_NAME}"):
                return path
    raise EngineError(f"The TERRAIN driver ({FILE_NAME}) was not found under {prefix}. Install the engine again.")


def _default_folder(driver: ctypes.CDLL) -> Path:
    """Where GDAL looks for plugins when nothing is set: beside its library."""
    info = _SymbolInfo()
    ctypes.CDLL(None).dladdr(driver.GDALAllRegister, ctypes.byref(info))
    return Path(os.fsdecode(info.file)).resolve().parent / "gdalplugins"


def is_registered() -> bool:
    return gdal.GetDriverByName("TERRAIN") is not None


def register(engine: Engine) -> None:
    if is_registered():
        return
    if not engine.shares_gdal:
        raise EngineError(
            f"The terrain engine was built for GDAL {engine.gdal_series}, and QGIS uses GDAL "
            f"{series_of(gdal.__version__)}. The Processing tools work, but virtual TERRAIN layers need an engine "
            "built for QGIS's GDAL."
        )
    path = _find(engine)
    try:
        driver = ctypes.CDLL(str(path))
    except OSError as error:
        raise EngineError(f"The TERRAIN driver does not load: {error}") from error
    driver.GDALRegister_TERRAIN()
    if not is_registered():
        raise EngineError(f"The TERRAIN driver {path} belongs to another installation of GDAL than QGIS's.")
    # The variable replaces GDAL's own folder, so that one is listed too.
    others = os.environ.get("GDAL_DRIVER_PATH") or str(_default_folder(driver))
    os.environ["GDAL_DRIVER_PATH"] = os.pathsep.join([str(path.parent), others])
