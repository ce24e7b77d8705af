find_package(tomlplusplus CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxHash REQUIRED IMPORTED_TARGET libxxhash)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(overland_base STATIC ${sources})
target_link_libraries(overland_base PUBLIC fmt::fmt tl::expected Threads::Threads
                      PRIVATE ICU::uc tomlplusplus::tomlplusplus PkgConfig::xxHash)
