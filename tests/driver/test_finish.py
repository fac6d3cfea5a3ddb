"""The keys that every method takes."""

import numpy as np
import pytest
from osgeo import gdal
from scipy import ndimage
from support import read, same_bits, terrain

METHODS = ["rivers", "fbm", "diamond-square", "midpoint", "spectral", "accretion", "mix", "shape"]


def made(keys):
    return read(f"TERRAIN:size=300x200,res=60,method={keys}")


def slopes(name):
    return gdal.DEMProcessing("", name, "slope", format="MEM").ReadAsArray()[1:-1, 1:-1]


@pytest.mark.parametrize("method", METHODS)
def test_base_height_lifts_and_the_sea_floods(method):
    plain = made(method)
    level = round(float(np.median(plain)))
    assert same_bits(made(f"{method},base-height=-40,sea-level={level - 40}"), np.maximum(plain - 40, level - 40))


def test_the_sea_level_is_recorded_for_hydrology():
    expected = {"method=fbm": None, "method=fbm,sea-level=12.5": "12.5", "base-height=100": "100"}
    assert {keys: gdal.Open(f"TERRAIN:{keys}").GetMetadataItem("TERRAIN_SEA_LEVEL") for keys in expected} == expected


@pytest.mark.parametrize("res", ["60", "40x90"])
@pytest.mark.parametrize("method", ["rivers,land=1,preset=alpine,relief=1200", *METHODS[1:]])
def test_no_slope_passes_the_limit(method, res):
    name = f"TERRAIN:size=300x200,res={res},method={method}"
    assert slopes(name).max() > 12
    assert 9 < slopes(f"{name},max-slope=10").max() <= 10.001


def test_the_limit_is_the_mean_of_the_two_envelopes_of_cones():
    keys = "method=fbm,relief=100,wavelength=100,octaves=2,res=10"
    ground = read(f"TERRAIN:{keys},size=100,west=-400,north=400").astype(float)
    steps = np.sort(abs(np.mgrid[-40:41, -40:41]), axis=0)
    cone = (steps[1] + (2**0.5 - 1) * steps[0]) * 10 * np.tan(np.radians(25)) * np.cos(np.pi / 8)
    around = np.lib.stride_tricks.sliding_window_view(ground, cone.shape)
    expected = ((around + cone).min(axis=(2, 3)) + (around - cone).max(axis=(2, 3))) / 2
    np.testing.assert_allclose(read(f"TERRAIN:{keys},size=20,max-slope=25"), expected, atol=1e-4)


def test_gentle_ground_keeps_its_bits_and_rivers_still_drain():
    assert same_bits(made("spectral,max-slope=70"), made("spectral"))
    eased = made("rivers,land=1,preset=alpine,relief=1200,max-slope=10")
    assert (ndimage.minimum_filter(eased, 3) < eased)[1:-1, 1:-1].all()


@pytest.mark.parametrize("share", [0.03, 0.5, 1])
def test_voids_take_their_share_and_nothing_else(share):
    name = "TERRAIN:method=fbm,size=1000"
    holed, plain = read(f"{name},voids={share},void-size=200"), read(name)
    voids = np.isnan(holed)
    assert voids.mean() == pytest.approx(share, rel=0.1)
    assert same_bits(holed[~voids], plain[~voids])
    assert share > 0.1 or voids.sum() * 900 / ndimage.label(voids)[1] == pytest.approx(200**2, rel=0.4)


def test_voids_are_nodata_in_the_driver_its_overviews_and_files(tmp_path):
    whole, holed = (gdal.Open(f"TERRAIN:method=fbm,size=600{keys}") for keys in ("", ",voids=0.2"))
    band = holed.GetRasterBand(1)
    assert whole.GetRasterBand(1).GetNoDataValue() is None
    assert np.isnan([band.GetNoDataValue(), band.GetOverview(0).GetNoDataValue()]).all()
    voids = np.isnan(band.ReadAsArray())
    assert (np.isnan(band.GetOverview(0).ReadAsArray()) == voids[::2, ::2]).mean() > 0.96
    assert band.GetStatistics(True, True)[2] == pytest.approx(np.nanmean(band.ReadAsArray()), rel=1e-4)
    for kind in ("Float32", "Int16"):
        terrain("generate", "--method=fbm", "--size=600", "--voids=0.2", "--ot", kind, tmp_path / f"{kind}.tif")
        assert (np.isnan(read(tmp_path / f"{kind}.tif")) == voids).all()


def test_sensor_noise_is_white_and_normal_and_follows_the_seed():
    noise, other = (made(f"shape,shape=plane,slope=0,sensor-noise=2,seed={seed}") / 2 for seed in (0, 1))
    assert (noise.mean(), noise.std(), (abs(noise) > 2).mean()) == pytest.approx((0, 1, 0.0455), abs=0.01)
    for neighbours in (other, np.roll(noise, 1, 0), np.roll(noise, 1, 1)):
        assert abs((noise * neighbours).mean()) < 0.015
