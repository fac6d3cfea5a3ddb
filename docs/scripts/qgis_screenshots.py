"""Takes the screenshots of docs/qgis.md in the QGIS desktop, on a virtual screen and with a fresh profile.

    eval "$(./dev env)" && /usr/bin/python3 docs/scripts/qgis_screenshots.py [FOLDER]

It needs xvfb and xauth. QGIS is cut off from the network, which it would try to reach at start.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

PLUGIN = "gdal_terrain_qgis"
PROFILE = f"""
[PythonPlugins]
{PLUGIN}=true
processing=true
[core]
NewsFeed\\httpsfeedqgisorg\\disabled=true
[qgis]
showTips=false
"""


def launch(pictures: Path) -> None:
    from demo import write_sample_dem

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_sample_dem(str(folder / "jacksboro.tif"))
        settings = folder / "profiles/default/QGIS/QGIS3.ini"
        settings.parent.mkdir(parents=True)
        settings.write_text(PROFILE)
        screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24"]
        desktop = ["qgis", "--nologo", "--noversioncheck", "--profiles-path", name, "--code", __file__]
        environment = {**os.environ, "TERRAIN_PICTURES": str(pictures.resolve()), "QT_QPA_PLATFORM": "xcb"}
        offline = ["unshare", "--net", *(["--map-current-user"] if os.getuid() else [])]
        subprocess.run([*offline, *screen, *desktop], cwd=folder, env=environment, check=True, timeout=300)


def wait(busy: Callable[[], object] = lambda: False) -> None:
    """Runs the event loop until nothing has been busy for half a second."""
    from qgis.PyQt.QtWidgets import QApplication

    calm_since = time.monotonic()
    while time.monotonic() < calm_since + 0.5:
        QApplication.processEvents()
        time.sleep(0.01)
        if busy():
            calm_since = time.monotonic()


def save(widget: Any, name: str) -> None:
    widget.grab().save(str(Path(os.environ["TERRAIN_PICTURES"], name)), quality=88 if name.endswith(".jpg") else 0)


def arrange(window: Any) -> None:
    from qgis.PyQt.QtCore import Qt
    from qgis.PyQt.QtWidgets import QDockWidget, QToolBar

    window.showNormal()
    window.resize(1280, 760)
    for bar in window.findChildren(QToolBar):
        if bar.parent() is window:
            bar.setVisible(bar.objectName() in ("mFileToolBar", "mMapNavToolBar", "mRasterToolBar"))
            window.removeToolBarBreak(bar)
    docks = {dock.objectName(): dock for dock in window.findChildren(QDockWidget)}
    for name, dock in docks.items():
        dock.setVisible(name in ("Layers", "ProcessingToolbox"))
    window.resizeDocks([docks["Layers"], docks["ProcessingToolbox"]], [280, 250], Qt.Orientation.Horizontal)


def show_tools(window: Any) -> None:
    from qgis.PyQt.QtWidgets import QDockWidget, QTreeView

    tree = window.findChild(QDockWidget, "ProcessingToolbox").findChild(QTreeView)
    for row in range(tree.model().rowCount()):
        if tree.model().index(row, 0).data() == "Terrain":
            tree.expandRecursively(tree.model().index(row, 0))
            tree.scrollTo(tree.model().index(row, 0), QTreeView.ScrollHint.PositionAtTop)


def photograph_dialog(plugin: Any) -> None:
    plugin.open_dialog()
    dialog = plugin.dialog
    dialog.fields["seed"].set_text("42")
    for side in dialog.grid_box.sides:
        side.setValue(1536)
    wait(lambda: dialog.preview.busy)
    save(dialog, "qgis-dialog.jpg")
    dialog.add_button.click()


def photograph_erosion(iface: Any) -> None:
    import processing
    from qgis.core import QgsApplication, QgsProject

    iface.newProject()
    dem = iface.addRasterLayer(str(Path("jacksboro.tif").resolve()), "Jacksboro fault")
    wait()
    form = processing.createAlgorithmDialog("terrain:erode_droplet", {"INPUT": dem, "STRENGTH": 2})
    form.resize(900, 860)
    form.show()
    wait()
    save(form, "qgis-erode.png")
    form.runButton().click()
    wait(QgsApplication.taskManager().countActiveTasks)
    form.close()
    for node in QgsProject.instance().layerTreeRoot().findLayers():
        node.setExpanded(False)  # the view follows only changes
        node.setExpanded(node.layer() is not dem)
    fill_canvas(iface, dem)
    save(iface.mainWindow(), "qgis-result.jpg")


def fill_canvas(iface: Any, layer: Any) -> None:
    canvas, box = iface.mapCanvas(), layer.extent()
    canvas.setExtent(box)
    canvas.zoomByFactor(min(box.width() / canvas.extent().width(), box.height() / canvas.extent().height()) * 0.98)
    show_tools(iface.mainWindow())
    iface.messageBar().clearWidgets()
    wait(canvas.isDrawing)


def photograph() -> None:
    import qgis.utils
    from qgis.core import QgsProject

    iface = qgis.utils.iface
    try:
        arrange(iface.mainWindow())
        photograph_dialog(qgis.utils.plugins[PLUGIN])
        wait()
        fill_canvas(iface, next(iter(QgsProject.instance().mapLayers().values())))
        save(iface.mainWindow(), "qgis-layer.jpg")
        photograph_erosion(iface)
    except Exception:
        os.write(2, traceback.format_exc().encode())
        os._exit(1)
    os._exit(0)  # a normal exit would ask about saving the project


if "TERRAIN_PICTURES" in os.environ:
    from qgis.PyQt.QtCore import QTimer

    QTimer.singleShot(1000, photograph)
elif __name__ == "__main__":
    launch(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "images")
