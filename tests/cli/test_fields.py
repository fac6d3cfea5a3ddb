"""Rasters of hardness and rainfall, on any grid."""

import numpy as np
import pytest
from osgeo import gdal
from support import hills, read, refusal, same_bits, terrain, write

COARSE = (499900, 100, 0, 5000100, 0, -100)  # a cell more than the DEM on every side


def eroded(folder, *words):
    report = terrain("erode", folder / "dem.tif", folder / "out.tif", "--overwrite", *words)
    return read(folder / "out.tif"), report


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "dem.tif", hills())
    return tmp_path


def test_a_coarse_ramp_is_interpolated_to_the_cell_centres(folder):
    """Bilinear interpolation of a plane is exact, and these values are exact in Float32 too."""
    coarse = np.tile((np.arange(22, dtype=np.float32) * 10 - 5) / 256, (17, 1)) + 1 / 32
    fine = np.tile((np.arange(200, dtype=np.float32) + 0.5) / 256, (150, 1)) + 1 / 32
    resampled, _ = eroded(folder, "--hardness", write(folder / "coarse.tif", coarse, transform=COARSE))
    direct, _ = eroded(folder, "--hardness", write(folder / "fine.tif", fine))
    assert same_bits(resampled, direct)
    assert not same_bits(direct, eroded(folder)[0])


def test_a_field_in_degrees_lands_on_the_right_ground(folder):
    hard = np.zeros((170, 220), np.float32)
    hard[:, 110:] = 1
    write(folder / "utm.tif", hard, transform=(499900, 10, 0, 5000100, 0, -10))
    gdal.Warp(str(folder / "degrees.tif"), str(folder / "utm.tif"), dstSRS="EPSG:4326", dstNodata=-1)
    result, report = eroded(folder, "--hardness", folder / "degrees.tif")
    cut = hills() - result
    assert cut[:, 105:].max() <= 0.01 * cut[:, :95].max()
    assert cut[:, 90:98].max() > 0.2 * cut.max()
    assert not any("hardness" in sentence for sentence in report.get("assumptions", []))


@pytest.mark.parametrize("transform", [COARSE, None])
def test_nodata_scale_and_offset_are_heeded_however_they_are_written(transform, folder):
    shape, grid = ((17, 22), {"transform": transform}) if transform else ((150, 200), {})
    hole = np.zeros(shape, bool)
    hole[5:12, 4:15] = True
    packed = write(folder / "packed.tif", np.where(hole, 255, 1).astype(np.uint8), nodata=255, **grid)
    band = (dataset := gdal.Open(str(packed), gdal.GA_Update)).GetRasterBand(1)
    band.SetScale(0.5)
    band.SetOffset(0.25)
    del band, dataset
    fields = [
        packed,
        write(folder / "nan.tif", np.where(hole, np.nan, 0.75).astype(np.float32), **grid),
        write(folder / "tag.tif", np.where(hole, -9999, 0.75), nodata=-9999, **grid),
        write(folder / "band.tif", np.where(hole, 7, 0.75).astype(np.float32), mask=~hole, **grid),
    ]
    results = [eroded(folder, "--hardness", field)[0] for field in fields]
    assert all(same_bits(results[0], result) for result in results)
    assert np.isfinite(results[0]).all()


def test_cells_without_a_value_are_usual_ground_and_the_report_says_so(folder):
    corner = write(folder / "corner.tif", np.ones((3, 3), np.float32), transform=COARSE)
    result, report = eroded(folder, "--rainfall", corner)
    assert same_bits(result, eroded(folder)[0])
    assert any("rainfall covers only part" in sentence for sentence in report["assumptions"])


def test_a_resampled_field_gives_the_same_bits_under_any_budget(tmp_path):
    write(tmp_path / "dem.tif", hills(1100, 700))
    rough = np.random.default_rng(1).random((300, 400), np.float32)
    field = write(tmp_path / "field.tif", rough, crs="EPSG:4326", transform=(8.99, 4e-4, 0, 45.16, 0, -3e-4))
    words = "--hardness", field, "--rainfall", field, "--strength", 0.3
    assert same_bits(eroded(tmp_path, *words)[0], eroded(tmp_path, *words, "--max-memory", "12M")[0])


def test_bad_fields_say_why_and_leave_nothing(folder):
    (folder / "point.geojson").write_text('{"type": "Point", "coordinates": [9, 45]}')
    ones, stray = np.ones((9, 9), np.float32), np.zeros((150, 200), np.float32)
    stray[20, 30] = -9999
    cases = {
        "from 0 to 1, or nodata, but is -9999 at column 30, row 20": write(folder / "stray.tif", stray),
        "lies outside the DEM": write(folder / "far.tif", ones, transform=(0, 10, 0, 0, 0, -10)),
        "not georeferenced": write(folder / "bare.tif", ones, crs=None, transform=None),
        "must be one raster": folder / "point.geojson",
    }
    for message, field in cases.items():
        assert message in refusal("erode", "--hardness", field, folder / "dem.tif", folder / "out.tif")
        assert not (folder / "out.tif").exists()
