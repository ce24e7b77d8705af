file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(service_bench ${sources})
target_link_libraries(service_bench PRIVATE overland_test_program overland_calls overland_stubs)
