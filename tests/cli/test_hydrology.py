"""drain, flow and streams on files: types, units, formats, memory, and real DEMs."""

import math

import numpy as np
import pytest
from osgeo import gdal, ogr
from scipy import ndimage
from support import data_folder, hills, read, refusal, run, same_bits, terrain, write

FEET = {"crs": "EPSG:2927", "transform": (1e6, 6, 0, 1e6, 0, -6)}


@pytest.fixture
def dem(tmp_path):
    return write(tmp_path / "dem.tif", hills(300, 280) + 1000)


def lines_of(path):
    dataset = gdal.OpenEx(str(path))
    return [feature.items() | {"points": feature.geometry().GetPoints()} for feature in dataset.GetLayer(0)]


def drains(cells):
    """Whether every cell has a way to the margin that never climbs."""
    ground = np.pad(np.nan_to_num(cells.astype(float), nan=-np.inf), 1, constant_values=-np.inf)
    lowest = ndimage.minimum_filter(ground, 3, mode="nearest")
    level = (lowest == ground) & np.isfinite(ground)
    beside_exit = ndimage.minimum_filter(np.where(level, np.inf, ground), 3, mode="nearest") == ground
    flats, count = ndimage.label(level, np.ones((3, 3)))
    return np.unique(flats[level & beside_exit]).size == count


def test_a_dem_in_feet_is_filled_to_its_own_heights(tmp_path):
    cells = hills() + 1000
    feet = terrain("drain", write(tmp_path / "feet.tif", cells, **FEET), tmp_path / "a.tif")
    metres = terrain("drain", write(tmp_path / "metres.tif", cells), tmp_path / "b.tif")
    assert same_bits(read(tmp_path / "a.tif"), read(tmp_path / "b.tif"))
    assert drains(read(tmp_path / "a.tif")) and not drains(cells)
    assert feet["deepest_fill_m"] == pytest.approx(metres["deepest_fill_m"] * 1200 / 3937)


@pytest.mark.parametrize("method", ["fill", "breach"])
def test_a_minimum_slope_leaves_no_flat_and_is_true_in_feet(method, tmp_path):
    dem = write(tmp_path / "feet.tif", np.round(hills()), **FEET)
    terrain("drain", "--method", method, "--min-slope", 0.5, dem, tmp_path / "out.tif")
    cells = read(tmp_path / "out.tif")
    fall = (cells - ndimage.minimum_filter(cells, 3))[1:-1, 1:-1]
    assert fall.min() == pytest.approx(6 * math.tan(math.radians(0.5)), rel=1e-3)


def test_each_map_has_its_type_and_the_nodata_of_the_dem(tmp_path):
    cells = hills()
    cells[40:50, 60:70] = -9999
    names = [tmp_path / f"{name}.tif" for name in ("area", "direction", "basin")]
    dem = write(tmp_path / "dem.tif", cells, nodata=-9999, **FEET)
    terrain("flow", dem, names[0], "--direction-map", names[1], "--basin-map", names[2])
    assert [gdal.Open(str(name)).ReadAsArray().dtype for name in names] == ["float32", "uint8", "int32"]
    assert all(np.array_equal(np.isnan(read(name)), cells == -9999) for name in names)
    area, direction = read(names[0]), read(names[1])
    assert set(np.unique(direction[cells != -9999])) == {0, 1, 2, 4, 8, 16, 32, 64, 128}
    assert area[direction == 0].sum() == pytest.approx((cells.size - 100) * (6 * 1200 / 3937) ** 2, rel=1e-3)


def test_basins_are_numbered_exactly_past_two_to_the_24(tmp_path):
    cells = np.full((5800, 5800), 9, np.uint8)
    cells[::2, ::2] = 0  # every other cell lies beside nodata, and is a basin of its own
    dem, quick = write(tmp_path / "dem.tif", cells, nodata=0), ("--co", "COMPRESS=NONE")
    report = terrain("flow", dem, "/vsimem/area.tif", "--basin-map", tmp_path / "basins.tif", *quick)
    labels = gdal.Open(str(tmp_path / "basins.tif")).ReadAsArray()[cells > 0]
    (tmp_path / "basins.tif").unlink()
    seen = np.zeros(labels.size + 1, bool)
    seen[labels] = True
    assert report["basins"] == labels.size > 2**24 and seen[1:].all()


