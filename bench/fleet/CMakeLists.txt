add_executable(bench_crowd crowd.cc)
target_link_libraries(bench_crowd PRIVATE overland_grpc)

add_executable(bench_fields fields.cc)
target_link_libraries(bench_fields PRIVATE overland_planner)

add_executable(bench_units units.cc)
target_link_libraries(bench_units PRIVATE overland_grpc)
