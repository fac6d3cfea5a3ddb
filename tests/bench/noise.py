"""fBm through GDALRasterIO, against FastNoise2."""

import ctypes
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from harness import best_times, peer_path, row
from osgeo import gdal

SIDE = 4096


class FastNoise2:
    """The peer's C API, on the best instruction set that it has for this machine."""

    def __init__(self, path: Path) -> None:
        self.api = ctypes.CDLL(str(path))
        self.api.fnNewFromMetadata.restype = ctypes.c_void_p
        for name in ("Name", "VariableName"):
            getattr(self.api, f"fnGetMetadata{name}").restype = ctypes.c_char_p

    def node(self, kind: str, **variables: float) -> ctypes.c_void_p:
        kinds = [self.api.fnGetMetadataName(i).decode() for i in range(self.api.fnGetMetadataCount())]
        index = kinds.index(kind)
        node = ctypes.c_void_p(self.api.fnNewFromMetadata(index, ctypes.c_uint(0xFFFFFFFF)))
        count = self.api.fnGetMetadataVariableCount(index)
        names = [self.api.fnGetMetadataVariableName(index, i).decode().replace(" ", "") for i in range(count)]
        for name, value in variables.items():
            if isinstance(value, int):
                assert self.api.fnSetVariableIntEnum(node, names.index(name), value)
            else:
                assert self.api.fnSetVariableFloat(node, names.index(name), ctypes.c_float(value))
        return node

    def fbm(self, noise: str, wavelength: float, lacunarity: float, out: np.ndarray) -> Callable[[], object]:
        fractal = self.node("FractalFBm", Octaves=8, Lacunarity=float(lacunarity))
        source = self.node(noise.capitalize(), FeatureScale=float(wavelength))
        assert self.api.fnSetNodeLookup(fractal, 0, source)
        zero, one = ctypes.c_float(0), ctypes.c_float(1)
        cells = out.ctypes.data_as(ctypes.c_void_p)
        height, width = out.shape
        return partial(self.api.fnGenUniformGrid2D, fractal, cells, zero, zero, width, height, one, one, 1, None)


def reader(keys: str, out: np.ndarray, threads: int = 1) -> Callable[[], object]:
    dataset = gdal.Open(f"TERRAIN:size={out.shape[1]}x{out.shape[0]},{keys}")

    def read() -> None:
        gdal.SetConfigOption("GDAL_NUM_THREADS", str(threads))
        dataset.GetRasterBand(1).ReadAsArray(buf_obj=out)

    return read


def first_look(keys: str) -> None:
    dataset = gdal.Open(f"TERRAIN:{keys}")
    band = dataset.GetRasterBand(1)
    band.GetStatistics(True, True)
    band.ReadAsArray(buf_xsize=1024, buf_ysize=1024)


def run() -> None:
    path = peer_path("TERRAIN_PEER_FASTNOISE2")
    peer = FastNoise2(path) if path else None
    cases = [(SIDE, 1024, 2), (SIDE, 8000 / 30, 2), (SIDE, 333, 1.87), (256, 1024, 2)]
    for noise in ("perlin", "simplex"):
        for side, cells, lacunarity in cases:
            out = np.zeros((side, side), np.float32)
            keys = f"method=fbm,noise={noise},wavelength={cells * 30},lacunarity={lacunarity}"
            contenders = [reader(keys, out)] + ([peer.fbm(noise, cells, lacunarity, out)] if peer else [])
            ours, *theirs = best_times(*contenders, rounds=15)
            work = f"{noise} {side}^2, wavelength {cells:.0f}, lacunarity {lacunarity}"
            row(work, "Mpx/s", out.size / 1e6, ours, "FastNoise2", *theirs)
    out = np.zeros((SIDE, SIDE), np.float32)
    for keys in ("noise=perlin", "noise=simplex", "warp=1500", "form=ridged", "crs=EPSG:4326,north=60"):
        two, one = best_times(*(reader(f"method=fbm,{keys}", out, threads) for threads in (2, 1)), rounds=30)
        row(f"{keys}, two threads", "Mpx/s", out.size / 1e6, two, "one thread", one)
    huge, small = best_times(*(partial(first_look, f"method=fbm,size={side}") for side in (1_000_000, SIDE)), rounds=7)
    row("open, statistics, 1024^2 view at 1,000,000^2", "1/s", 1, huge, f"at {SIDE}^2", small)
