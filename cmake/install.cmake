# What `cmake --install` and the .deb hold. Everything here stays compatible from one release to the next.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS overland)
install(TARGETS overland_library EXPORT Overland FILE_SET HEADERS)
install(TARGETS overland_c EXPORT Overland INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_BINARY_DIR}/library/liboverland-pb.so TYPE LIB)

set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE prefix_from_pkgconfig)
configure_file(cmake/overland.pc.in overland.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/overland.pc DESTINATION ${pkgconfig_dir})

set(data_dir ${CMAKE_INSTALL_DATADIR}/overland)
install(DIRECTORY proto/overland DESTINATION ${data_dir}/proto FILES_MATCHING PATTERN *.proto)
install(DIRECTORY clients/csharp DESTINATION ${data_dir} FILES_MATCHING PATTERN *.cs)
install(DIRECTORY profiles schemas DESTINATION ${data_dir} FILES_MATCHING PATTERN *.toml)
# The program embeds Leaflet, and the library has a copy of Protobuf. Their notices are kept out of doc/, which slim
# images leave out.
install(FILES /usr/share/doc/libjs-leaflet/copyright DESTINATION ${data_dir}/notices RENAME leaflet.txt OPTIONAL)
install(FILES /usr/share/doc/libprotobuf-dev/copyright DESTINATION ${data_dir}/notices RENAME protobuf.txt OPTIONAL)
set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/overland)
install(DIRECTORY docs DESTINATION ${doc_dir})
install(FILES README.md DESTINATION ${doc_dir} OPTIONAL)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Overland)
install(EXPORT Overland NAMESPACE Overland:: FILE OverlandTargets.cmake DESTINATION ${package_dir})
configure_package_config_file(cmake/OverlandConfig.cmake.in OverlandConfig.cmake INSTALL_DESTINATION ${package_dir}
                              PATH_VARS data_dir NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(OverlandConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/OverlandConfig.cmake ${PROJECT_BINARY_DIR}/OverlandConfigVersion.cmake
        DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME overland)
set(CPACK_PACKAGE_CONTACT "The Overland project" CACHE STRING "The .deb's Maintainer field")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A gRPC service, command and library that plan routes over real terrain.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS proj-data) # The EGM96 geoid.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
