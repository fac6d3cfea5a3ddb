"""What QGIS adds to the command's time, and what a virtual layer costs it at two sizes."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import best_times, row

SIDE = 4096


def calls(folder: Path) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from qgis.core import QgsApplication

    application = QgsApplication([], False)
    application.initQgis()
    sys.path += [*os.environ["QGIS_PLUGINPATH"].split(os.pathsep), f"{application.pkgDataPath()}/python/plugins"]
    import gdal_terrain_qgis
    import processing

    start = time.perf_counter()
    plugin = gdal_terrain_qgis.classFactory(None)
    plugin.initProcessing()
    print(f"the plugin adds {(time.perf_counter() - start) * 1e3:.0f} ms to QGIS's start")
    dem, output = str(folder / "dem.tif"), str(folder / "out.tif")
    for verb, values in {
        "generate": {"method": "fbm", "size": f"{SIDE}x{SIDE}", "output": dem, "overwrite": True},
        "erode": {"method": "droplet", "input": dem, "output": output, "overwrite": True},
    }.items():
        words = ["gdal_terrain", verb, "--quiet", *(f"--{key}={value}" for key, value in values.items())]
        fields = {key.upper(): value for key, value in values.items()}
        ours, command = best_times(
            lambda verb=verb, fields=fields: processing.run(f"terrain:{verb}", fields),
            lambda words=words: subprocess.run(words, check=True),
            rounds=5,
        )
        row(f"processing.run terrain:{verb}, {SIDE} x {SIDE}", "Mcell/s", SIDE**2 / 1e6, ours, "the command", command)
        print(f"  {ours:.3f} s against {command:.3f} s: {ours / command - 1:+.1%}")
    plugin.unload()
    application.exitQgis()


def layers() -> None:
    script, sides = Path(__file__).parents[1] / "qgis/use_layer.py", (SIDE, 1_000_000)
    words = [sys.executable, script, *(f"TERRAIN:method=fbm,seed=42,size={side}" for side in sides)]
    runs = [json.loads(subprocess.check_output(words)) for _ in range(5)]
    for index, side in enumerate(sides):
        best = {step: min(each[index]["seconds"][step] for each in runs) for step in runs[0][index]["seconds"]}
        print(f"layer of {side} a side:", ", ".join(f"{step} {taken * 1e3:.1f} ms" for step, taken in best.items()))


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["QGIS_CUSTOM_CONFIG_PATH"] = folder
        layers()
        calls(Path(folder))
