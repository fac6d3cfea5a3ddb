# The QGIS plugin: a folder for QGIS_PLUGINPATH, the zip that QGIS installs from, and the install rule.
set(plugin gdal_terrain_qgis)
set(plugin_source ${PROJECT_SOURCE_DIR}/python_wrapper/qgis_plugin)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/qgis)
file(CREATE_LINK ${plugin_source} ${PROJECT_BINARY_DIR}/qgis/${plugin} SYMBOLIC)

file(GLOB_RECURSE plugin_files CONFIGURE_DEPENDS FOLLOW_SYMLINKS RELATIVE ${plugin_source}
    ${plugin_source}/*.py ${plugin_source}/*.qml ${plugin_source}/*.svg ${plugin_source}/*.txt)
set(plugin_stage ${PROJECT_BINARY_DIR}/qgis_zip)
foreach(name IN LISTS plugin_files ITEMS LICENSE)
    set(source ${plugin_source}/${name})
    if(name STREQUAL LICENSE)
        set(source ${PROJECT_SOURCE_DIR}/LICENSE)
    endif()
    set(copy ${plugin_stage}/${plugin}/${name})
    add_custom_command(OUTPUT ${copy} DEPENDS ${source} COMMAND ${CMAKE_COMMAND} -E copy ${source} ${copy} VERBATIM)
    list(APPEND plugin_copies ${copy})
    list(APPEND plugin_members ${plugin}/${name})
    cmake_path(GET name PARENT_PATH folder)
    install(FILES ${copy} DESTINATION ${CMAKE_INSTALL_DATADIR}/qgis/python/plugins/${plugin}/${folder} COMPONENT qgis)
endforeach()

set(plugin_zip ${PROJECT_BINARY_DIR}/${plugin}-${PROJECT_VERSION}.zip)
add_custom_command(OUTPUT ${plugin_zip} DEPENDS ${plugin_copies} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E chdir ${plugin_stage}
            ${CMAKE_COMMAND} -E tar cf ${plugin_zip} --format=zip -- ${plugin_members})
add_custom_target(qgis_zip ALL DEPENDS ${plugin_zip})
