# A GDAL plugin suits one minor version of GDAL. These are what conda-forge's QGIS 3.44.7 was built with.
libgdal_core: ["3.12.2"]
proj: ["9.7"]
python: ["3.12"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
c_compiler_version: ["14"]
cxx_compiler_version: ["14"]
