find_package(CLI11 CONFIG REQUIRED)

add_executable(bench_plans main.cc trial.cc)
target_link_libraries(bench_plans PRIVATE overland_calls CLI11::CLI11)
# CLI11 runs once and is slow to optimise.
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O0)
