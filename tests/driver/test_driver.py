"""The TERRAIN driver through GDAL's API and tools."""

import json
import locale
import multiprocessing
import os
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, gdal_array
from support import hills, read, reference, run, same_bits, write

SMALL = "TERRAIN:seed=42,size=700x500"
FBM = "TERRAIN:method=fbm,seed=42"


def recipe(name):
    return gdal.Open(str(name)).GetMetadataItem("TERRAIN_RECIPE")


def test_the_default_grid():
    info = json.loads(run("gdalinfo", "-json", "TERRAIN:seed=42").stdout)
    assert info["size"] == [4096, 4096]
    assert info["geoTransform"] == [0, 30, 0, 0, 0, -30]
    assert '"EPSG",3857' in info["coordinateSystem"]["wkt"]
    band = info["bands"][0]
    assert (band["type"], band["unit"], band["overviews"][-1]["size"]) == ("Float32", "m", [256, 256])


@pytest.mark.parametrize("driver", ["GTiff", "COG", "VRT"])
def test_translate_keeps_the_bits_and_the_recipe(driver, tmp_path):
    run("gdal_translate", "-of", driver, SMALL, "out", cwd=tmp_path)
    assert same_bits(read(tmp_path / "out"), read(SMALL))
    assert same_bits(read(recipe(tmp_path / "out")), read(SMALL))
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_warp_dem_and_locationinfo_agree_with_a_file(tmp_path):
    file = tmp_path / "file.tif"
    gdal.Translate(str(file), SMALL)
    for name, source in (("string", SMALL), ("file", file)):
        run("gdalwarp", "-t_srs", "EPSG:4326", "-r", "cubic", source, tmp_path / f"{name}-warp.tif")
        run("gdaldem", "hillshade", source, tmp_path / f"{name}-shade.tif")
    for product in ("warp", "shade"):
        assert same_bits(read(tmp_path / f"string-{product}.tif"), read(tmp_path / f"file-{product}.tif"))
    assert np.float32(run("gdallocationinfo", "-valonly", SMALL, 699, 17).stdout) == read(file)[17, 699]
    assert same_bits(read(f"vrt://{SMALL}?bands=1"), read(file))


def test_shuffled_pieces_from_fresh_forked_processes_make_the_whole():
    whole = read(SMALL)
    windows = [(x, y, min(97, 700 - x), min(131, 500 - y)) for x in range(0, 700, 97) for y in range(0, 500, 131)]
    random.Random(1).shuffle(windows)
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        pieces = pool.starmap_async(read, [(SMALL, *window) for window in windows], chunksize=1).get(60)
    for (x, y, width, height), piece in zip(windows, pieces, strict=True):
        assert same_bits(piece, whole[y : y + height, x : x + width])


@pytest.mark.parametrize(
    ("crs", "res", "west", "north"),
    [("EPSG:3857", 30, -300, 8000010), ("EPSG:4326", 1 / 3600, 6, 46), ("EPSG:2227", 0.7, 6e6, 2e6)],
)
def test_extents_on_one_lattice_agree(crs, res, west, north):
    first = read(f"TERRAIN:crs={crs},res={res},west={west},north={north},size=400")
    second = read(f"TERRAIN:crs={crs},res={res},west={west + 123 * res},north={north - 77 * res},size=200x100")
    assert same_bits(first[77:177, 123:323], second)


@pytest.mark.parametrize("kind", [np.uint8, np.int16, np.uint32, np.float64, np.complex64, np.complex128])
def test_every_buffer_type_matches_gdals_own_conversion(kind):
    dataset = gdal.Open(SMALL)
    copy = gdal.Translate("", dataset, format="MEM")
    code = gdal_array.NumericTypeCodeToGDALTypeCode(kind)
    assert same_bits(dataset.ReadAsArray(buf_type=code), copy.ReadAsArray(buf_type=code))


def test_any_buffer_spacing():
    dataset = gdal.Open(SMALL)
    for buffer in (
        np.zeros((500, 700, 3), np.float32)[..., 1],
        np.zeros((700, 500), np.float32).T,
        np.zeros((500, 700), np.float32)[::-1],
    ):
        dataset.GetRasterBand(1).ReadAsArray(buf_obj=buffer)
        assert np.array_equal(buffer, read(SMALL))


