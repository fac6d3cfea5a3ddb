"""Stream power and the hydrology in true units, around nodata, and on real DEMs."""

import math

import numpy as np
import pytest
from scipy import ndimage
from support import data_folder, hills, read, refusal, same_bits, terrain, write

ERODE = ("erode", "--method", "stream-power")
SIDE, FOOT, MOON = 121, 1200 / 3937, 1737400
# Metres to a degree of longitude and of latitude at 60 N on WGS 84, and Web Mercator's northing there.
EAST, NORTH, NORTHING = 55800.0, 111412.3, 8399737.9


def place(crs, west, middle, across, down):
    return {"crs": crs, "transform": (west, across, 0, middle + down * SIDE / 2, 0, -down)}


PLACES = {
    "utm": place("EPSG:32632", 500000, 6651000, 10 * 0.9996, 10 * 0.9996),
    "degrees": place("EPSG:4326", 9, 60, 10 / EAST, 10 / NORTH),
    "mercator": place("EPSG:3857", 1e6, NORTHING, 10 * 111319.49 / EAST, 20 * 111319.49 / NORTH),
    "feet": place("EPSG:2927", 1.6e6, 3e5, 10 / FOOT, 10 / FOOT),
    "moon": place(f"+proj=longlat +R={MOON}", 9, 60, math.degrees(20 / MOON), math.degrees(10 / MOON)),
}


@pytest.mark.parametrize("name", PLACES)
def test_a_cone_erodes_and_drains_alike_in_any_crs(name, tmp_path):
    y, x = np.mgrid[:SIDE, :SIDE] - SIDE // 2
    cone, unit = 500 - 5 * np.hypot(x, y) + hills(SIDE, SIDE) / 10, FOOT if name == "feet" else 1
    plain = write(tmp_path / "plain.tif", cone.astype(np.float32), crs=None)
    placed = write(tmp_path / "placed.tif", (cone / unit).astype(np.float32), **PLACES[name])
    law = ("--erodibility", 2e-5, "--diffusivity", 0.002, "--overwrite")
    expected, found = (terrain(*ERODE, *law, dem, dem.with_stem(f"{dem.stem}-out")) for dem in (plain, placed))
    assert found["eroded_m3"] == pytest.approx(expected["eroded_m3"], rel=0.003)
    apart = np.abs(read(tmp_path / "placed-out.tif") * unit - read(tmp_path / "plain-out.tif"))
    assert apart.mean() < 0.01 * np.abs(read(tmp_path / "plain-out.tif") - cone).mean()
    expected, found = (terrain("streams", dem, dem.with_suffix(".fgb"), "--min-area", 5050) for dem in (plain, placed))
    assert found["length_m"] == pytest.approx(expected["length_m"], rel=0.01)


@pytest.mark.parametrize(
    "words", [ERODE, ("drain",), ("drain", "--method", "breach"), ("flow",), ("flow", "--method", "mfd")], ids=str
)
def test_a_hole_gives_one_result_however_it_is_written_and_no_trench(words, tmp_path):
    cells = hills() + 500
    y, x = np.mgrid[:150, :200]
    hole = np.hypot(x - 90, y - 70) < 12
    forms = [{"nodata": value} for value in (np.nan, -9999, -32768, np.finfo(np.float32).min)] + [{"mask": ~hole}]
    results = []
    for form in forms:
        dem = write(tmp_path / "dem.tif", np.where(hole, np.float32(form.get("nodata", 0)), cells), **form)
        terrain(*words, dem, tmp_path / "out.tif", "--overwrite")
        results.append(read(tmp_path / "out.tif"))
    assert all(same_bits(results[0], result) for result in results) and np.array_equal(np.isnan(results[0]), hole)
    if words == ERODE:
        terrain(*words, write(tmp_path / "whole.tif", cells), tmp_path / "out.tif", "--overwrite")
        rim = ndimage.binary_dilation(hole, iterations=2) & ~hole
        lowered, usually = (cells - results[0])[rim], (cells - read(tmp_path / "out.tif"))[rim]
        assert lowered.mean() <= usually.mean() and lowered.max() <= usually.max()


def test_the_maps_and_the_report_account_for_uplift(tmp_path):
    dem, out = write(tmp_path / "dem.tif", hills()), tmp_path / "out.tif"
    uplift = write(tmp_path / "uplift.tif", np.full((150, 200), 2e-4, np.float32))
    maps = ("--erosion-map", tmp_path / "cut.tif", "--deposition-map", tmp_path / "laid.tif")
    report = terrain(*ERODE, dem, out, "--uplift", uplift, "--deposition", 1, *maps)
    change = read(out) - read(dem)
    assert report["uplifted_m3"] == pytest.approx(20 * 148 * 198 * 100, rel=1e-3)
    assert change.sum(dtype=float) * 100 == pytest.approx(report["uplifted_m3"] - report["exported_m3"], rel=1e-3)
    assert np.allclose(
        (20 + read(tmp_path / "laid.tif") - read(tmp_path / "cut.tif") - change)[1:-1, 1:-1], 0, atol=1e-3
    )


def test_what_does_not_fit_is_refused_at_once(tmp_path):
    message = refusal(*ERODE, "--max-memory", "512M", "TERRAIN:method=fbm,size=20000", tmp_path / "o.tif", timeout=10)
    assert 20 < int(message.split("needs ")[1].split()[0]) * 2**20 / 20000**2 < 22 and not list(tmp_path.iterdir())


def test_every_real_dem_erodes_with_no_options(tmp_path):
    paths = [path for path in sorted((data_folder() / "dems").iterdir()) if path.suffix != ".md"]
    assert len(paths) >= 18
    for path in paths:
        out, cut = tmp_path / "out.tif", tmp_path / "cut.tif"
        report = terrain(*ERODE, path, out, "--erosion-map", cut, "--overwrite", "--co", "COMPRESS=NONE")
        before, after = read(path), read(out)
        assert np.array_equal(np.isnan(before), np.isnan(after)), path
        assert report["exported_m3"] > 0 and 0.002 < np.nanmean(read(cut)) / np.nanstd(after) < 0.3, path
        if path.stem != "pacific-bathymetry":  # GDAL gives its heights before their scale
            assert np.nanmin(before) <= np.nanmin(after) and np.nanmax(after) <= np.nanmax(before), path
