"""Synthesis and erosion of elevation grids, in true metres.

Each verb of the gdal_terrain command is a function here. It takes paths, NumPy arrays or xarray DataArrays, and
returns the same kind.

>>> import gdal_terrain
>>> hills = gdal_terrain.generate(method="fbm", seed=42, size=(300, 200))
>>> gdal_terrain.erode(hills, res=30).shape
(200, 300)
"""

from ._call import Results as Results
from ._errors import CancelledError as CancelledError
from ._errors import InputError as InputError
from ._errors import OutOfMemoryError as OutOfMemoryError
from ._errors import OutputExistsError as OutputExistsError
from ._errors import RequestError as RequestError
from ._errors import TerrainError as TerrainError
from ._errors import TerrainWarning as TerrainWarning
from ._errors import UnknownOptionError as UnknownOptionError
from ._errors import WriteError as WriteError
from ._open import open as open
from ._table import VERSION as _VERSION
from ._verbs import *  # noqa: F403

__version__: str = _VERSION
