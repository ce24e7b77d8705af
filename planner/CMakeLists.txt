file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(overland_planner STATIC ${sources})
target_link_libraries(overland_planner PUBLIC overland_terrain)
