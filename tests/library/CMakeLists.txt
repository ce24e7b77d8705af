find_package(GDAL CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# Links with the shared library alone, as its users do. tests/package tries it installed.
add_executable(library_tests c_test.cc library_test.cc)
target_link_libraries(library_tests PRIVATE Overland::overland GTest::gmock_main nlohmann_json::nlohmann_json)
gtest_discover_tests(library_tests DISCOVERY_MODE PRE_TEST)

# A program with a GDAL of its own, and a Protobuf that holds Overland's messages.
add_executable(library_host_tests host_test.cc ../support/scratch.cc)
target_link_libraries(library_host_tests PRIVATE Overland::c overland_messages fmt::fmt GDAL::GDAL GTest::gmock_main)
gtest_discover_tests(library_host_tests DISCOVERY_MODE PRE_TEST)
