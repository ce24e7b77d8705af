add_library(bench_threat_plugin MODULE ${PROJECT_SOURCE_DIR}/examples/metric/threat.cc)
target_compile_options(bench_threat_plugin PRIVATE -fvisibility=hidden)

add_executable(bench_metrics metrics.cc)
target_link_libraries(bench_metrics PRIVATE overland_planner)
target_compile_definitions(bench_metrics PRIVATE THREAT_PLUGIN="$<TARGET_FILE:bench_threat_plugin>")
add_dependencies(bench_metrics bench_threat_plugin)
