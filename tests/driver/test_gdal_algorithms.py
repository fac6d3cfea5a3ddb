"""`gdal driver terrain VERB`, which GDAL has from 3.11. Run these with ./dev --conda test."""

import json

import numpy as np
import pytest
from osgeo import gdal
from support import hills, read, run, same_bits, terrain, write

pytestmark = pytest.mark.skipif(int(gdal.VersionInfo()) < 3110000, reason="the gdal command needs GDAL 3.11")

GDAL = ("gdal", "driver", "terrain")


@pytest.fixture
def dem(tmp_path):
    return write(tmp_path / "dem.tif", hills())


def test_every_key_of_the_table_is_an_argument():
    for operation in json.loads(run("gdal_terrain", "--json-usage").stdout)["operations"]:
        usage = json.loads(run(*GDAL, operation["verb"], "--json-usage").stdout)
        arguments = {argument["name"]: argument for argument in usage["input_arguments"]}
        for row in operation["parameters"]:
            assert row["help"] in arguments[row["name"]]["description"]
        if "method" in operation:
            assert operation["method"] in arguments["method"]["choices"]


def test_erode_gives_the_commands_bits(dem, tmp_path):
    options = ["--method", "droplet", "--seed", 2**64 - 1, "--strength", "0.123456789", "--scale", "auto"]
    terrain("erode", *options, dem, tmp_path / "command.tif")
    run(*GDAL, "erode", *options, "--flow-map", tmp_path / "flow.tif", dem, tmp_path / "gdal.tif")
    assert same_bits(read(tmp_path / "gdal.tif"), read(tmp_path / "command.tif"))
    assert not same_bits(read(tmp_path / "gdal.tif"), read(dem))
    assert read(tmp_path / "flow.tif").max() > 0


def test_generate_takes_gdals_names_for_options(tmp_path):
    options = ["-f", "COG", "--creation-option", "COMPRESS=LZW", "--co", "BLOCKSIZE=128", "-o", tmp_path / "out.tif"]
    run(*GDAL, "generate", "--method", "fbm", "--size", "300x200", "--west", "-900", *options)
    dataset = gdal.Open(str(tmp_path / "out.tif"))
    assert {"LAYOUT": "COG", "COMPRESSION": "LZW"}.items() <= dataset.GetMetadata("IMAGE_STRUCTURE").items()
    assert dataset.GetRasterBand(1).GetBlockSize() == [128, 128]
    assert same_bits(read(tmp_path / "out.tif"), read("TERRAIN:method=fbm,size=300x200,west=-900"))


def test_info_prints_its_report(dem):
    assert json.loads(run(*GDAL, "info", "--band", "1", dem).stdout)["highest_m"] == read(dem).max()


def test_a_failed_run_names_the_cause_and_keeps_the_old_file(dem, tmp_path):
    output = write(tmp_path / "out.tif", np.ones((2, 2), np.float32))
    for options, cause in (([], "exists"), (["--overwrite", "--seed", "x"], "seed must be a whole number")):
        result = run(*GDAL, "erode", *options, dem, output, check=False)
        assert result.returncode != 0 and cause in result.stderr
        assert read(output).shape == (2, 2)
    run(*GDAL, "erode", "--overwrite", dem, output)
    assert read(output).shape == (150, 200)


def test_python_gets_the_report_and_can_cancel(dem, tmp_path):
    def erode(output, progress):
        algorithm = gdal.Algorithm(*GDAL[1:], "erode")
        for key, value in {"method": "droplet", "input": str(dem), "output": str(output), "strength": 0.5}.items():
            algorithm[key] = value
        algorithm.Run(progress)
        return json.loads(algorithm.GetArg("report").Get())

    assert "strength=0.5," in erode(tmp_path / "done.tif", lambda *_: True)["recipe"]
    with pytest.raises(RuntimeError, match="cancel"):
        erode(tmp_path / "cancelled.tif", lambda *_: False)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["dem.tif", "done.tif"]
