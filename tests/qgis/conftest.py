"""One headless QGIS for the tests that run inside it, with the plugin loaded as the desktop loads it."""

import importlib
import json
import os
import shlex
import shutil
import sys
import time
import zipfile
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from support import hills, write

PLUGIN = "gdal_terrain_qgis"


@pytest.fixture(scope="session")
def build():
    return Path(os.environ["QGIS_PLUGINPATH"].split(os.pathsep)[0]).parent


@pytest.fixture(scope="session")
def desktop(tmp_path_factory, build):
    """A stand-in for `iface`, on a real application, canvas and message bar."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ["QGIS_CUSTOM_CONFIG_PATH"] = str(tmp_path_factory.mktemp("profile"))
    from qgis.core import QgsApplication
    from qgis.gui import QgsMapCanvas, QgsMessageBar
    from qgis.PyQt.QtCore import QSettings
    from qgis.PyQt.QtWidgets import QMainWindow

    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, os.environ["QGIS_CUSTOM_CONFIG_PATH"])
    QgsApplication.setOrganizationName("gdal-terrain-tests")
    application = QgsApplication([], True)
    application.initQgis()
    sys.path += [str(build / "qgis"), f"{QgsApplication.pkgDataPath()}/python/plugins"]
    window, iface = QMainWindow(), mock.Mock()
    iface.mainWindow.return_value = window
    iface.mapCanvas.return_value = QgsMapCanvas(window)
    iface.messageBar.return_value = QgsMessageBar(window)
    iface.rasterToolBar.return_value = window.addToolBar("Raster")
    iface.application = application
    importlib.import_module("processing.core.Processing").Processing.initialize()
    return iface


@pytest.fixture
def project(desktop):
    from qgis.core import QgsProject

    yield QgsProject.instance()
    desktop.mapCanvas().setLayers([])
    QgsProject.instance().clear()


@pytest.fixture
def plugin(desktop, project):
    from qgis.core import QgsSettings

    loaded = importlib.import_module(PLUGIN).classFactory(desktop)
    loaded.initGui()
    yield loaded
    loaded.unload()
    QgsSettings().remove("terrain")
    desktop.messageBar().clearWidgets()


@pytest.fixture
def stand_in(plugin, tmp_path_factory):
    """Points the plugin at stand_in_engine.py, and returns a function that gives the words of its last run."""
    folder = tmp_path_factory.mktemp("engine")
    words = [sys.executable, Path(__file__).with_name("stand_in_engine.py"), folder / "log"]
    command = folder / "gdal_terrain"
    command.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n')
    command.chmod(0o755)
    plugin.use_command(str(command))
    return lambda: json.loads((folder / "log").read_text())[:-2]


@pytest.fixture
def wait(desktop):
    def until(done):
        deadline = time.monotonic() + 60
        while not done():
            assert time.monotonic() < deadline
            desktop.application.processEvents()
            time.sleep(0.002)

    return until


@pytest.fixture
def dem(tmp_path):
    return write(tmp_path / "dem.tif", hills(96, 80))


@pytest.fixture(scope="session")
def installed(tmp_path_factory, build):
    """A fresh profile with the plugin's zip unpacked into it, and an environment that does not name the driver."""
    folder = tmp_path_factory.mktemp("installed")
    plugins = folder / "profiles/default/python/plugins"
    zipfile.ZipFile(next(build.glob(f"{PLUGIN}-*.zip"))).extractall(plugins)
    (folder / "profiles/default/QGIS").mkdir()
    (folder / "profiles/default/QGIS/QGIS3.ini").write_text(f"[PythonPlugins]\n{PLUGIN}=true\n")
    environment = {
        key: value for key, value in os.environ.items() if key not in ("GDAL_DRIVER_PATH", "QGIS_PLUGINPATH")
    }
    environment |= {"QGIS_CUSTOM_CONFIG_PATH": str(folder), "QT_QPA_PLATFORM": "offscreen", "HOME": str(folder)}
    # Debian's wrapper script adds an option that qgis_process does not know.
    command = shutil.which("qgis_process")
    command = shutil.which(f"{command}.bin") or command
    return SimpleNamespace(plugins=plugins, environment=environment, command=command)
