# What `cmake --install` puts in place. A wheel takes the component `programs` alone.
include(CMakePackageConfigHelpers)
set(packaging ${CMAKE_CURRENT_LIST_DIR})

# terrain_library(TARGET EXPORTED_NAME HEADERS DESCRIPTION)
function(terrain_library target exported headers description)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${exported})
    install(TARGETS ${target} EXPORT terrain COMPONENT library)
    install(DIRECTORY ${headers}/terrain TYPE INCLUDE COMPONENT library)
    # Paths are relative to the .pc file, so that --prefix and a moved tree both work.
    file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    string(REPLACE _ - module ${target})
    configure_file(${packaging}/terrain.pc.in ${module}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT library)
endfunction()

terrain_library(terrain core algorithms/include "${PROJECT_DESCRIPTION}")

if(TERRAIN_WITH_GDAL)
    terrain_library(terrain_geo geo gdal_driver/include "${PROJECT_DESCRIPTION}, on files that GDAL opens")
    install(TARGETS gdal_terrain COMPONENT programs)

    # Once a folder named for its version exists, GDAL ignores the plugins beside that folder. So in GDAL's own
    # plugin folder, which no other version reads, the driver goes in directly.
    file(REAL_PATH ${TERRAIN_GDAL_LIBDIR} gdal_libdir)
    install(CODE "
        get_filename_component(libdir \"${CMAKE_INSTALL_LIBDIR}\" REALPATH BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
        set(series ${TERRAIN_GDAL_SERIES})
        if(libdir STREQUAL \"${gdal_libdir}\")
            set(series .)
        endif()" COMPONENT programs)
    install(TARGETS gdal_TERRAIN DESTINATION "${CMAKE_INSTALL_LIBDIR}/gdalplugins/\${series}" COMPONENT programs)
endif()

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/terrain)
install(EXPORT terrain NAMESPACE terrain:: FILE terrain-config.cmake DESTINATION ${config_folder} COMPONENT library)
write_basic_package_version_file(terrain-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/terrain-config-version.cmake DESTINATION ${config_folder} COMPONENT library)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright COMPONENT library)