def test_areas_in_degrees_add_up_to_the_zone_of_the_ellipsoid(tmp_path):
    dem = write(tmp_path / "dem.tif", hills(), crs="EPSG:4326", transform=(10, 0.05, 0, 65, 0, -0.05))
    terrain("flow", dem, tmp_path / "area.tif", "--direction-map", tmp_path / "direction.tif")
    e, sines = 0.0818191908426, np.sin(np.radians([57.5, 65]))
    zone = 6378137**2 * (1 - e * e) / 2 * np.diff(sines / (1 - (e * sines) ** 2) + np.arctanh(e * sines) / e)[0]
    total = read(tmp_path / "area.tif")[read(tmp_path / "direction.tif") == 0].sum(dtype=float)
    assert total == pytest.approx(zone * math.radians(10), rel=1e-6)


@pytest.mark.parametrize(
    ("words", "maps"),
    [
        (["drain"], ["fill-map"]),
        (["drain", "--min-slope", "0.01"], []),
        (["flow"], ["direction-map", "basin-map"]),
        (["streams"], []),
    ],
    ids=str,
)
def test_a_run_through_scratch_storage_has_the_bits_of_one_in_memory(words, maps, tmp_path):
    cells = np.round(read("TERRAIN:method=fbm,size=700x3400,wavelength=20000,relief=150"))
    cells[1000:1040, 250:300] = np.nan
    dem, lines = write(tmp_path / "dem.tif", cells), words == ["streams"]
    results = []
    for name, budget in (("whole", "1G"), ("bands", "16M")):
        paths = [tmp_path / f"{name}-{key}.{'gpkg' if lines else 'tif'}" for key in ("output", *maps)]
        options = [f"--{key}={path}" for key, path in zip(maps, paths[1:], strict=True)]
        report = terrain(*words, dem, paths[0], *options, "--max-memory", budget)
        results.append([report, *(lines_of(path) if lines else read(path).tobytes() for path in paths)])
    assert results[0] == results[1]
    unwritable = ("--config", "CPL_TMPDIR", tmp_path / "absent", "--overwrite")
    assert "scratch" in refusal(*words, dem, paths[0], "--max-memory", "16M", *unwritable)


@pytest.mark.parametrize("words", [["drain", "--method", "breach"], ["flow", "--method", "mfd"]], ids=str)
def test_what_cannot_spill_is_refused_at_once(words, tmp_path):
    message = refusal(*words, "--max-memory", "512M", "TERRAIN:method=fbm,size=20000", tmp_path / "o.tif", timeout=10)
    assert "MiB of working memory" in message and not list(tmp_path.iterdir())


def test_a_huge_flat_needs_no_stack(tmp_path):
    dem = write(tmp_path / "flat.tif", np.full((1500, 1500), 7, np.int16))
    run("bash", "-c", 'ulimit -s 256; exec gdal_terrain flow "$@"', "-", dem, tmp_path / "area.tif")
    area = read(tmp_path / "area.tif")
    assert area.sum() - area[1:-1, 1:-1].sum() == pytest.approx(1500 * 1500 * 100, rel=1e-3)


@pytest.mark.parametrize("split", ["order", "junction"])
def test_streams_follow_the_flow_and_obey_strahlers_rule(split, dem, tmp_path):
    terrain("flow", dem, tmp_path / "area.tif")
    area = read(tmp_path / "area.tif")
    report = terrain("streams", dem, tmp_path / "s.gpkg", "--min-area", 5000, "--split", split, "--simplify", 0)
    lines = {line["id"]: line for line in lines_of(tmp_path / "s.gpkg")}
    assert len(lines) == report["lines"] > 100 and report["highest_order"] >= 4

    drawn, arriving = np.zeros(area.shape, bool), {}
    for line in lines.values():
        corners = (np.array(line["points"]) - (500000, 5000000)) / (10, -10) - 0.5
        cells = [corners[0]]
        for corner in corners[1:]:
            while (cells[-1] != corner).any():
                cells.append(cells[-1] + np.sign(corner - cells[-1]))
        columns, rows = np.array(cells, int).T
        drawn[rows, columns] = True
        assert (np.diff(area[rows, columns]) > 0).all()
        assert line["area_m2"] in area[rows[-2:], columns[-2:]]
        assert line["length_m"] == pytest.approx(10 * np.hypot(*np.diff(corners, axis=0).T).sum())
        arriving.setdefault(line["points"][-1], []).append(line["strahler"])
    assert np.array_equal(drawn[1:-1, 1:-1], area[1:-1, 1:-1] >= 5000)
    for line in lines.values():
        orders = arriving.get(line["points"][0], [0, 0])
        assert line["strahler"] == max(orders) + (orders.count(max(orders)) > 1)
        assert split == "junction" or all(
            order < line["strahler"] for point in line["points"][1:-1] for order in arriving.get(point, [])
        )
        assert not line["next_id"] or line["points"][-1] in lines[line["next_id"]]["points"]


