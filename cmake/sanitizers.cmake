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

# Nearly every test loads a world and plans on it.
cmake_language(DEFER CALL target_compile_options overland_terrain PRIVATE -O1)
cmake_language(DEFER CALL target_compile_options overland_planner PRIVATE -O1)
