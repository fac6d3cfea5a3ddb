"""An engine with kinds of operation that the real table may lack, and with faults on demand.

It logs its arguments in the file that the first one names, and makes every raster with the real engine's fbm.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

RELIEF_OF_PRESET = {"alps": 3000, "downs": 200}
PRESETS = [f"relief={relief}" for relief in RELIEF_OF_PRESET.values()]


def row(name, role, kind, **more):
    return {"name": name, "role": role, "type": kind, "help": f"The <{name}> & more", "group": role.title(), **more}


def operation(verb, method, *rows):
    entry = {"verb": verb, "summary": f"Summary of {verb}", "help": "Help.", "parameters": list(rows)}
    return {**entry, "method": method} if method else entry


def table():
    real = json.loads(subprocess.check_output(["gdal_terrain", "--json-usage"]))
    fbm = next(each for each in real["operations"] if each.get("method") == "fbm")
    droplet = next(each for each in real["operations"] if each.get("method") == "droplet")
    dem, result = row("input", "input", "heights", required=True), row("output", "output", "heights", required=True)
    real["operations"] = [
        operation(
            "generate",
            "styled",
            row("seed", "recipe", "seed", default="0"),
            row("preset", "recipe", "choice", default="alps", choices=list(RELIEF_OF_PRESET), presets=PRESETS),
            row("relief", "recipe", "real", default="auto", min=0, max=1e6, unit="m"),
            row("sea-level", "recipe", "real", default="auto", min=-1e6, max=1e6, unit="m"),
            row("fault", "recipe", "choice", default="none", choices=["none", "crash", "hang"]),
            *(each for each in fbm["parameters"] if each["role"] != "recipe"),
        ),
        fbm,
        droplet,
        operation(
            "erode",
            "thermal",
            dem,
            row("hardness", "input", "field"),
            row("strength", "recipe", "real", default="5000", min=0, max=1e4),
            row("talus-angle", "recipe", "real", default="33", min=1, max=89, unit="degrees"),
            row("creep", "recipe", "flag", default="yes"),
            result,
        ),
        operation(
            "merge", None, row("coarse", "input", "heights", required=True), row("fine", "input", "list"), result
        ),
        operation("trace-streams", None, dem, row("sketch", "input", "vector"), {**result, "type": "vector"}),
        operation("export", None, dem, {**result, "type": "mesh"}),
    ]
    return real


def generate(options):
    fault, output = options.pop("fault", None), Path(options["output"])
    if fault:
        (output.parent / f".terrain_{os.getpid()}_1.partial").mkdir()
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        print("progress 10%", file=sys.stderr, flush=True)
        time.sleep(600) if fault == "hang" else os.kill(os.getpid(), signal.SIGSEGV)
    options.pop("sea-level", None)
    options = {"relief": RELIEF_OF_PRESET[options.pop("preset", "alps")], **options, "method": "fbm"}
    os.execvp("gdal_terrain", ["gdal_terrain", "generate", "--json", *(f"--{k}={v}" for k, v in options.items())])


def main(log, *words):
    if words[0] == "--version":
        os.execvp("gdal_terrain", ["gdal_terrain", "--version"])
    if words[0] == "--json-usage":
        return print(json.dumps(table()))
    Path(log).write_text(json.dumps(words))
    if words[0] == "generate":
        generate(dict(word[2:].split("=", 1) for word in words if "=" in word))
    return print("{}")


main(*sys.argv[1:])
