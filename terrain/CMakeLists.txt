file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(overland_terrain STATIC ${sources})
target_link_libraries(overland_terrain PUBLIC fmt::fmt tl::expected Threads::Threads)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GeographicLib REQUIRED IMPORTED_TARGET geographiclib)
target_link_libraries(overland_terrain PRIVATE PkgConfig::GeographicLib)

find_package(tomlplusplus CONFIG REQUIRED)
target_link_libraries(overland_terrain PRIVATE tomlplusplus::tomlplusplus)
