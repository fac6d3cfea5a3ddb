"""Any DEM that GDAL opens gives the same result on the ground, and comes back in its own terms."""

import math

import numpy as np
import pytest
from osgeo import gdal, osr
from scipy import ndimage
from support import DEMS, data_folder, hills, read, reference, refusal, same_bits, terrain, write

FEET = 1200 / 3937


def erode(source, *options):
    target = source.with_name(f"{source.stem}-eroded.tif")
    report = terrain("erode", source, target, "--overwrite", *options)
    return read(target), report, gdal.Open(str(target))


@pytest.mark.parametrize("name", DEMS)
def test_every_real_dem_erodes_and_keeps_its_grid_crs_and_mask(name, tmp_path):
    path, target = data_folder() / "dems" / name, tmp_path / "out.tif"
    report = terrain("erode", path, target)
    source, result = gdal.Open(str(path)), gdal.Open(str(target))
    assert result.GetGeoTransform() == pytest.approx(source.GetGeoTransform(), rel=1e-12)
    crs = source.GetSpatialRef()
    loosely = ["IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES"]
    assert result.GetSpatialRef().IsSame(crs, loosely) if crs else result.GetSpatialRef() is None
    assert (result.GetMetadataItem("AREA_OR_POINT") == "Point") == (source.GetMetadataItem("AREA_OR_POINT") == "Point")
    before, after = read(path) * (source.GetRasterBand(1).GetScale() or 1), read(target)
    assert np.array_equal(np.isnan(before), np.isnan(after))
    assert report["eroded_quanta"] == report["deposited_quanta"] + report["exported_quanta"]
    step = np.nanmean(np.abs(np.diff(before)))
    assert 0.1 * step < np.nanstd(after - before) < 10 * step
    assert np.nanmax(after) <= np.nanmax(before) + step
    assert np.nanmin(after) >= np.nanmin(before) - 3 * step


def test_the_sea_stays_flat_and_the_coast_stays_put(tmp_path):
    path = data_folder() / "dems" / "hawaii-srtm.dt1"
    terrain("erode", path, tmp_path / "out.tif")
    before, after = read(path), read(tmp_path / "out.tif")
    sea = ndimage.binary_opening(before == 0, np.ones((2, 2)))
    assert sea.mean() > 0.1
    assert (after[sea] == 0).all()
    assert ((before > 0) & (after <= 0)).sum() == 0


def with_hole(value):
    cells = hills()
    y, x = np.indices(cells.shape)
    hole = np.hypot(x - 90, y - 70) < 12
    cells[hole] = value
    return cells, hole


def test_a_hole_gives_one_result_however_it_is_written(tmp_path):
    cells, hole = with_hole(np.nan)
    expected, _, _ = erode(write(tmp_path / "nan.tif", cells))
    assert np.array_equal(np.isnan(expected), hole)
    for value in (-9999, -32768, np.finfo(np.float32).min):
        result, _, dataset = erode(write(tmp_path / "tag.tif", with_hole(value)[0], nodata=value))
        assert same_bits(result, expected)
        assert dataset.GetRasterBand(1).GetNoDataValue() == pytest.approx(value)
    assert same_bits(erode(write(tmp_path / "mask.tif", with_hole(5)[0], mask=~hole))[0], expected)

    y, x = np.indices(cells.shape)
    rim = ~hole & (np.hypot(x - 90, y - 70) < 14)
    unbroken, _, _ = erode(write(tmp_path / "whole.tif", hills()))
    assert (expected - unbroken)[rim].mean() > -1.5 * np.std(unbroken - hills())
    assert (expected - cells)[rim].min() >= (unbroken - hills()).min()


@pytest.mark.parametrize(
    ("value", "typed"), [(-9999, "-9999"), (-32768, "-32768"), (np.finfo(np.float32).min, "-3.40282347e+38")]
)
def test_undeclared_nodata_is_named_and_can_be_declared(value, typed, tmp_path):
    cells, hole = with_hole(value)
    path = write(tmp_path / "in.tif", cells)
    assert f"--nodata {typed}" in refusal("erode", path, tmp_path / "out.tif")
    assert np.array_equal(np.isnan(erode(path, "--nodata", typed)[0]), hole)