@pytest.mark.parametrize(
    "keys", ["noise=perlin", "noise=simplex", "form=ridged", "form=billow,noise=simplex", "warp=500"]
)
def test_overviews_are_close_to_true_means(keys):
    dataset = gdal.Open(f"{FBM},size=4096,res=60,{keys}")
    full = dataset.ReadAsArray()
    for level, factor in ((0, 2), (2, 8), (3, 16)):
        means = full.reshape(4096 // factor, factor, -1, factor).mean((1, 3))
        error = dataset.GetRasterBand(1).GetOverview(level).ReadAsArray() - means
        assert abs(error.mean()) < 0.005 * full.std()
        assert error.std() < 0.06 * full.std()


def test_an_overview_of_an_odd_size_lines_up():
    dataset = gdal.Open(f"{FBM},size=2049x1031,octaves=2")
    overview = dataset.GetRasterBand(1).GetOverview(2).ReadAsArray()
    height, width = overview.shape
    means = gdal.Warp(
        "", gdal.Translate("", dataset, format="MEM"), format="MEM", width=width, height=height, resampleAlg="average"
    )
    assert np.abs(overview - means.ReadAsArray()).max() < 1


def test_statistics_are_exact_or_unpublished(tmp_path):
    name = f"{FBM},size=2500"
    cells, dataset = read(name).astype(float), gdal.Open(name)
    band = dataset.GetRasterBand(1)
    expected = [cells.min(), cells.max(), cells.mean(), cells.std()]
    assert band.GetStatistics(True, True) == pytest.approx(expected, abs=0.15 * cells.std())
    assert not band.GetMetadata()
    assert band.GetStatistics(False, True) == pytest.approx(expected)
    run("gdalinfo", "-stats", "-hist", name, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_huge_raster_gives_estimates_and_refuses_an_exact_scan(tmp_path):
    name = "TERRAIN:size=1000000x1000000"
    dataset = gdal.Open(name)
    band = dataset.GetRasterBand(1)
    low, high, _, deviation = band.GetStatistics(True, True)
    assert deviation > 50
    assert 100_000 < sum(band.GetHistogram(low, high, 64, approx_ok=True)) <= 2**20
    assert band.ReadAsArray(buf_xsize=1024, buf_ysize=1024).std() > 0
    run("gdalwarp", "-ts", 300, 300, name, tmp_path / "small.tif", timeout=60)
    assert "approximate" in run("gdalinfo", "-stats", name, check=False, timeout=60).stderr


def test_open_options_add_to_the_string_and_win_over_it(capfd):
    dataset = gdal.OpenEx("TERRAIN:seed=1,size=700x500", open_options=["SEED=42", "res=30"])
    assert same_bits(dataset.ReadAsArray(), read(SMALL))
    assert not capfd.readouterr().err
    with pytest.raises(RuntimeError, match="did you mean 'seed'"):
        gdal.OpenEx("TERRAIN:", open_options=["SEDE=1"])


@pytest.mark.parametrize(
    "text",
    [
        "TERRAIN:seed=42,size=700x500",
        "\ufeffTERRAIN:\r\nSEED = 42\r\n\r\nSize = 700 X 500\r\n",
        "# An island, perhaps\n\nterrain: seed=42; # lucky\n  size=700x500,\n",
    ],
)
def test_files_as_people_save_them(text, tmp_path):
    path = tmp_path / "région 1.terrain"
    path.write_bytes(text.encode())
    assert same_bits(read(path), read(SMALL))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SMALL.encode("utf-16"), "UTF-8"),
        (b"seed=42", "does not start with TERRAIN:"),
        (b"TERRAIN:" + b" " * 70000, "limit"),
    ],
    ids=["utf-16", "no prefix", "long"],
)
def test_a_bad_file_says_why(content, cause, tmp_path):
    (tmp_path / "bad.terrain").write_bytes(content)
    with pytest.raises(RuntimeError, match=cause):
        gdal.Open(str(tmp_path / "bad.terrain"))


