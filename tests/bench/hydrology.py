"""Filling, D8 accumulation and stream power against their peers, from array to array."""

import contextlib
import ctypes
import importlib
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import gdal_terrain
import numpy as np
from harness import best_times, peer_path, row
from osgeo import gdal

CELL, STEPS, STEP_YEARS = 90.0, 10, 1e4
UPLIFT, K, M, DIFFUSIVITY = 1e-3, 2e-5, 0.45, 0.01

Contenders = dict[str, Callable[[], object]]


def peer(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"skipped: {name} is not in TERRAIN_PEER_PACKAGES")
        return None


def srtm(side: int) -> Any:
    """A mosaic of the corpus's tiles, with their voids interpolated."""
    tiles, piece = [], min(side, 1024)
    for path in sorted(Path(os.environ["TERRAIN_TEST_DATA"], "corpus").glob("*.tif"))[8:]:
        dataset = gdal.Open(str(path))
        if min(dataset.RasterXSize, dataset.RasterYSize) >= piece and len(tiles) < (side // piece) ** 2:
            dataset = gdal.Translate("", dataset, format="MEM", srcWin=[0, 0, piece, piece])
            gdal.FillNodata(dataset.GetRasterBand(1), None, 200, 0)
            tiles.append(dataset.ReadAsArray().astype(np.float32))
    return np.block([tiles[i : i + side // piece] for i in range(0, len(tiles), side // piece)])


def grounds(side: int) -> Iterator[tuple[str, Any]]:
    if os.environ.get("TERRAIN_TEST_DATA"):
        yield "SRTM", srtm(side)
    yield "fbm", gdal_terrain.generate(method="fbm", size=side)
    yield "white noise", np.random.default_rng(0).random((side, side), np.float32)


def race(work: str, cells: float, ours: Callable[..., object], peers: Contenders, rounds: int) -> None:
    """Slow peers run once; the best of them then takes turns with us."""
    with contextlib.redirect_stdout(sys.stderr):
        first = dict(zip(peers, best_times(*peers.values(), rounds=1), strict=True))
    rival = [min(first, key=first.__getitem__)] if peers else []
    contenders = [partial(ours, threads=1), partial(ours, threads=2)]
    one, two, *again = best_times(*contenders, *(peers[name] for name in rival), rounds=rounds)
    one, two = map(min, (one, two), best_times(*contenders, rounds=3))
    for name, time in (first or {"": 0}).items():
        row(work, "Mcell/s", cells / 1e6, one, name, min(time, *again) if name in rival else time)
    row("  on two threads", "Mcell/s", cells / 1e6, two, "one thread", one)


def topotoolbox_grid(library: Any, dem: Any) -> Any:
    grid = library.GridObject()
    grid.z, grid.cellsize = dem, CELL
    return grid


def richdem_grid(library: Any, dem: Any) -> Any:
    grid = library.rdarray(dem.copy(), no_data=-32768)
    grid.geotransform = (0, CELL, 0, 0, 0, -CELL)
    return grid


def fill_peers(dem: Any) -> Contenders:
    peers: Contenders = {}
    if topotoolbox := peer("topotoolbox"):
        peers["libtopotoolbox"] = topotoolbox_grid(topotoolbox, dem).fillsinks
    if richdem := peer("richdem"):
        peers["RichDEM"] = lambda: richdem.FillDepressions(richdem_grid(richdem, dem), in_place=True)
    return peers


def flow_peers(dem: Any, drained: bool) -> Contenders:
    """From heights to area. On a drained DEM, peers that can skip their search for depressions do."""
    peers: Contenders = {}
    if topotoolbox := peer("topotoolbox"):
        peers["libtopotoolbox"] = lambda: topotoolbox.FlowObject(topotoolbox_grid(topotoolbox, dem)).flow_accumulation()
    if pyflwdir := peer("pyflwdir"):
        pyflwdir.from_dem(dem[:64, :64].copy()).upstream_area()  # compiles it
        peers["pyflwdir"] = lambda: pyflwdir.from_dem(dem).upstream_area()
    if richdem := peer("richdem"):

        def accumulate() -> None:
            grid = richdem_grid(richdem, dem)
            if not drained:
                richdem.FillDepressions(grid, epsilon=True, in_place=True)
            richdem.FlowAccumulation(grid, method="D8")

        peers["RichDEM"] = accumulate
    if fs := peer("fastscapelib"):
        lattice = fs.RasterGrid(list(dem.shape), [CELL, CELL], fs.NodeStatus.FIXED_VALUE)
        graph = fs.FlowGraph(lattice, [fs.SingleFlowRouter(), *([] if drained else [fs.MSTSinkResolver()])])
        heights = dem.astype(float)
        # The graph does not keep its grid alive.
        peers["fastscapelib"] = lambda: (lattice, graph.update_routes(heights), graph.accumulate(1.0))
    return peers


def fortran_steps(library: ctypes.CDLL, dem: Any, n: float) -> None:
    def call(name: str, *values: Any) -> None:
        arrays = [np.asarray(value, np.int32 if isinstance(value, int) else float) for value in values]
        getattr(library, f"fastscape_{name}_")(*(ctypes.c_void_p(array.ctypes.data) for array in arrays))

    call("init")
    call("set_nx_ny", *dem.shape[::-1])
    call("setup")
    call("set_xl_yl", *(CELL * (side - 1) for side in dem.shape[::-1]))
    call("set_dt", STEP_YEARS)
    call("init_h", dem)
    single_direction = -2.0
    rates = np.full(dem.shape, K), -1.0, M, n, np.full(dem.shape, DIFFUSIVITY), -1.0
    call("set_erosional_parameters", *rates, 0.0, 0.0, single_direction)
    call("set_u", np.pad(np.full(dem[1:-1, 1:-1].shape, UPLIFT), 1))
    call("set_bc", 1111)
    for _ in range(STEPS):
        call("execute_step")
    call("destroy")


def stream_power_peers(dem: Any, n: float) -> Contenders:
    peers: Contenders = {}
    if path := peer_path("TERRAIN_PEER_FASTSCAPE"):
        peers["Fastscape Fortran"] = partial(fortran_steps, ctypes.CDLL(str(path)), dem, n)
    if fs := peer("fastscapelib"):
        lattice = fs.RasterGrid(list(dem.shape), [CELL, CELL], fs.NodeStatus.FIXED_VALUE)
        graph = fs.FlowGraph(lattice, [fs.SingleFlowRouter(), fs.MSTSinkResolver()])
        rivers, creep = fs.SPLEroder(graph, K, M, n, 1e-3), fs.DiffusionADIEroder(lattice, DIFFUSIVITY)

        def evolve() -> None:
            heights = dem.astype(float).reshape(lattice.shape)
            for _ in range(STEPS):
                heights[1:-1, 1:-1] += UPLIFT * STEP_YEARS
                graph.update_routes(heights)
                heights -= rivers.erode(heights, graph.accumulate(1.0), STEP_YEARS)
                heights -= creep.erode(heights, STEP_YEARS)

        peers["fastscapelib"] = evolve
    if landlab := peer("landlab"):
        components, mesh = peer("landlab.components"), landlab.RasterModelGrid(dem.shape, CELL)
        surface = mesh.add_zeros("topographic__elevation", at="node")
        router = components.FlowAccumulator(mesh, flow_director="D8")
        eroder = components.FastscapeEroder(mesh, K_sp=K, m_sp=M, n_sp=n)

        def incise() -> None:
            """With neither lakes nor creep, which would cost it far more."""
            surface[:] = dem.ravel()
            for _ in range(STEPS):
                surface[mesh.core_nodes] += UPLIFT * STEP_YEARS
                router.run_one_step()
                eroder.run_one_step(STEP_YEARS)

        peers["Landlab"] = incise
    return peers


def fill(side: int) -> None:
    for name, dem in grounds(side):
        race(f"fill {side}^2, {name}", dem.size, partial(gdal_terrain.drain, dem, res=CELL), fill_peers(dem), 1)


def flow(side: int) -> None:
    for name, dem in grounds(side):
        race(f"D8 {side}^2, {name}", dem.size, partial(gdal_terrain.flow, dem, res=CELL), flow_peers(dem, False), 1)
        if name == "SRTM":
            sloping = gdal_terrain.drain(dem, res=CELL, min_slope=0.001)
            ours = partial(gdal_terrain.flow, sloping, res=CELL)
            race(f"D8 {side}^2, {name} drained", dem.size, ours, flow_peers(sloping, True), 1)


def stream_power(side: int) -> None:
    law = {"uplift_rate": UPLIFT, "erodibility": K, "area_exponent": M, "diffusivity": DIFFUSIVITY, "water": "erode"}
    for name, dem in grounds(side):
        for n in (1.0, 1.5) if name == "SRTM" else (1.0,):
            span = {"years": STEPS * STEP_YEARS, "steps": STEPS, "slope_exponent": n}
            ours = partial(gdal_terrain.erode, dem, res=CELL, method="stream-power", **law, **span)
            race(f"stream power step {side}^2, {name}, n = {n}", dem.size * STEPS, ours, stream_power_peers(dem, n), 1)


def run() -> None:
    if packages := peer_path("TERRAIN_PEER_PACKAGES"):
        sys.path.insert(0, str(packages))
    for work, sides in ((fill, (512, 4096)), (flow, (512, 4096)), (stream_power, (256, 1024))):
        for side in sides:
            work(side)
