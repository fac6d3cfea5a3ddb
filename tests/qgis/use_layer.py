"""Does to each named raster what QGIS does when a user adds it, and prints the results and times as JSON."""

import json
import os
import sys
import time

os.environ["QT_QPA_PLATFORM"] = "offscreen"

from qgis.core import (
    QgsApplication,
    QgsMapRendererParallelJob,
    QgsMapSettings,
    QgsRasterBandStats,
    QgsRasterLayer,
    QgsRectangle,
)
from qgis.PyQt.QtCore import QSize

SAMPLE = 250_000  # what the Properties dialog asks for


def draw(layer):
    settings = QgsMapSettings()
    settings.setLayers([layer])
    settings.setDestinationCrs(layer.crs())
    settings.setOutputSize(QSize(1024, 1024))
    settings.setExtent(layer.extent())
    job = QgsMapRendererParallelJob(settings)
    job.start()
    job.waitForFinished()
    return job.renderedImage()


def use(source):
    seconds, processor_seconds = {}, {}

    def timed(step, action):
        wall, processor = time.perf_counter(), time.process_time()
        result = action()
        seconds[step], processor_seconds[step] = time.perf_counter() - wall, time.process_time() - processor
        return result

    layer = timed("load", lambda: QgsRasterLayer(source, "terrain"))
    assert layer.isValid(), layer.error().summary()
    provider, whole, every = layer.dataProvider(), QgsRectangle(), QgsRasterBandStats.Stats.All
    statistics = timed("statistics", lambda: provider.bandStatistics(1, every, whole, SAMPLE))
    low, high = statistics.minimumValue, statistics.maximumValue
    histogram = timed("histogram", lambda: provider.histogram(1, 100, low, high, whole, SAMPLE))
    image = timed("draw", lambda: draw(layer))
    return {
        "size": [layer.width(), layer.height()],
        "crs": layer.crs().authid(),
        "centre": provider.sample(layer.extent().center(), 1)[0],
        "range": [low, high],
        "mean": statistics.mean,
        "histogram": list(histogram.histogramVector),
        "greys": [[image.pixelColor(x, y).red() for x in range(8, 1024, 16)] for y in range(8, 1024, 16)],
        "seconds": seconds,
        "processor_seconds": processor_seconds,
    }


if __name__ == "__main__":
    application = QgsApplication([], False)
    application.initQgis()
    use("TERRAIN:method=fbm,size=16x16")  # QGIS loads its providers and CRS tables on first use
    print(json.dumps([use(source) for source in sys.argv[1:]]))
    application.exitQgis()