@pytest.mark.parametrize(
    "transform", [(500000, 10, 0, 5e6, 0, -7), (500000, 10, 0, 5e6, 0, 10), (5e5, 8, 6, 5e6, 6, -8)]
)
def test_like_takes_the_grid_from_beside_the_file(transform, tmp_path):
    model = write(tmp_path / "my dem, 2.tif", hills(), transform=transform)
    (tmp_path / "a.terrain").write_text(f'TERRAIN:\nmethod=fbm\nlike="{model.name}"')
    dataset = gdal.Open(str(tmp_path / "a.terrain"))
    assert (dataset.RasterXSize, dataset.RasterYSize, dataset.GetGeoTransform()) == (200, 150, transform)
    assert dataset.GetSpatialRef().IsSame(reference("EPSG:32632"))


def test_a_recipe_made_with_like_needs_no_file(tmp_path):
    model = write(tmp_path / "a.tif", hills(), crs="+proj=tmerc +lon_0=7 +ellps=bessel +towgs84=1,2,3")
    cells, text = read(f"TERRAIN:like={model}"), recipe(f"TERRAIN:like={model}")
    model.unlink()
    assert same_bits(read(text), cells)


def test_a_like_that_leads_back_to_itself_is_refused(tmp_path):
    (tmp_path / "a.terrain").write_text("TERRAIN:like=b.terrain")
    (tmp_path / "b.terrain").write_text("TERRAIN:like=a.terrain")
    with pytest.raises(RuntimeError, match="leads back to itself"):
        gdal.Open(str(tmp_path / "a.terrain"))


def test_any_crs_has_30_m_cells_and_metres_of_height():
    metres = read(f"{FBM},size=300,crs=none")
    assert np.allclose(read(f"{FBM},size=300,crs=EPSG:2227"), metres, atol=1e-3)
    assert gdal.Open("TERRAIN:crs=+proj=longlat +R=1737400").GetGeoTransform()[1] == pytest.approx(30 / 30323.35)
    assert (
        gdal.Open(f"TERRAIN:crs={reference('EPSG:27700').ExportToWkt()},seed=1")
        .GetSpatialRef()
        .GetName()
        .endswith("Grid")
    )


def test_a_crs_is_never_read_from_a_file(tmp_path):
    (tmp_path / "a.prj").write_text(reference("EPSG:27700").ExportToWkt())
    with pytest.raises(RuntimeError, match="not one that PROJ knows"):
        gdal.Open(f"TERRAIN:crs={tmp_path / 'a.prj'}")


@pytest.mark.parametrize(
    ("keys", "cause"), [("crs=EPSG:4326,res=30", "past a pole"), ("crs=EPSG:4978", "neither"), ("res=1e-9", "limits")]
)
def test_an_impossible_grid_says_why(keys, cause):
    with pytest.raises(RuntimeError, match=cause):
        gdal.Open(f"TERRAIN:{keys}")


def test_a_decimal_comma_locale_changes_nothing(tmp_path, monkeypatch):
    name = f"{FBM},size=50,res=2.5,persistence=0.45"
    expected = read(name), recipe(name)
    run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE")
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    before = locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "de_DE")
        assert locale.localeconv()["decimal_point"] == ","
        assert same_bits(read(name), expected[0])
        assert recipe(name) == expected[1]
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)


def test_a_plugin_for_another_gdal_is_never_loaded(tmp_path):
    ours = next(Path(os.environ["GDAL_DRIVER_PATH"].split(os.pathsep)[0]).glob("*/gdal_TERRAIN.so"))
    shutil.copytree(ours.parent, tmp_path / ours.parent.name)
    (tmp_path / "9.9").mkdir()
    (tmp_path / "9.9" / ours.name).write_text("loading this would be an error")
    environment = os.environ | {"GDAL_DRIVER_PATH": str(tmp_path)}
    for name in (write(tmp_path / "a.tif", hills()), SMALL):
        assert run("gdalinfo", name, env=environment).stderr == ""
