# Overland as its clients meet it: from a browser, a shell, Python and the examples, against real servers.

add_executable(replan ${PROJECT_SOURCE_DIR}/examples/grpc_client/replan.cc)
target_link_libraries(replan PRIVATE overland_stubs)

# Debian's own Python is the one that sees Debian's packages.
set(python /usr/bin/python3 -B)
set(site ${CMAKE_CURRENT_BINARY_DIR}/site)

add_test(NAME Clients.PipInstallsFromTheFolder
         COMMAND ${python} -m pip install --quiet --no-index --no-deps --no-build-isolation --upgrade --target ${site}
                 ${PROJECT_SOURCE_DIR}/clients/python)
set_tests_properties(Clients.PipInstallsFromTheFolder PROPERTIES FIXTURES_SETUP python_client)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME Clients.${name} COMMAND ${python} -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(
    Clients.${name}
    PROPERTIES FIXTURES_REQUIRED python_client
               ENVIRONMENT "PYTHONPATH=${site};TEST_PROGRAM=$<TARGET_FILE:overland>;TEST_REPLAN=$<TARGET_FILE:replan>")
endforeach()
