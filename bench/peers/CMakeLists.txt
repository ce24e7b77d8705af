find_package(Boost CONFIG REQUIRED)

add_executable(peer_boost_astar boost_astar.cc)
target_link_libraries(peer_boost_astar PRIVATE Boost::headers fmt::fmt)
target_compile_definitions(peer_boost_astar PRIVATE BOOST_ALLOW_DEPRECATED_HEADERS)

find_path(RECAST_HEADERS Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
add_executable(peer_detour detour.cc)
target_include_directories(peer_detour SYSTEM PRIVATE ${RECAST_HEADERS})
target_link_libraries(peer_detour PRIVATE Recast Detour fmt::fmt)
