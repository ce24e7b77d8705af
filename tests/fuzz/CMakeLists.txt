# One libFuzzer program for each *_fuzzer.cc, with its seeds in seeds/. Run them with tests/fuzz/run.
if(NOT OVERLAND_SANITIZE STREQUAL address)
  return()
endif()

add_library(overland_fuzzing STATIC fuzzing.cc)
target_link_libraries(overland_fuzzing PUBLIC overland_calls overland_test_support)

add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cc)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE overland_fuzzing)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