def test_a_deep_sea_floor_may_pass_through_minus_9999(tmp_path):
    cells = (hills() - 10150).round()
    assert (cells == -9999).any()
    assert np.isfinite(erode(write(tmp_path / "trench.tif", cells))[0]).all()


def test_ground_never_lands_on_the_nodata_value(tmp_path):
    cells = (hills() - 150).round().astype(np.int16)
    cells[cells == 0] = 1
    for kind in ("Int16", "Float32"):
        assert np.isfinite(erode(write(tmp_path / "in.tif", cells, nodata=0), "--ot", kind)[0]).all()


def cone_on(crs, west, north, width, height, unit=1):
    y, x = np.indices((150, 150))
    cells = ((1000 - 0.5 * 10 * np.hypot(x - 74.5, y - 74.5)) / unit).astype(np.float32)
    return {"cells": cells, "crs": crs, "transform": (west, width, 0, north, 0, -height)}


CONES = {
    "degrees": cone_on("EPSG:4326", 9, 60.007, 10 / 55800, 10 / 111412),
    "mercator": cone_on("EPSG:3857", 1e6, 8401200, 19.95, 19.98),
    "feet": cone_on("EPSG:2227", 6e6, 2e6, 10 / FEET, 10 / FEET, FEET),
    "moon": cone_on("+proj=longlat +R=1737400", 9, 60.025, 20 / 30323.35, 10 / 30323.35),
    "equirectangular": cone_on("+proj=eqc +R=1737400", 0, 1737400 * math.pi / 3 + 750, 20, 10),
    "degrees without a CRS": cone_on(None, 9, 60.007, 10 / 55800, 10 / 111412),
}


@pytest.mark.parametrize("name", CONES)
def test_one_cone_erodes_alike_in_any_crs_and_unit(name, tmp_path):
    _, expected, _ = erode(write(tmp_path / "utm.tif", **cone_on("EPSG:32632", 5e5, 6.65e6, 10, 10)))
    path = write(tmp_path / "other.tif", **CONES[name])
    info = terrain("info", path)
    assert (info["cell_width_m"], info["cell_height_m"], info["highest_m"]) == pytest.approx((10, 10, 996.5), rel=2e-3)
    result, report, _ = erode(path)
    assert report["eroded_m3"] == pytest.approx(expected["eroded_m3"], rel=0.05)
    lowered = np.maximum(CONES[name]["cells"] - result, 0).sum() * info["height_unit_m"] * 100
    assert lowered == pytest.approx(report["eroded_m3"], rel=0.01)


def test_oblong_cells_erode_like_square_ones(tmp_path):
    volumes = []
    for height in (10, 20):
        y, x = np.mgrid[-745:750:height, -745:750:10]
        path = write(
            tmp_path / "in.tif",
            (1000 - 0.5 * np.hypot(x, y)).astype(np.float32),
            transform=(5e5, 10, 0, 5e6, 0, -height),
        )
        volumes.append(erode(path)[1]["eroded_m3"])
    assert volumes[1] == pytest.approx(volumes[0], rel=0.1)


def test_a_south_up_file_gives_the_same_ground(tmp_path):
    expected, _, _ = erode(write(tmp_path / "north.tif", hills(300, 290)))
    transform = (500000, 10, 0, 5000000 - 2900, 0, 10)
    result, _, dataset = erode(write(tmp_path / "south.tif", hills(300, 290)[::-1].copy(), transform=transform))
    assert same_bits(result[::-1], expected)
    assert dataset.GetGeoTransform() == transform


def test_a_rotated_grid_is_kept_and_measured(tmp_path):
    transform = (500000, 8, 6, 5000000, 6, -8)
    path = write(tmp_path / "in.tif", hills(), transform=transform)
    assert terrain("info", path)["cell_width_m"] == 10
    assert erode(path)[2].GetGeoTransform() == transform


def test_scale_and_offset_are_applied(tmp_path):
    stored = ((hills() - 100) * 16).round().astype(np.int16)
    dataset = gdal.Open(str(write(tmp_path / "packed.tif", stored)), gdal.GA_Update)
    dataset.GetRasterBand(1).SetScale(1 / 16)
    dataset.GetRasterBand(1).SetOffset(100)
    del dataset
    plain = write(tmp_path / "plain.tif", (stored / 16 + 100).astype(np.float32))
    assert same_bits(erode(tmp_path / "packed.tif")[0], erode(plain)[0])


