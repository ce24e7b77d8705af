# A project of its own, in C, which plans with no server:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=<where Overland is installed> && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(Detour LANGUAGES C)

find_package(Overland 0.1 REQUIRED)

add_executable(detour detour.c)
target_link_libraries(detour PRIVATE Overland::c)
