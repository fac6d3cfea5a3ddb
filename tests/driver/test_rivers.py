"""The rivers generator against outside judges: another library's fill, block means, and the realism score."""

import re
import sys

import numpy as np
import pytest
from osgeo import gdal
from scipy import ndimage
from skimage.morphology import reconstruction
from support import data_folder, read, run, terrain

PRESETS = ["varied", "alpine", "hills", "plateau", "plains", "islands"]


def slope(cells, cell):
    return np.hypot(*np.gradient(cells.astype(float), cell))


def means(cells, factor):
    return cells.reshape(cells.shape[0] // factor, factor, -1, factor).mean((1, 3), dtype=float)


def test_another_librarys_fill_finds_no_depression_on_land_over_100_seeds():
    land = 0
    for seed in range(100):
        res, west = (30, 7, 480, 1)[seed % 4], (0, 0, 3e11)[seed % 3]
        cells = read(f"TERRAIN:seed={seed},preset={PRESETS[seed // 2 % 6]},size=128,res={res},west={west}")
        outlets = (cells <= 0) | np.pad(np.zeros((126, 126), bool), 1, constant_values=True)
        filled = reconstruction(np.where(outlets, cells, cells.max()), cells, method="erosion")
        assert np.array_equal(filled, cells), seed
        assert (ndimage.minimum_filter(cells, 3) < cells)[~outlets].all(), seed
        land += (cells > 0).mean()
    assert land > 70


def test_the_sea_is_declared_and_has_a_floor():
    name = "TERRAIN:seed=5,res=7680,size=768"
    cells = read(name)
    assert gdal.Open(name).GetMetadataItem("TERRAIN_SEA_LEVEL") == "0"
    assert cells.min() < -3000
    assert 0.01 < ((cells <= 0) & (cells > -200)).mean() < 0.2


@pytest.mark.parametrize("land", [0.3, 0.7])
def test_land_is_the_share_asked_for(land):
    assert (read(f"TERRAIN:land={land},res=30720,size=700") > 0).mean() == pytest.approx(land, abs=0.05)


def test_the_default_window_is_mostly_land_with_good_relief():
    for seed in range(200, 230):
        cells = read(f"TERRAIN:seed={seed},res=960,size=128")
        assert (cells > 0).mean() > 0.7, seed
        assert cells.max() > 1300, seed
        assert (cells[:8, :8] > 0).mean() > 0.7, seed


def test_rivers_run_for_hundreds_of_kilometres():
    cells = read("TERRAIN:seed=3,res=1920,size=512")
    near = np.lib.stride_tricks.sliding_window_view(np.pad(cells, 1, constant_values=np.inf), (3, 3))
    down, (y, x) = near.reshape(512, 512, 9).argmin(-1), np.indices(cells.shape)
    below = np.where(cells > 0, (y + down // 3 - 1) * 512 + x + down % 3 - 1, y * 512 + x).ravel()
    for _ in range(12):
        below = below[below]
    as_the_crow_flies = np.hypot(below // 512 - y.ravel(), below % 512 - x.ravel()) * 1.92
    assert as_the_crow_flies.max() > 300


def test_an_overview_at_8x_is_close_to_the_true_mean():
    dataset = gdal.Open("TERRAIN:seed=42")
    full = dataset.ReadAsArray()
    error = dataset.GetRasterBand(1).GetOverview(2).ReadAsArray() - means(full, 8)
    assert abs(error.mean()) < 0.02 * full.std()
    assert np.sqrt((error**2).mean()) < 0.06 * full.std()


@pytest.mark.parametrize("res", [240, 30, 25, 2])
def test_halving_the_cell_refines_the_same_landscape(res):
    coarse, fine = read(f"TERRAIN:seed=9,res={res},size=400"), read(f"TERRAIN:seed=9,res={res / 2},size=800")
    assert np.abs(means(fine, 2) - coarse).mean() < 0.5 * res * slope(coarse, res).mean()


@pytest.mark.parametrize("res", [1, 17, 30])
def test_no_direction_of_the_grid_is_favoured(res):
    cells = read(f"TERRAIN:seed=11,res={res},size=1024").astype(float)
    south, east = np.gradient(cells - ndimage.uniform_filter(cells, 33))
    weight, aspect = np.hypot(east, south), np.arctan2(south, east)
    assert abs((weight * np.cos(4 * aspect)).sum() / weight.sum()) < 0.06


def test_the_controls_do_what_they_say():
    def view(keys):
        return read(f"TERRAIN:seed=4,res=60,size=512,{keys}")

    def valleys(cells):
        return np.diff(np.diff(ndimage.gaussian_filter(cells.astype(float), 1)) > 0).sum()

    assert view("relief=4000").max() > 1.5 * view("relief=2000").max()
    assert np.percentile(slope(view("ruggedness=1"), 60), 95) > 1.2 * np.percentile(slope(view("ruggedness=0"), 60), 95)
    assert (slope(view("floodplains=1"), 60) < 0.04).mean() > (slope(view("floodplains=0"), 60) < 0.04).mean() + 0.03
    assert slope(view("mountains=0.9"), 60).mean() > 1.5 * slope(view("mountains=0.1"), 60).mean()
    assert valleys(view("valley-spacing=200")) > 1.5 * valleys(view("valley-spacing=1500"))


def test_the_realism_score_is_that_of_real_terrain():
    names = [f"TERRAIN:seed={seed}" for seed in range(500, 504)]
    output = run(sys.executable, data_folder() / "tools" / "realism.py", "--windows", 2, *names).stdout
    assert float(re.search(r"real terrain: ([\d.]+)", output)[1]) <= 0.5


COAST = "TERRAIN:seed=42,size=300,res=60,west=105000,north=-90000"


@pytest.mark.parametrize("method", ["droplet", "rain", "pipe", "thermal", "stream-power", "weather"])
def test_erosion_keeps_the_declared_sea_and_passes_it_on(method, tmp_path):
    terrain("erode", "--method", method, COAST, tmp_path / "out.tif")
    before, after = read(COAST), read(tmp_path / "out.tif")
    assert 0.2 < (before <= 0).mean() < 0.8
    assert np.array_equal(before <= 0, after <= 0)
    assert (before != after)[before > 0].mean() > 0.02
    assert gdal.Open(str(tmp_path / "out.tif")).GetMetadataItem("TERRAIN_SEA_LEVEL") == "0"


def test_rivers_end_at_the_declared_sea(tmp_path):
    assert "sea-level=0" in terrain("flow", COAST, tmp_path / "out.tif")["recipe"]
