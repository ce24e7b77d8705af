# Shared, so that users link with none of GDAL, GEOS, PROJ or fmt, and see none of the planner's own names.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(overland_library SHARED ${sources})
add_library(Overland::overland ALIAS overland_library)
target_link_libraries(overland_library PRIVATE overland_engine)
target_compile_definitions(overland_library PRIVATE OVERLAND_VERSION="${PROJECT_VERSION}")
target_compile_features(overland_library INTERFACE cxx_std_20)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(overland_library PRIVATE LINKER:--version-script=${exports})
set_target_properties(overland_library PROPERTIES OUTPUT_NAME overland EXPORT_NAME overland SOVERSION 1
                      LINK_DEPENDS ${exports})

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/overland/*.h)
target_sources(overland_library INTERFACE FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${headers})
