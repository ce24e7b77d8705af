find_package(Boost CONFIG REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_package(GEOS CONFIG REQUIRED)
find_package(PROJ CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GeographicLib REQUIRED IMPORTED_TARGET geographiclib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(overland_terrain STATIC ${sources})
target_link_libraries(overland_terrain PUBLIC overland_base
                      PRIVATE Boost::headers GDAL::GDAL GEOS::geos_c PROJ::proj PkgConfig::GeographicLib)
