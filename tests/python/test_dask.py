"""Chunks give the bits of a whole run."""

import dask.array as da
import gdal_terrain
import numpy as np
import pytest
import rioxarray
from dask.callbacks import Callback
from distributed import Client, LocalCluster
from support import hills, read, same_bits, terrain, write

# The halo of these is far shorter than the rasters, so each chunk sees only part of one.
LIGHT = {"strength": 0.2, "lifetime": 6}


def test_two_workers_reproduce_the_command(tmp_path):
    string = "TERRAIN:method=fbm,seed=3,size=2300x1900,crs=EPSG:4326,north=61"
    terrain("erode", "--strength", 0.2, "--flow-map", tmp_path / "flow.tif", string, tmp_path / "out.tif")
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            local_directory=tmp_path,
        ) as cluster,
        Client(cluster) as client,
    ):
        results = gdal_terrain.erode(gdal_terrain.open(string, chunks=(700, 811)), strength=0.2, flow_map=True)
        heights, flow = client.persist([results.output, results.flow_map])
        assert same_bits(heights.to_numpy(), read(tmp_path / "out.tif"))
        assert same_bits(flow.to_numpy(), read(tmp_path / "flow.tif"))
        holders = {worker for workers in client.who_has(heights).values() for worker in workers}
        assert len(holders) == 2


@pytest.mark.parametrize("chunks", [(97, 131), (20, 500), ((1, 0, 299, 100), (250, 250))])
def test_any_chunks_with_holes_and_a_mask(chunks):
    cells = hills(500, 400)
    holed, mask = np.ma.array(cells, mask=cells > 220), cells < 90
    expected = gdal_terrain.erode(holed, mask=mask, res=10, **LIGHT).filled(np.nan)
    for lazy_mask in (mask, da.from_array(mask, 77)):
        result = gdal_terrain.erode(da.from_array(holed, chunks), mask=lazy_mask, res=10, **LIGHT)
        assert isinstance(result, da.Array) and same_bits(result.compute(), expected)


@pytest.mark.parametrize(
    "how",
    [
        {"transform": (500000, 10, 0, 5000000, 0, 10), "nodata": 150},
        {"crs": "EPSG:2927", "transform": (1e6, 30, 0, 5e5, 0, -30)},
        {"crs": "EPSG:3413", "transform": (0, 10, 0, -4e6, 0, -10)},
        {"crs": None, "transform": (10, 0.002, 0, 61, 0, -0.002)},
        {"crs": None, "transform": (0, 0.5, 0, 0, 0, -0.5)},
    ],
    ids=["south-up", "feet", "polar", "guessed degrees", "guessed metres"],
)
def test_any_grid(tmp_path, how):
    path = write(tmp_path / "in.tif", hills(400, 300).astype(np.int16), **how)
    terrain("erode", "--strength", 0.2, "--lifetime", 6, path, tmp_path / "out.tif")
    result = gdal_terrain.erode(rioxarray.open_rasterio(path, chunks={"y": 97, "x": 131}), **LIGHT)
    assert result.chunks[1][0] == 97
    assert same_bits(result.where(result != how.get("nodata")).to_numpy()[0], read(tmp_path / "out.tif"))


def test_runs_chain_and_differ_by_seed():
    def chain(source, seed):
        return gdal_terrain.erode(gdal_terrain.erode(source, **LIGHT), seed=seed, **LIGHT)

    lazy, whole = (gdal_terrain.open(method="fbm", size=300, chunks=chunks) for chunks in (128, None))
    difference = (chain(lazy, 1) - chain(lazy, 2)).to_numpy()
    assert difference.any() and same_bits(difference, (chain(whole, 1) - chain(whole, 2)).to_numpy())


def test_only_the_chunks_in_reach_are_made():
    world = gdal_terrain.open(method="fbm", size=20000, chunks=500)
    tasks = []
    with Callback(pretask=lambda key, *_: tasks.append(key)):
        eroded = gdal_terrain.erode(world, scale=500, quantum=2**-14, report=True, **LIGHT)
        assert not tasks and "scale=500" in eroded.report["recipe"]
        part = eroded.output[9100:9200, 9100:9200].to_numpy()
    assert len(tasks) < 30 and not np.array_equal(part, world[9100:9200, 9100:9200])


def test_generate_like_a_lazy_array_is_lazy():
    world = gdal_terrain.open(method="fbm", size=300, crs="EPSG:4326", north=50, chunks=128)
    for grid in (world, world[::-1]):
        made = gdal_terrain.generate(method="fbm", like=grid)
        assert made.chunks == grid.chunks and np.allclose(made, grid, atol=0.01)
        assert same_bits(made.to_numpy(), gdal_terrain.generate(method="fbm", like=grid.compute()).to_numpy())


def test_a_lazy_mask_beside_a_file_is_loaded(tmp_path):
    cells = hills()
    path = write(tmp_path / "in.tif", cells)
    result = gdal_terrain.erode(path, mask=da.from_array(cells > 150, 64))
    assert isinstance(result, np.ndarray) and same_bits(result, gdal_terrain.erode(path, mask=cells > 150))


def test_a_report_or_a_file_loads_the_array(tmp_path):
    cells = hills()
    assert gdal_terrain.info(da.from_array(cells, 64), res=10) == gdal_terrain.info(cells, res=10)
    path = gdal_terrain.erode(da.from_array(cells, 64), tmp_path / "out.tif", res=10)
    assert same_bits(read(path), gdal_terrain.erode(cells, res=10))
