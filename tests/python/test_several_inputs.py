"""Verbs with several DEMs take any mix of paths, arrays and DataArrays."""

import gdal_terrain
import numpy as np
import pytest
import rioxarray
from blending_cases import grid, split
from support import hills, read, same_bits, terrain


@pytest.fixture
def case(tmp_path):
    return split(hills(240, 200), 10, tmp_path)


@pytest.fixture
def merged(case, tmp_path):
    terrain("merge", case.coarse, case.fine, tmp_path / "merged.tif")
    return read(tmp_path / "merged.tif")


def test_paths_and_lists_of_them(case, merged, tmp_path):
    assert same_bits(gdal_terrain.merge(case.coarse, case.fine), merged)
    assert same_bits(read(gdal_terrain.merge(case.coarse, [case.fine], tmp_path / "o.tif")), merged)


def read_labelled(path):
    return rioxarray.open_rasterio(path, masked=True)


def test_dataarrays_come_back_on_the_new_grid(case, merged):
    results = gdal_terrain.merge(read_labelled(case.coarse), [read_labelled(case.fine)], provenance=True)
    assert same_bits(results.output.to_numpy(), merged)
    assert results.output.rio.transform().to_gdal() == grid(10)
    assert np.array_equal(results.provenance == 0, case.inside)
    assert results.report["offset_m"] == pytest.approx(16, rel=0.02)


def test_bare_arrays_take_a_transform_each(case, merged):
    arrays = read(case.coarse), read(case.fine)
    assert same_bits(gdal_terrain.merge(*arrays, transform=[grid(80), grid(10)]), merged)
    assert gdal_terrain.merge(
        *arrays, transform=[grid(80), grid(10)], extent=(500100, 4999000, 500600, 4999300)
    ).shape == (30, 50)
    with pytest.raises(gdal_terrain.TerrainError, match="not georeferenced"):
        gdal_terrain.merge(*arrays, res=80)


def test_bare_arrays_of_one_shape_share_their_cells(case):
    result = gdal_terrain.merge(case.truth + 16, read(case.fine), res=10)
    assert np.abs(result - case.truth).max() < 0.001


def test_a_small_array_is_pasted_at_metres_from_the_top_left():
    patch = np.zeros((21, 21), np.float32)
    patch[10, 10] = 5
    result = gdal_terrain.blend(np.zeros((100, 100), np.float32), patch, res=10, at=(705, -305))
    assert np.argwhere(result > 1).tolist() == [[30, 70]]
    masked = gdal_terrain.blend(np.zeros((21, 21), np.float32), patch, res=10, cutline=patch > 0)
    assert np.allclose(masked, patch, atol=1e-4)
