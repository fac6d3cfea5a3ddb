"""Rain, pipe, thermal and weather on files: real DEMs, other CRSs and units, nodata and small budgets."""

import math

import numpy as np
import pytest
from scipy import ndimage
from support import DEMS, data_folder, hills, read, refusal, same_bits, terrain, write

METHODS = ["rain", "pipe", "thermal", "weather"]
FEET = 1200 / 3937


def erode(method, source, folder, *options):
    report = terrain("erode", "--method", method, source, folder / "out.tif", "--overwrite", *options)
    return read(folder / "out.tif"), report


@pytest.mark.parametrize("name", DEMS)
def test_every_method_changes_every_real_dem_within_reason(name, tmp_path):
    path = data_folder() / "dems" / name
    before, _ = erode("rain", path, tmp_path, "--periods", 0)
    step = np.nanmean(np.abs(np.diff(before)))
    sea = ndimage.binary_opening(before == 0, np.ones((2, 2)))
    for method in METHODS:
        after, _ = erode(method, path, tmp_path)
        assert np.array_equal(np.isnan(before), np.isnan(after)), method
        assert 0.1 * step < np.nanstd(after - before) < 0.5 * np.nanstd(before), method
        assert np.nanmax(after) <= np.nanmax(before) + step, method
        assert np.nanmin(after) >= np.nanmin(before) - step, method
        assert (after[sea] == 0).all(), method
        if name.startswith("hawaii"):
            assert ((before > 0) & (after <= 0)).sum() == 0, method


# The CRS, the corner, the cell in its units and in metres, and the metres to a unit of height.
PLACES = {
    "utm": ("EPSG:32632", (5e5, 6.65e6), (10, 10), (10, 10), 1),
    "degrees": ("EPSG:4326", (9, 60.007), (10 / 111412, 10 / 111412), (5.008, 10), 1),
    "mercator": ("EPSG:3857", (1e6, 8401200), (19.95, 19.98), (10, 10), 1),
    "feet": ("EPSG:2227", (6e6, 2e6), (10 / FEET, 10 / FEET), (10, 10), FEET),
    "moon": ("+proj=longlat +R=1737400", (9, 60.025), (10 / 30323.35, 10 / 30323.35), (5, 10), 1),
}


def cone_at(place, folder):
    """A cone of 45 degrees on 1500 m of ground."""
    crs, (west, north), (width, height), (dx, dy), unit = PLACES[place]
    y, x = np.mgrid[dy / 2 - 750 : 750 : dy, dx / 2 - 750 : 750 : dx]
    cells = ((2000 - np.hypot(x, y)) / unit).astype(np.float32)
    return write(folder / f"{place}.tif", cells, crs=crs, transform=(west, width, 0, north, 0, -height))


@pytest.mark.parametrize("place", PLACES)
def test_a_cone_settles_to_the_talus_angle_in_any_crs_and_unit(place, tmp_path):
    result, report = erode("thermal", cone_at(place, tmp_path), tmp_path, "--talus-angle", 30)
    *_, (dx, dy), unit = PLACES[place]
    slopes = np.degrees(np.arctan(np.hypot(*np.gradient(result * unit, dy, dx))))
    assert np.percentile(slopes, [5, 50, 95]) == pytest.approx([30, 30, 30], abs=0.5)
    assert report["exported_quanta"] == 0


@pytest.mark.parametrize("method", ["rain", "pipe", "weather"])
def test_a_cone_loses_one_volume_in_any_crs_and_unit(method, tmp_path):
    volumes = [erode(method, cone_at(place, tmp_path), tmp_path)[1]["eroded_m3"] for place in PLACES]
    assert volumes == pytest.approx([volumes[0]] * len(PLACES), rel=0.1)


@pytest.mark.parametrize("method", METHODS)
def test_a_hole_gives_one_result_however_it_is_written_and_no_trench(method, tmp_path):
    y, x = np.indices(hills().shape)
    distance = np.hypot(x - 90, y - 70)
    hole, rim = distance < 12, (distance >= 12) & (distance < 14)
    expected, _ = erode(method, write(tmp_path / "nan.tif", np.where(hole, np.nan, hills())), tmp_path)
    assert np.array_equal(np.isnan(expected), hole)
    for value in (-9999, -32768, np.finfo(np.float32).min):
        path = write(tmp_path / "tag.tif", np.where(hole, np.float32(value), hills()), nodata=value)
        assert same_bits(erode(method, path, tmp_path)[0], expected)
    assert same_bits(erode(method, write(tmp_path / "mask.tif", hills(), mask=~hole), tmp_path)[0], expected)

    change = erode(method, write(tmp_path / "whole.tif", hills()), tmp_path)[0] - hills()
    assert (expected - hills() - change)[rim].mean() > -change.std()
    beyond = np.where(distance >= 14, expected, np.inf)
    was_higher = hills() > ndimage.minimum_filter(np.where(distance >= 14, hills(), np.inf), 7)
    assert (expected >= ndimage.minimum_filter(beyond, 7))[rim & was_higher].all()


@pytest.mark.parametrize("method", ["pipe", "thermal", "weather"])
def test_every_input_and_output_has_the_same_bits_in_tiles(method, tmp_path):
    rng = np.random.default_rng(2)
    source = write(tmp_path / "in.tif", hills(1100, 600), crs="EPSG:4326", transform=(9, 1e-4, 0, 60, 0, -1e-4))
    inputs = {"mask": rng.random((600, 1100)) < 0.01, "hardness": rng.random((600, 1100))}
    outputs = ["erosion-map", "deposition-map"]
    if method != "thermal":
        inputs["rainfall"] = 2 * rng.random((600, 1100))
        outputs.append("flow-map")
    options = ["--scale", 120] if method == "weather" else ["--steps", 70]
    for name, cells in inputs.items():
        options += [f"--{name}", write(tmp_path / f"{name}.tif", cells.astype(np.float32), crs=None, transform=None)]
    for name in outputs:
        options += [f"--{name}", tmp_path / f"{name}.tif"]
    runs = []
    for budget in ("1G", "24M"):
        result, report = erode(method, source, tmp_path, *options, "--max-memory", budget)
        runs.append([result, *(read(tmp_path / f"{name}.tif") for name in outputs)])
    assert all(same_bits(whole, tiled) for whole, tiled in zip(*runs, strict=True))
    assert report["eroded_m3"] > 0
    assert runs[1][2] - runs[1][1] == pytest.approx(result - hills(1100, 600), abs=1e-4)


def test_rain_refuses_at_once_a_grid_that_does_not_fit(tmp_path):
    source = "TERRAIN:method=fbm,size=20000"
    message = refusal("erode", "--method", "rain", "--max-memory", "512M", source, tmp_path / "out.tif")
    assert int(message.split("needs ")[1].split(" MiB")[0]) >= math.floor(8 * 20000**2 / 2**20)
    assert not list(tmp_path.iterdir())
