"""The classic generators, against textbook implementations and theory."""

import numpy as np
import pytest
import textbook
from osgeo import gdal
from support import read, refusal, same_bits, terrain

RANDOM = ["diamond-square", "midpoint", "spectral", "spectral,form=periodic", "accretion", "mix"]
CORNERS = "corner-nw=900,corner-ne=400,corner-sw=-50,corner-se=120"


def made(keys):
    return read(f"TERRAIN:method={keys}").astype(float)


def standardised(heights):
    return (heights - heights.mean()) / heights.std()


def test_diamond_square_is_the_textbooks():
    """The array is three squares wider on each side, so that its edges cannot be felt."""
    roots = np.tile([[120, -50], [400, 900]], (4, 4))
    expected = textbook.diamond_square(5, roots, -3, 4, 200, 0.6)[48:65, 48:65]
    heights = made(f"diamond-square,seed=5,size=17,extent=480,displacement=200,roughness=0.6,{CORNERS}")
    np.testing.assert_allclose(heights, expected, atol=1e-3)


@pytest.mark.parametrize("roughness", [0.45, 1])
@pytest.mark.parametrize("place", ["extent=640x1280", "anchor=raster,crs=EPSG:32632,west=500003,north=5e6"])
def test_midpoint_is_the_textbooks(place, roughness):
    heights = made(f"midpoint,seed=9,size=65,res=10x20,displacement=150,roughness={roughness},{CORNERS},{place}")
    np.testing.assert_allclose(heights, textbook.midpoint(9, [[900, 400], [-50, 120]], 6, 150, roughness), atol=1e-3)


@pytest.mark.parametrize("method", ["diamond-square", "midpoint"])
def test_corners_hold_at_any_size_and_iterations_only_add_detail(method):
    heights = made(f"{method},anchor=raster,size=301x77,{CORNERS}")
    assert heights[::76, ::300].tolist() == [[900, 400], [-50, 120]]
    assert same_bits(made(f"{method},size=257,iterations=3")[::16, ::16], made(f"{method},size=257")[::16, ::16])


@pytest.mark.parametrize("primitive", textbook.PROFILES)
def test_accretion_is_the_textbooks(primitive):
    keys = "min-radius=200,max-radius=500,height=80,cover=1,craters=0.3,min-children=1,max-children=3,shrink=2,depth=2"
    heights = made(f"accretion,seed=4,size=70x50,res=20,west=-600,north=400,primitive={primitive},{keys}")
    x, y = np.meshgrid(-590 + 20.0 * np.arange(70), 390 - 20.0 * np.arange(50))
    expected = textbook.accretion(4, x, y, primitive, (200, 500), 80, 1, 0.3, (1, 3), 2, 2)
    assert expected.min() < -10 < 10 < expected.max()
    np.testing.assert_allclose(heights, expected, atol=0.02)


@pytest.mark.parametrize("size", [(128, 64), (101, 67), (90, 33), (3, 2), (257, 1)])
@pytest.mark.parametrize("noise", ["white", "perlin"])
def test_the_periodic_form_is_noise_through_numpys_transform(noise, size):
    heights = made(f"spectral,form=periodic,noise={noise},seed=2,exponent=1.6,wavelength=600,size={size[0]}x{size[1]}")
    lattices = [[np.clip(int(n * 30 / (600 / 4**octave) + 0.5), 1, n) for n in size] for octave in range(3)]
    source = textbook.white_tile(2, *size) if noise == "white" else textbook.perlin_tile(2, *size, lattices)
    expected = standardised(textbook.fourier_filtered(source, (30, 30), 1.6, 0.375 / 600))
    np.testing.assert_allclose(heights, 750 + expected * 1500 / 7, atol=0.02)


@pytest.mark.parametrize("noise", ["white", "perlin"])
def test_the_periodic_form_tiles_without_a_seam(noise):
    tile = made(f"spectral,form=periodic,noise={noise},exponent=1.5,size=211x150")
    many = made(f"spectral,form=periodic,noise={noise},exponent=1.5,period=211x150,size=633x300,west=-6330")
    assert same_bits(many, np.tile(tile, (2, 3)))
    for heights in (many, many.T):
        bends = np.diff(heights, 2, axis=0).std(axis=1)
        assert bends.max() < 2 * np.median(bends)


def test_the_unbounded_form_is_its_sum_of_bands_on_whole_arrays():
    expected = textbook.banded(3, 1.8, 3, -16, 40)[128:192, 128:192]
    heights = made("spectral,seed=3,exponent=1.8,wavelength=240,size=64")
    np.testing.assert_allclose(standardised(heights), standardised(expected), atol=1e-4)


