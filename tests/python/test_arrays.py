"""NumPy arrays give the bits that the command gives for a file with the same cells."""

import tracemalloc

import gdal_terrain
import numpy as np
import pytest
from rasterio import Affine
from support import UTM, hills, read, same_bits, terrain, write

PLACE = {"crs": UTM["crs"], "transform": UTM["transform"]}


def by_command(tmp_path, cells, *words, **how):
    terrain("erode", *words, write(tmp_path / "in.tif", cells, **how), tmp_path / "out.tif", "--overwrite")
    return read(tmp_path / "out.tif")


def test_generate_gives_the_drivers_cells_as_the_crs_changes():
    for keys in ({}, {"crs": "EPSG:4326", "north": 61.5}, {"crs": "EPSG:3857", "north": 9e6}, {"crs": 2927}, {}) * 2:
        text = "".join(f",{key}={value}" for key, value in keys.items())
        expected = read(f"TERRAIN:method=fbm,seed=5,size=70x33{text}")
        for _ in range(2):
            assert same_bits(gdal_terrain.generate(method="fbm", seed=5, size=(70, 33), **keys), expected)


def test_numpy_scalars_are_values():
    made = gdal_terrain.generate(seed=np.uint64(2**64 - 1), size=np.array([9, 4]), west=np.float32(0.1), res=0.01)
    assert same_bits(made, read(f"TERRAIN:seed={2**64 - 1},size=9x4,west={float(np.float32(0.1))},res=0.01"))


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "g", ">f4", "i1", "u1", "i2", ">i2", "u2", "i4", "u4", "i8", "u8"])
def test_any_type(tmp_path, dtype):
    cells = (hills(90, 70) / 3).clip(0, 127).astype(dtype)
    assert same_bits(gdal_terrain.erode(cells, **PLACE), by_command(tmp_path, cells.astype("f8")))


def unaligned(cells):
    return np.frombuffer(b"\0" + cells.tobytes(), cells.dtype, offset=1).reshape(cells.shape)


LAYOUTS = {
    "columns first": np.asfortranarray,
    "rows reversed": lambda cells: cells[::-1].copy()[::-1],
    "columns reversed": lambda cells: cells[:, ::-1].copy()[:, ::-1],
    "every other": lambda cells: cells.repeat(2, 0).repeat(2, 1)[::2, ::2],
    "inside a larger one": lambda cells: np.pad(cells, 5, constant_values=-9999)[5:-5, 5:-5],
    "unaligned": unaligned,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", ["f4", "f8", "i2"])
def test_any_layout_and_the_input_is_left_alone(layout, dtype):
    cells = hills(90, 70).astype(dtype)
    laid = LAYOUTS[layout](cells)
    laid.flags.writeable = False
    assert same_bits(gdal_terrain.erode(laid, res=10), gdal_terrain.erode(cells.copy(), res=10))
    assert np.array_equal(laid, cells)


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1)])
def test_thin_and_broadcast_arrays(shape):
    level = np.broadcast_to(np.float32(7), shape)
    assert same_bits(gdal_terrain.erode(level, res=10), level.copy())


@pytest.mark.parametrize("order", "CF")
def test_float32_is_not_copied(order):
    cells = np.asarray(hills(1000, 1000), order=order)
    gdal_terrain.erode(cells[:9, :9], res=10)
    tracemalloc.start()
    gdal_terrain.erode(cells, res=10, strength=0.01)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert cells.nbytes <= peak < 1.1 * cells.nbytes


GRIDS = {
    "south-up": ("EPSG:32632", (500000, 10, 0, 5000000, 0, 10)),
    "rotated": ("EPSG:32632", (500000, 8, 6, 5000000, 6, -8)),
    "degrees": ("EPSG:4326", (10, 1 / 3600, 0, 61, 0, -1 / 3600)),
    "degrees with no CRS": (None, (10, 1 / 3600, 0, 61, 0, -1 / 3600)),
    "Web Mercator": ("EPSG:3857", (0, 20, 0, 9e6, 0, -20)),
    "feet": ("EPSG:2927", (1e6, 30, 0, 5e5, 0, -30)),
    "polar": ("EPSG:3413", (0, 10, 0, -4e6, 0, -10)),
}


@pytest.mark.parametrize("grid", GRIDS)
def test_any_grid(tmp_path, grid):
    crs, transform = GRIDS[grid]
    cells, mask = hills(90, 70), np.zeros((70, 90), bool)
    mask[5:25, 30:] = True
    write(tmp_path / "mask.tif", mask.astype("u1"), crs=crs, transform=transform)
    expected = by_command(tmp_path, cells, "--mask", tmp_path / "mask.tif", crs=crs, transform=transform)
    for place in (transform, Affine.from_gdal(*transform)):
        assert same_bits(gdal_terrain.erode(cells, mask=mask, crs=crs, transform=place), expected)
    assert np.array_equal(expected[mask], cells[mask]) and not np.array_equal(expected, cells)


