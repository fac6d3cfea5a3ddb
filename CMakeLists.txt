cmake_minimum_required(VERSION 3.22)
project(gdal-terrain VERSION 0.1.0 LANGUAGES C CXX
    DESCRIPTION "Synthesis and erosion of elevation grids, in true metres")

option(TERRAIN_WITH_GDAL "Build the driver and the command, and not only the core library" ON)
option(TERRAIN_TESTS "Build the tests" OFF)
set(TERRAIN_SANITIZE "" CACHE STRING "Sanitizers to build with, as given to -fsanitize")

include(GNUInstallDirs)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Fused or reordered arithmetic would make heights depend on the compiler and the CPU.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wno-missing-field-initializers
    $<$<COMPILE_LANGUAGE:C>:-Werror=implicit-function-declaration>)
add_compile_definitions(_GNU_SOURCE)
if(TERRAIN_SANITIZE)
    add_compile_options(-fsanitize=${TERRAIN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
    add_link_options(-fsanitize=${TERRAIN_SANITIZE})
endif()

add_subdirectory(algorithms)
if(TERRAIN_WITH_GDAL)
    add_subdirectory(gdal_driver)
endif()
if(TERRAIN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
