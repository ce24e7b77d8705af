# Compiles `files` into a target, as what the function `name` of embedded_file.h returns.
function(embed_files target name files)
  add_custom_command(
    OUTPUT ${name}.cc
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DFILES=${files}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(entries "")
  foreach(file IN LISTS FILES)
    get_filename_component(file_name ${file} NAME)
    file(SIZE ${file} size)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "    {\"${file_name}\", {\"${bytes}\", ${size}}},\n")
  endforeach()
  file(WRITE ${NAME}.cc "#include \"base/embedded_file.h\"
std::span<const overland::EmbeddedFile> overland::${NAME}() {
  static constexpr EmbeddedFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
endif()
