"""Walks the table: each operation gives the command's results from arrays, and from chunks."""

import json

import gdal_terrain
import pytest
import rioxarray
from gdal_terrain._table import RASTER_TYPES, keyword_of
from osgeo import gdal
from support import hills, read, run, same_bits, terrain, write

OPERATIONS = json.loads(run("gdal_terrain", "--json-usage").stdout)["operations"]


def names(operation, role, wanted):
    return [row["name"] for row in operation["parameters"] if row["role"] == role and wanted(row)]


def runs_on_dems_alone(operation):
    required = [row for row in operation["parameters"] if row["required"]]
    return all(
        row["type"] in ("heights", "list") or (row["role"] == "output" and row["type"] in RASTER_TYPES)
        for row in required
    )


@pytest.mark.parametrize("chunks", [None, {"y": 37, "x": 50}], ids=["whole", "chunks"])
@pytest.mark.parametrize(
    "operation", list(filter(runs_on_dems_alone, OPERATIONS)), ids=lambda one: f"{one['verb']}-{one.get('method')}"
)
def test_arrays_give_what_files_give(tmp_path, operation, chunks):
    inputs = names(operation, "input", lambda row: row["required"])
    files = {name: write(tmp_path / f"{name}.tif", hills(90, 70, seed)) for seed, name in enumerate(inputs or ["like"])}
    outputs = names(operation, "output", lambda row: row["type"] in RASTER_TYPES)
    written = {name: tmp_path / f"{name}.tif" for name in outputs}
    method = {"method": operation["method"]} if "method" in operation else {}
    report = terrain(operation["verb"], *(f"--{key}={value}" for key, value in (method | files | written).items()))

    arrays = {keyword_of(name): rioxarray.open_rasterio(path, chunks=chunks) for name, path in files.items()}
    kept = dict.fromkeys(map(keyword_of, outputs), True) | ({"report": True} if outputs else {})
    results = getattr(gdal_terrain, keyword_of(operation["verb"]))(**method, **arrays, **kept)
    for name, path in written.items():
        cells = getattr(results, keyword_of(name)).squeeze().to_numpy()
        assert same_bits(cells, read(path) if cells.dtype.kind == "f" else gdal.Open(str(path)).ReadAsArray()), name
    assert (results.report if outputs else results)["recipe"] == report["recipe"]
