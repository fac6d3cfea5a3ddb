"""A shaded picture of a recipe, made by the engine in its own process while the dialog stays live."""

from __future__ import annotations

import tempfile
import threading
import time
from pathlib import Path

from qgis.core import QgsMapRendererSequentialJob, QgsMapSettings, QgsRasterLayer
from qgis.PyQt.QtCore import QSize, Qt, pyqtSignal
from qgis.PyQt.QtGui import QImage, QPainter, QPaintEvent
from qgis.PyQt.QtWidgets import QSizePolicy, QWidget

from ..engine import Engine, EngineError
from ..looks import colour, hillshade_of
from ..table import Operation

SIDE = 600
# A frame that is already out of date may still finish, or a moving slider would never show one.
SECONDS_FOR_STALE_FRAME = 0.7

Request = tuple[Operation, dict[str, str]]


def _shaded(path: Path) -> tuple[QImage, float, float]:
    """The picture as the map would draw it, and the lowest and highest ground."""
    layer = QgsRasterLayer(str(path), "preview", "gdal", QgsRasterLayer.LayerOptions(False))
    low, high = colour(layer, "heights")
    layers, box = [hillshade_of(layer), layer], layer.extent()
    longest = max(box.width(), box.height())
    settings = QgsMapSettings()
    settings.setLayers(layers)
    settings.setOutputSize(QSize(*(max(1, round(SIDE * side / longest)) for side in (box.width(), box.height()))))
    settings.setExtent(box)
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    return job.renderedImage(), low, high


class Preview(QWidget):
    shown = pyqtSignal(dict, float, float)  # the settled keys, and the range of heights
    failed = pyqtSignal(str)
    _finished = pyqtSignal(object)  # the report, or an EngineError

    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self.engine = engine
        self.image = QImage()
        self.valid = False
        self.waiting: Request | None = None
        self.worker: threading.Thread | None = None
        self.stopping = False
        self.setMinimumSize(SIDE // 2, SIDE // 2)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._finished.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self.worker is not None

    def request(self, operation: Operation, values: dict[str, str]) -> None:
        """Only the newest request waits for its turn."""
        self.waiting = operation, values
        if not self.worker:
            self._start()

    def stop(self) -> None:
        self.waiting = None
        if self.worker:
            self.stopping = True
            self.worker.join()
            self.folder.cleanup()

    def _start(self) -> None:
        assert self.waiting
        (operation, values), self.waiting, self.stopping = self.waiting, None, False
        self.folder = tempfile.TemporaryDirectory(prefix="terrain-preview-")
        self.path = Path(self.folder.name, "preview.tif")
        pairs = [*values.items(), ("output", str(self.path)), ("co", "COMPRESS=NONE")]
        deadline = time.monotonic() + SECONDS_FOR_STALE_FRAME

        def cancelled() -> bool:
            return self.stopping or (self.waiting is not None and time.monotonic() > deadline)

        def work() -> None:
            try:
                self._finished.emit(self.engine.run(operation, pairs, cancelled))
            except EngineError as error:
                self._finished.emit(error)

        self.worker = threading.Thread(target=work, daemon=True)
        self.worker.start()

    def _finish(self, outcome: dict[str, str] | EngineError) -> None:
        folder, path, wanted = self.folder, self.path, not self.stopping
        self.worker = None
        if self.waiting:
            self._start()
        with folder:
            if wanted and isinstance(outcome, dict):
                self.image, low, high = _shaded(path)
                self.valid = True
                settled = dict(pair.partition("=")[::2] for pair in outcome.get("recipe", "").split(","))
                self.shown.emit({} if self.busy else settled, low, high)
            elif wanted and not self.busy:
                self.valid = False
                self.failed.emit(str(outcome))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(SIDE, SIDE)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        place = self.rect()
        place.setSize(self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveLeft((self.width() - place.width()) // 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setOpacity(1 if self.valid else 0.25)
            painter.drawImage(place, self.image)
