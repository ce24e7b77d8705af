# The checked builds that .ci/run makes. Both keep assertions, and optimise as little as the tests can bear.
set(OVERLAND_SANITIZE "" CACHE STRING "address (with undefined behaviour and the fuzzers) or thread; needs Clang")
if(NOT OVERLAND_SANITIZE)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "OVERLAND_SANITIZE needs Clang; configure a new folder with CXX=clang++-19")
endif()

if(OVERLAND_SANITIZE STREQUAL address)
  # One build serves the tests and the fuzzers. Tracing comparisons would slow every test several times over.
  set(sanitizer -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table -D_GLIBCXX_ASSERTIONS)
elseif(OVERLAND_SANITIZE STREQUAL thread)
  set(sanitizer -fsanitize=thread)
else()
  message(FATAL_ERROR "OVERLAND_SANITIZE: got ${OVERLAND_SANITIZE}; give address or thread")
endif()

set(CMAKE_BUILD_TYPE Sanitized)
# Checks in a loop keep it from vectorising, which is no news; nor are GCC's pragmas and library.
add_compile_options(${sanitizer} -g1 -fno-omit-frame-pointer -Wno-pass-failed -Wno-unknown-pragmas
                    -Wno-deprecated-declarations)
add_link_options(${sanitizer})

# With so little optimising, most of the time goes on parsing the same few headers, so those are precompiled.
# ccache cannot share what is built that way between checkouts.
unset(CMAKE_CXX_COMPILER_LAUNCHER)

function(precompile_headers_under folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cc$")
    list(LENGTH sources count)
    if(count LESS 3)
      continue()
    endif()
    # Clang refuses a header that was precompiled with other options.
    foreach(source IN LISTS sources)
      get_source_file_property(options ${source} TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
      if(options)
        set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
      endif()
    endforeach()
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map>
                              <memory> <mutex> <optional> <span> <stop_token> <string> <unordered_map> <variant>
                              <vector> <fmt/format.h> <tl/expected.hpp>)
    if(target MATCHES "test")
      target_precompile_headers(${target} PRIVATE <gmock/gmock.h>)
    endif()
    if(target MATCHES "^(overland|overland_messages|overland_calls|engine_tests|program_tests)$")
      target_precompile_headers(${target} PRIVATE <google/protobuf/message.h> <google/protobuf/map_field_inl.h>)
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    precompile_headers_under(${child})
  endforeach()
endfunction()
cmake_language(DEFER CALL precompile_headers_under ${PROJECT_SOURCE_DIR})

# Nearly every test loads a world and plans on it.
if(OVERLAND_SANITIZE STREQUAL address)
    cmake_language(DEFER CALL target_compile_options overland_terrain PRIVATE -O1)
  cmake_language(DEFER CALL target_compile_options overland_planner PRIVATE -O1)
endif()
