# Shared, so that users link with none of GDAL, GEOS, PROJ or fmt, and see none of the planner's own names.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(overland_library SHARED ${sources})
add_library(Overland::overland ALIAS overland_library)
target_link_libraries(overland_library PRIVATE overland_calls)
target_compile_definitions(overland_library PRIVATE OVERLAND_VERSION="${PROJECT_VERSION}")
target_compile_features(overland_library INTERFACE cxx_std_20)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# It is never unloaded, since GDAL keeps pointers into it.
target_link_options(overland_library PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(overland_library PROPERTIES OUTPUT_NAME overland EXPORT_NAME overland SOVERSION 1
                      LINK_DEPENDS ${exports} BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN)

# Its own Protobuf, which lies beside it. The script says why.
set(rename ${CMAKE_CURRENT_SOURCE_DIR}/private_protobuf.py)
set(private_protobuf liboverland-pb.so)
add_custom_command(OUTPUT ${private_protobuf} DEPENDS ${rename} $<TARGET_FILE:protobuf::libprotobuf>
                   COMMAND ${rename} $<TARGET_FILE:protobuf::libprotobuf> ${private_protobuf} ${private_protobuf})
add_custom_target(overland_private_protobuf DEPENDS ${private_protobuf})
add_dependencies(overland_library overland_private_protobuf)
add_custom_command(TARGET overland_library POST_BUILD
                   COMMAND ${rename} $<TARGET_FILE:overland_library> $<TARGET_FILE:overland_library> ${private_protobuf})

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/overland/*.h)
target_sources(overland_library INTERFACE FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${headers})

# The same library for <overland/c.h>, which asks for no C++20.
add_library(overland_c INTERFACE)
add_library(Overland::c ALIAS overland_c)
set_target_properties(overland_c PROPERTIES EXPORT_NAME c)
target_link_libraries(overland_c INTERFACE $<LINK_ONLY:overland_library>)