def test_the_vertical_crs_sets_the_unit_and_is_kept(tmp_path):
    path = write(tmp_path / "in.tif", hills(), crs="EPSG:26910+6360")
    info = terrain("info", path)
    assert info["height_unit_m"] == pytest.approx(FEET)
    assert info["vertical_datum"] == "North American Vertical Datum 1988"
    erode(path)
    assert "VerticalCSTypeGeoKey=6360" in terrain("info", tmp_path / "in-eroded.tif")["geokeys"]


def test_assumptions_are_reported_and_options_override_them(tmp_path):
    path = write(tmp_path / "in.tif", hills(), crs=None, transform=None)
    assert len(terrain("info", path)["assumptions"]) == 2
    info = terrain("info", path, "--res", "25", "--z-unit", "ft")
    assert "assumptions" not in info
    assert (info["cell_width_m"], info["highest_m"]) == pytest.approx((25, hills().max() * 0.3048))


def test_a_small_survey_without_a_crs_is_in_metres(tmp_path):
    path = write(tmp_path / "in.tif", hills() / 200, crs=None, transform=(10, 0.05, 0, 40, 0, -0.05))
    assert terrain("info", path)["cell_width_m"] == 0.05


def test_info_agrees_with_numpy(tmp_path):
    cells, hole = with_hole(np.nan)
    info = terrain("info", write(tmp_path / "in.tif", cells))
    ground = cells[~hole].astype(float)
    found = [info[key] for key in ("nodata_cells", "lowest_m", "highest_m", "mean_m", "deviation_m")]
    assert found == pytest.approx([hole.sum(), ground.min(), ground.max(), ground.mean(), ground.std()], rel=1e-9)


@pytest.mark.parametrize("unit", ["m", "ft"])
def test_a_raster_mask_protects_its_cells_to_the_bit(unit, tmp_path):
    path = write(tmp_path / "in.tif", hills(), unit=unit)
    coarse = np.zeros((15, 20), np.uint8)
    coarse[3:8, 5:9], coarse[12, 1] = 7, 255
    mask = write(tmp_path / "mask.tif", coarse, transform=(500000, 100, 0, 5000000, 0, -100), nodata=255)
    result, report, _ = erode(path, "--mask", mask)
    assert same_bits(result[30:80, 50:90], hills()[30:80, 50:90])
    assert report["protected_cells"] == 2000
    assert (result != hills()).mean() > 0.85


def test_polygons_in_another_crs_protect_the_ground_under_them(tmp_path):
    to_degrees = osr.CoordinateTransformation(reference("EPSG:32632"), reference("EPSG:4326"))
    corners = [(500505, 4999695), (500895, 4999695), (500895, 4999205), (500505, 4999205), (500505, 4999695)]
    ring = [list(to_degrees.TransformPoint(*corner)[:2]) for corner in corners]
    (tmp_path / "field.geojson").write_text(f'{{"type": "Polygon", "coordinates": [{ring}]}}')
    result, report, _ = erode(write(tmp_path / "in.tif", hills()), "--mask", tmp_path / "field.geojson")
    assert same_bits(result[30:80, 50:90], hills()[30:80, 50:90])
    assert report["protected_cells"] == 2000


def test_bad_files_say_why_and_leave_nothing(tmp_path):
    good = write(tmp_path / "good.tif", hills())
    (tmp_path / "cut.tif").write_bytes(good.read_bytes()[:50000])
    (tmp_path / "empty.tif").touch()
    gdal.Translate(str(tmp_path / "rgb.tif"), str(good), bandList=[1, 1, 1])
    before = set(tmp_path.iterdir())
    for name, cause in (
        ("cut", "cannot read"),
        ("empty", "not recognized"),
        ("absent", "No such file"),
        ("rgb", "--band"),
    ):
        assert cause in refusal("erode", tmp_path / f"{name}.tif", tmp_path / "out.tif")
    assert set(tmp_path.iterdir()) == before
    assert same_bits(erode(tmp_path / "rgb.tif", "--band", 2)[0], erode(good)[0])