def test_a_hole_gives_one_result_however_it_is_marked(tmp_path):
    cells, hole = hills(90, 70).round(), np.zeros((70, 90), bool)
    hole[20:30, 40:55] = True
    filled = np.where(hole, -9999, cells)
    expected = by_command(tmp_path, filled, nodata=-9999)
    assert np.array_equal(np.isnan(expected), hole)
    assert same_bits(gdal_terrain.erode(np.where(hole, np.nan, cells), **PLACE), expected)
    assert same_bits(gdal_terrain.erode(filled, nodata=-9999, **PLACE), np.where(hole, -9999, expected))
    for dtype in ("f4", "i2", "i4"):
        result = gdal_terrain.erode(np.ma.array(filled.astype(dtype), mask=hole), **PLACE)
        assert np.array_equal(result.mask, hole) and same_bits(result.filled(np.nan), expected)
    rounded = gdal_terrain.erode(np.ma.array(filled, mask=hole), ot="Int16", **PLACE)
    assert rounded.dtype == np.int16 and np.array_equal(rounded.mask, hole) and abs(rounded - expected).max() <= 0.5


@pytest.mark.parametrize("dtype", ["f4", "i2"])
def test_undeclared_nodata_is_refused_in_pythons_words(dtype):
    cells = hills(90, 70).astype(dtype)
    cells[9, 9] = -9999
    with pytest.raises(gdal_terrain.InputError, match=r'<input>.*Give nodata=-9999, or nodata="none" if'):
        gdal_terrain.erode(cells, res=10)
    assert gdal_terrain.info(cells, res=10, nodata="none")["lowest_m"] == -9999


def test_bands_come_first_as_rasterio_reads_them():
    cells = hills(60, 40)
    expected = gdal_terrain.erode(cells, res=10)
    assert same_bits(gdal_terrain.erode(cells[None], res=10), expected[None])
    stack = np.stack([cells * 0, cells])
    assert same_bits(gdal_terrain.erode(stack, res=10, band=2), expected)
    with pytest.raises(gdal_terrain.InputError, match=r"2 bands.*band="):
        gdal_terrain.erode(stack, res=10)


@pytest.mark.parametrize(
    ("cells", "error", "cause"),
    [
        (np.zeros(5), gdal_terrain.InputError, "rows and columns"),
        (np.zeros((0, 5)), gdal_terrain.InputError, "rows and columns"),
        (np.zeros((5, 5), complex), gdal_terrain.InputError, "complex128"),
        (np.zeros((5, 5), object), gdal_terrain.InputError, "object"),
        ([[1, 2], [3, 4]], TypeError, "must be a path, a NumPy array or a DataArray, not list"),
    ],
)
def test_what_is_not_a_dem_is_refused(cells, error, cause):
    with pytest.raises(error, match=cause):
        gdal_terrain.erode(cells, res=10)


def test_whatever_numpy_can_convert_is_an_array():
    class Tensor:
        def __array__(self, dtype=None, copy=None):
            return hills(30, 20)

    assert same_bits(gdal_terrain.erode(Tensor(), res=10), gdal_terrain.erode(hills(30, 20), res=10))


def test_a_mask_of_another_shape_is_refused():
    with pytest.raises(gdal_terrain.InputError, match=r"<mask>.*not the size of the DEM"):
        gdal_terrain.erode(hills(60, 40), res=10, mask=np.ones((60, 40), bool))


def test_no_cell_size_is_warned_of_at_the_callers_line():
    with pytest.warns(gdal_terrain.TerrainWarning, match="1 m wide") as caught:
        assert gdal_terrain.info(hills(9, 9))["cell_width_m"] == 1
    assert caught[0].filename == __file__


def test_further_outputs_and_the_report(tmp_path):
    cells = hills(90, 70)
    maps = ("--flow-map", tmp_path / "flow.tif", "--erosion-map", tmp_path / "cut.tif")
    report = terrain("erode", *maps, write(tmp_path / "in.tif", cells), tmp_path / "out.tif")
    results = gdal_terrain.erode(cells, flow_map=True, erosion_map=tmp_path / "ours.tif", **PLACE)
    assert same_bits(results.output, read(tmp_path / "out.tif"))
    assert same_bits(results.flow_map, read(tmp_path / "flow.tif"))
    assert same_bits(read(results.erosion_map), read(tmp_path / "cut.tif"))
    assert "(option z_unit)" in results.report.pop("assumptions")[0]
    assert results.report == {key: value for key, value in report.items() if key != "assumptions"}
    with pytest.raises(AttributeError, match="deposition_map"):
        _ = results.deposition_map


def test_a_small_budget_gives_the_same_bits():
    cells = hills(900, 800)
    expected = gdal_terrain.erode(cells, res=10, strength=0.3)
    assert same_bits(gdal_terrain.erode(cells, res=10, strength=0.3, max_memory="4M", threads=3), expected)
