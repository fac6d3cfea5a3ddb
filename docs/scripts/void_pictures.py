"""Draws the manual's picture of filled voids. Takes the folder of test data."""

import subprocess
import sys
import tempfile
from pathlib import Path

from shading import Panel, draw

with tempfile.TemporaryDirectory() as folder:
    dem, window = Path(sys.argv[1]) / "dems/everest-srtm-voids.tif", (177, 70, 280, 280)
    fills = {
        "gdal_fillnodata": ["gdal_fillnodata.py", "-q"],
        "smooth": ["gdal_terrain", "fill-voids", "-q", "--voids=all"],
        "textured": ["gdal_terrain", "fill-voids", "-q", "--voids=all", "--method=textured"],
    }
    panels = [Panel("SRTM near Everest", dem, window)]
    for title, command in fills.items():
        subprocess.run([*command, str(dem), f"{folder}/{title}.tif"], check=True)
        panels.append(Panel(title, f"{folder}/{title}.tif", window))
    draw(Path(__file__).parent.parent / "images/fill-voids.jpg", panels, 4)
