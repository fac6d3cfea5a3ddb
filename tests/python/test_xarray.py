"""DataArrays, as rioxarray reads and writes them, and gdal_terrain.open."""

import pickle

import gdal_terrain
import numpy as np
import pytest
import rioxarray
import xarray as xr
from osgeo import gdal
from support import UTM, data_folder, hills, read, same_bits, terrain, write

STRING = "TERRAIN:method=fbm,seed=7,size=300x200,crs=EPSG:32632,west=500000,north=5000000,res=10"


@pytest.fixture
def dem(tmp_path):
    cells = hills(90, 70).astype(np.int16)
    cells[20:30, 40:55] = -32768
    terrain("erode", write(tmp_path / "in.tif", cells, nodata=-32768), tmp_path / "out.tif")
    return tmp_path / "in.tif"


@pytest.mark.parametrize("masked", [False, True])
def test_the_result_saves_as_the_commands_file(dem, tmp_path, masked):
    source = rioxarray.open_rasterio(dem, masked=masked)
    result = gdal_terrain.erode(source)
    assert result.dims == source.dims and result.coords.to_dataset().identical(source.coords.to_dataset())
    result.rio.to_raster(tmp_path / "ours.tif")
    assert same_bits(read(tmp_path / "ours.tif"), read(tmp_path / "out.tif"))
    ours, theirs = gdal.Open(str(tmp_path / "ours.tif")), gdal.Open(str(tmp_path / "out.tif"))
    assert ours.GetGeoTransform() == UTM["transform"] and ours.GetSpatialRef().IsSame(theirs.GetSpatialRef())
    assert ours.GetMetadataItem("TERRAIN_RECIPE") == theirs.GetMetadataItem("TERRAIN_RECIPE")


@pytest.mark.parametrize(
    "name",
    [
        "oso-landslide-6ft.tif",
        "everest-srtm-voids.tif",
        "grand-canyon-mercator.tif",
        "clipped-mountains-10m.asc",
        "minnesota-lidar-1m.tif",
        "drumlins-2m.tif",
        "pacific-bathymetry.nc",
    ],
)
def test_real_dems_give_the_commands_bits(tmp_path, name):
    path = data_folder() / "dems" / name
    terrain("erode", "--strength", 0.1, path, tmp_path / "out.tif")
    result = gdal_terrain.erode(rioxarray.open_rasterio(path), strength=0.1)
    dataset = gdal.Open(str(tmp_path / "out.tif"))
    assert same_bits(result.to_numpy()[0], dataset.ReadAsArray())


def test_the_order_of_axes_does_not_matter(dem):
    source = rioxarray.open_rasterio(dem, masked=True).squeeze()
    expected = gdal_terrain.erode(source, mask=source > 150)
    for turn in (lambda one: one.sortby("y"), lambda one: one.transpose(), lambda one: one.rename(x="lon", y="lat").T):
        turned = turn(source)
        xr.testing.assert_identical(gdal_terrain.erode(turned, mask=turned.to_numpy() > 150), turn(expected))


def test_a_thinned_part_has_its_own_cell_size_and_place(dem, tmp_path):
    part = rioxarray.open_rasterio(dem)[0, 10::2, 6::3]
    written = gdal.Open(str(gdal_terrain.erode(part, tmp_path / "part.tif")))
    assert written.GetGeoTransform() == (500050, 30, 0, 4999905, 0, -20)


def test_a_crs_that_is_given_replaces_the_arrays(dem):
    assert gdal_terrain.erode(rioxarray.open_rasterio(dem), crs=32633).rio.crs.to_epsg() == 32633


def test_uneven_coordinates_are_refused(dem):
    with pytest.raises(gdal_terrain.InputError, match="not on an even grid along 'x'"):
        gdal_terrain.erode(rioxarray.open_rasterio(dem).isel(x=[0, 1, 2, 5]))


@pytest.mark.parametrize("key", ["mask", "hardness"])
def test_an_input_on_another_grid_is_resampled_as_a_file_is(dem, tmp_path, key):
    path = write(tmp_path / "other.tif", np.eye(9, dtype="u1"), transform=(500100, 50, 0, 4999900, 0, -50))
    expected = gdal_terrain.erode(dem, **{key: path})
    assert not same_bits(expected, read(tmp_path / "out.tif"))
    other = rioxarray.open_rasterio(path, chunks=4)
    assert same_bits(gdal_terrain.erode(dem, **{key: other}), expected)
    lazy = gdal_terrain.erode(rioxarray.open_rasterio(dem, masked=True, chunks=32), **{key: other})
    assert lazy.chunks and same_bits(lazy.to_numpy()[0], expected)


def test_generate_like_a_data_array(dem):
    source = rioxarray.open_rasterio(dem)
    made = gdal_terrain.generate(method="fbm", like=source)
    assert made.rio.transform() == source.rio.transform() and made.rio.crs == source.rio.crs
    assert same_bits(made.to_numpy()[0], read(f"TERRAIN:method=fbm,like={dem}"))


def test_open_is_georeferenced_and_has_the_drivers_cells():
    opened = gdal_terrain.open(STRING)
    assert opened.rio.crs.to_epsg() == 32632 and opened.rio.transform().to_gdal() == UTM["transform"]
    assert opened.attrs["TERRAIN_RECIPE"] == gdal.Open(STRING).GetMetadataItem("TERRAIN_RECIPE")
    whole = read(STRING)
    for key in (np.s_[:, :], np.s_[5, 7], np.s_[9], np.s_[::7, 250:3:-11], np.s_[::-1, ::40], np.s_[[3, 1], 9:9]):
        assert same_bits(opened[key].to_numpy(), whole[key])
    assert same_bits(pickle.loads(pickle.dumps(opened)).to_numpy(), whole)
    assert opened.sel(x=500015, y=4999975) == whole[2, 1]


def test_open_makes_only_the_cells_that_are_read():
    string = "TERRAIN:method=fbm,size=1000000x1000000"
    world = gdal_terrain.open(string)
    assert "1000000" in repr(world)
    assert same_bits(world[700000:700040, 90:150].to_numpy(), read(string, 90, 700000, 60, 40))
    assert world[::50000, ::50000].to_numpy()[3, 5] == read(string, 250000, 150000, 1, 1)[0, 0]


def test_open_takes_files_and_keywords(dem, tmp_path):
    (tmp_path / "a.terrain").write_text("TERRAIN:\nmethod=fbm\nseed=1\nlike=in.tif\n")
    opened = gdal_terrain.open(tmp_path / "a.terrain", seed=2)
    assert same_bits(opened.to_numpy(), read(f"TERRAIN:method=fbm,seed=2,like={dem}"))
    with pytest.raises(gdal_terrain.RequestError, match="did you mean 'seed'"):
        gdal_terrain.open("TERRAIN:sead=1")
    with pytest.raises(gdal_terrain.InputError, match="cells a side"):
        gdal_terrain.open(size=2**31 - 1)
