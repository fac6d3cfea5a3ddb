"""mypy checks this in ./dev lint. Each ignore marks a call that must be refused, since an unused one is an error."""

from pathlib import Path
from typing import Any, assert_type

import gdal_terrain
from gdal_terrain import Results
from numpy.ma import MaskedArray
from numpy.typing import NDArray


class DataArray:
    coords: dict[str, int]


def results_follow_inputs(cells: NDArray[Any], masked: MaskedArray[Any, Any], labelled: DataArray) -> None:
    assert_type(gdal_terrain.generate(method="fbm", seed=1, size=(64, 32)), NDArray[Any])
    assert_type(gdal_terrain.generate(like=labelled), DataArray)
    assert_type(gdal_terrain.generate("out.tif", co={"COMPRESS": "ZSTD"}), Path)
    assert_type(gdal_terrain.erode("in.tif", Path("out.tif"), flow_map="flow.tif"), Path)
    assert_type(gdal_terrain.erode("in.tif", scale="auto"), NDArray[Any])
    assert_type(gdal_terrain.erode(labelled, mask=cells), DataArray)
    assert_type(gdal_terrain.erode(labelled, flow_map=True).flow_map, DataArray)
    assert_type(gdal_terrain.erode(labelled, report=True), Results[DataArray])
    assert_type(gdal_terrain.info(masked, res=30), dict[str, Any])


def mistakes_are_caught() -> None:
    gdal_terrain.generate(method="fmb")  # type: ignore[call-overload]
    gdal_terrain.generate(sead=1)  # type: ignore[call-overload]
    gdal_terrain.erode("in.tif", strength="much")  # type: ignore[call-overload]