def test_simplified_streams_stay_near_their_cells_and_still_meet(dem, tmp_path):
    terrain("streams", dem, tmp_path / "exact.gpkg", "--simplify", 0)
    terrain("streams", dem, tmp_path / "simple.gpkg", "--simplify", 25)
    exact, simple = lines_of(tmp_path / "exact.gpkg"), lines_of(tmp_path / "simple.gpkg")
    assert sum(len(line["points"]) for line in simple) < sum(len(line["points"]) for line in exact) / 2
    for before, after in zip(exact, simple, strict=True):
        shape = ogr.CreateGeometryFromWkt(f"LINESTRING({','.join(f'{x} {y}' for x, y in after['points'])})")
        assert max(shape.Distance(ogr.CreateGeometryFromWkt(f"POINT({x} {y})")) for x, y in before["points"]) <= 25.001
        assert after["points"][0] == before["points"][0]
        assert not after["next_id"] or after["points"][-1] in simple[after["next_id"] - 1]["points"]


def test_a_south_up_dem_gives_the_same_streams(dem, tmp_path):
    upturned = write(tmp_path / "up.tif", read(dem)[::-1].copy(), transform=(500000, 10, 0, 4997200, 0, 10))
    terrain("streams", dem, tmp_path / "a.gpkg")
    terrain("streams", upturned, tmp_path / "b.gpkg")
    assert lines_of(tmp_path / "a.gpkg") == lines_of(tmp_path / "b.gpkg")


@pytest.mark.parametrize("ending", ["gpkg", "shp", "geojson", "fgb", "csv", "kml", "dxf", "sqlite", "gml"])
def test_streams_are_written_in_any_format(ending, dem, tmp_path):
    target = tmp_path / f"rivers.{ending}"
    report = terrain("streams", dem, target)
    dataset = gdal.OpenEx(str(target))
    layer = dataset.GetLayer(0)
    assert sum(feature.geometry().Length() > 0 for feature in layer) == report["lines"] > 10
    assert ending == "dxf" or "warnings" not in report
    if ending in ("gpkg", "shp", "geojson", "fgb"):
        assert layer.GetSpatialRef().GetAuthorityCode(None) == "32632"
        assert sum(line["length_m"] for line in lines_of(target)) == pytest.approx(report["length_m"])
    assert "--overwrite" in refusal("streams", dem, target)
    terrain("streams", dem, target, "--overwrite")
    assert not list(tmp_path.glob(".*"))


def test_streams_refuse_a_raster_name_and_warn_when_there_are_none(dem, tmp_path):
    assert ".gpkg" in refusal("streams", dem, tmp_path / "streams.tif")
    report = terrain("streams", dem, tmp_path / "s.gpkg", "--min-area", 1e9, "--co", "GEOMETRY_NAME=course")
    assert "min-area" in report["warnings"][0] and lines_of(tmp_path / "s.gpkg") == []
    dataset = gdal.OpenEx(str(tmp_path / "s.gpkg"))
    assert dataset.GetLayer(0).GetGeometryColumn() == "course"
    assert "min-area" in dataset.GetLayer(0).GetMetadataItem("TERRAIN_RECIPE")


def test_every_real_dem_drains_and_has_rivers_with_no_options(tmp_path):
    paths = [path for path in sorted((data_folder() / "dems").iterdir()) if path.suffix != ".md"]
    assert len(paths) >= 18
    for path in paths:
        out, quick = tmp_path / "out.tif", ("--overwrite", "--co", "COMPRESS=NONE")
        fill = terrain("drain", path, out, *quick)
        voids = np.isnan(read(out))
        assert drains(read(out)), path
        breach = terrain("drain", "--method", "breach", path, out, *quick)
        assert drains(read(out)) and breach["filled_m3"] <= fill["filled_m3"], path
        for method in ("d8", "mfd"):
            terrain("flow", "--method", method, path, out, *quick)
            assert np.array_equal(read(out) > 0, ~voids), path
        assert terrain("streams", path, tmp_path / "s.fgb", "--overwrite")["highest_order"] >= 3, path
