cmake_minimum_required(VERSION 3.25)
project(Overland VERSION 0.1.0 DESCRIPTION "Ground route planning for simulators" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(OVERLAND_TESTS "Build the tests" ON)

find_program(CCACHE ccache)
if(CCACHE)
  # Paths relative to the checkout let every clone share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# Without fused multiply-adds, scalar and vector code round alike, so routes repeat on every processor.
# Nothing reads errno or floating-point flags, and saying so lets the compiler vectorise square roots and selects.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -fno-semantic-interposition)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-psabi)
include(cmake/embed.cmake)
include(cmake/sanitizers.cmake)
include(cmake/unity.cmake)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

find_package(Threads REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(tl-expected CONFIG REQUIRED)

# Generated headers, which the linter needs and nothing else of the build.
add_custom_target(overland_generated)

add_subdirectory(base)
add_subdirectory(terrain)
add_subdirectory(planner)
add_subdirectory(proto)
add_subdirectory(engine)
add_subdirectory(server)
add_subdirectory(cli)
add_subdirectory(library)
include(cmake/install.cmake)

if(OVERLAND_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
