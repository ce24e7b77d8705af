# A project of its own, which plans with no server:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=<where Overland is installed> && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(PlanRoute LANGUAGES CXX)

find_package(Overland 0.1 REQUIRED)

add_executable(plan_route plan_route.cc)
target_link_libraries(plan_route PRIVATE Overland::overland)