@pytest.mark.parametrize("form", ["unbounded", "periodic"])
@pytest.mark.parametrize("exponent", [0.5, 1.2, 1.5, 2, 2.5, 3])
def test_the_spectral_slope_is_the_one_asked_for(form, exponent):
    heights = made(f"spectral,form={form},exponent={exponent},size=1024,base-height=-750")
    assert textbook.spectral_slope(heights) == pytest.approx(2 * exponent, abs=0.1)


@pytest.mark.parametrize("method", ["diamond-square", "midpoint"])
@pytest.mark.parametrize("roughness", [0.5, 0.6, 0.7, 0.85])
def test_roughness_sets_the_slope_as_theory_says(method, roughness):
    """The Hurst exponent is -log2(roughness), and the slope is 2H + 2 for waves that are many cells long."""
    slope = textbook.spectral_slope(made(f"{method},roughness={roughness},size=2048,extent=30720"), 128, 16)
    assert slope == pytest.approx(2 - 2 * np.log2(roughness), abs=0.1)


@pytest.mark.parametrize("keys", ["diamond-square", "diamond-square,roughness=0.8", "midpoint", "spectral"])
def test_relief_sets_the_mean_and_the_spread(keys):
    heights = made(f"{keys},relief=700,size=4096")
    assert (heights.mean(), heights.std()) == pytest.approx((350, 100), abs=10)


@pytest.mark.parametrize("size", [2048, 1777])
@pytest.mark.parametrize(
    "keys",
    [
        *RANDOM,
        "accretion,shrink=1.6,max-children=3,depth=7,max-radius=1500",
        "shape,shape=ridges,aspect=30",
        "spectral,sea-level=800",
        "spectral,max-slope=15,sensor-noise=3",
    ],
)
def test_overviews_line_up_and_have_no_bias(keys, size):
    dataset = gdal.Open(f"TERRAIN:method={keys},size={size}")
    band = dataset.GetRasterBand(1)
    full = gdal.GetDriverByName("MEM").CreateCopy("", dataset)
    for level in range(band.GetOverviewCount()):
        overview = band.GetOverview(level).ReadAsArray().astype(float)
        side = len(overview)
        means = full.ReadAsArray(buf_xsize=side, buf_ysize=side, resample_alg=gdal.GRIORA_Average).astype(float)
        errors = {
            (dy, dx): (np.roll(overview, (dy, dx), (0, 1)) - means)[2:-2, 2:-2]
            for dy in (-1, 0, 1)
            for dx in (-1, 0, 1)
        }
        error = errors.pop((0, 0))
        assert abs(error.mean()) < 0.005 * means.std()
        assert error.std() < 0.7 * min(moved.std() for moved in errors.values())


@pytest.mark.parametrize("keys", [*RANDOM, "shape", "accretion,craters=0.2,primitive=gaussian"])
def test_cells_wider_than_any_hill_keep_the_mean(keys):
    keys += ",period=512" * ("periodic" in keys)
    dataset = gdal.Open(f"TERRAIN:method={keys},size=2000000")
    band = dataset.GetRasterBand(1)
    points = made(f"{keys},size=1000,res=310")
    assert band.GetOverview(band.GetOverviewCount() - 1).ReadAsArray().mean() == pytest.approx(
        points.mean(), abs=0.1 * points.std()
    )
    assert band.GetStatistics(True, True)[2:] == pytest.approx([points.mean(), points.std()], abs=0.2 * points.std())


@pytest.mark.parametrize("method", ["diamond-square", "midpoint", "spectral", "accretion"])
@pytest.mark.parametrize("north", [35, 70])
def test_hills_keep_their_shape_and_size_at_any_latitude(method, north):
    def steepness(heights):
        return [(heights[6:] - heights[:-6]).std(), (heights[:, 6:] - heights[:, :-6]).std()]

    res = f"{120 / 111_400 / np.cos(np.radians(north - 0.5))}x{120 / 111_200}"
    curved = made(f"{method},size=900,crs=EPSG:4326,west=100,north={north},res={res}")
    assert steepness(curved) == pytest.approx(steepness(made(f"{method},size=900,res=120")), rel=0.12)


def test_mix_is_the_weighted_average_or_sum_of_its_parts():
    grid = "seed=6,size=90x70"
    squares, waves = made(f"diamond-square,{grid}"), made(f"spectral,{grid}")
    np.testing.assert_allclose(made(f"mix,{grid}"), (squares + waves) / 2, atol=1e-3)
    np.testing.assert_allclose(made(f"mix,{grid},first-weight=3"), (3 * squares + waves) / 4, atol=1e-3)
    parts = "first=mix[first=rivers[preset=hills];combine=sum],second=fbm[seed=1,form=ridged],second-weight=-0.5"
    expected = made(f"rivers,preset=hills,{grid}") + waves - made("fbm,seed=1,form=ridged,size=90x70") / 2
    np.testing.assert_allclose(made(f"mix,{grid},combine=sum,{parts}"), expected, atol=1e-3)


