find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Tests spend their time in the product, so their own code is compiled quickly rather than well.
add_compile_options(-O0)

# Every folder with a CMakeLists.txt holds the tests of one part.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  get_filename_component(folder ${part} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
