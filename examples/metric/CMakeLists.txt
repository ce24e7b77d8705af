# A metric plug-in as a project of its own. It needs one header, and links with nothing:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=<the folder that holds include/overland> && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(ThreatMetric LANGUAGES CXX)

find_path(OVERLAND_INCLUDE_DIR overland/metric.h REQUIRED)

add_library(threat MODULE threat.cc)
target_include_directories(threat PRIVATE ${OVERLAND_INCLUDE_DIR})
target_compile_features(threat PRIVATE cxx_std_20)
# These let the loops vectorise, and round alike on every processor.
target_compile_options(threat PRIVATE -O3 -ffp-contract=off -fno-math-errno -fno-trapping-math -fvisibility=hidden)