def test_a_mix_survives_its_own_recipe_a_vrt_and_the_command(tmp_path):
    first, second = "midpoint[roughness=0.6,extent=900x600]", "spectral[form=periodic, noise=perlin]"
    name = f"TERRAIN:method=mix,first={first},second={second},size=40x30"
    recipe = gdal.Open(name).GetMetadataItem("TERRAIN_RECIPE")
    assert '"' not in recipe
    gdal.Translate(str(tmp_path / "mix.vrt"), name)
    terrain("generate", "--method", "mix", "--first", first, "--second", second, "--size", "40x30", tmp_path / "a.tif")
    for other in (recipe, tmp_path / "mix.vrt", f"vrt://{name}?bands=1", tmp_path / "a.tif"):
        assert same_bits(read(other), read(name))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("mix --first fmb", "in first: unknown method 'fmb'; did you mean 'fbm'"),
        ("mix --second fbm[octavs=2]", "in second: unknown key 'octavs'"),
        ("mix --first fbm[size=2]", "size belongs to the whole mix"),
        ("mix --first fbm,voids=1", "not of the form"),
        ("mix --first fbm[]x", "not of the form"),
        ("mix --first mix[first=mix[first=mix[seed=1]]]", "brackets 2 deep"),
        ("mix --first-weight -1", "add up to more than 0"),
        ("spectral --noise perlin", "needs form=periodic"),
        ("spectral --form periodic --size 20000x10", "smaller period"),
        ("accretion --min-children 9", "more than max-children"),
        ("accretion --min-radius 5000", "more than max-radius"),
        ("accretion --max-children 64 --depth 16", "lower depth"),
        ("fbm --max-slope 5 --res 0.1", "past the limit of 2048 cells"),
        ("shape --shape plane --max-slope 5", "climbs for ever"),
    ],
)
def test_what_cannot_be_made_is_refused_by_name(tmp_path, options, message):
    assert message in refusal("generate", "--method", *options.split(), tmp_path / "out.tif")
    assert not list(tmp_path.iterdir())


def derived(kind, keys):
    name = f"TERRAIN:method=shape,anchor=raster,size=201,res=5,crs=EPSG:32632,west=500000,north=5e6,{keys}"
    return gdal.DEMProcessing("", name, kind, format="MEM").ReadAsArray()[1:-1, 1:-1]


def test_gdaldem_finds_each_shapes_slope():
    np.testing.assert_allclose(derived("slope", "shape=plane,slope=23,aspect=118"), 23, atol=0.01)
    np.testing.assert_allclose(derived("aspect", "shape=plane,slope=23,aspect=118"), 118, atol=0.01)
    np.testing.assert_allclose(derived("slope", "shape=cone,slope=23")[:80], 23, atol=0.03)
    np.testing.assert_allclose(derived("slope", "shape=valley,slope=23,fall=0")[:, :99], 23, atol=0.01)
    np.testing.assert_allclose(derived("slope", "shape=valley,fall=3")[:, 99], 3, atol=0.01)
    for shape in ("hill", "ridges"):
        assert derived("slope", f"shape={shape},slope=23").max() == pytest.approx(23, abs=0.03)


def test_shapes_are_their_formulas():
    x, y = np.meshgrid(*[np.arange(-495.0, 500, 10)] * 2)
    r = np.hypot(x, y)
    formulas = {
        "cone": 500 - r,
        "plane": -y,
        "hill": 125 * np.exp(0.5 - r * r / (2 * 125**2)),
        "valley": abs(x) - y * np.tan(np.radians(1)),
        "ridges": 500 / np.pi * (1 + np.cos(2 * np.pi * x / 1000)),
    }
    for shape, expected in formulas.items():
        for place in ("anchor=raster,west=777", "wavelength=1000"):
            np.testing.assert_allclose(
                made(f"shape,shape={shape},slope=45,size=100,res=10,{place}"), expected, atol=1e-3
            )


def test_the_valley_drains_wholly_through_its_mouth(tmp_path):
    terrain("flow", "TERRAIN:method=shape,shape=valley,anchor=raster,size=41x60,res=10,crs=none", tmp_path / "area.tif")
    assert read(tmp_path / "area.tif")[-1, 20] == 41 * 60 * 100
