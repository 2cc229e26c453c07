# With CMAKE_UNITY_BUILD, the files of a folder compile as one. CMake's own batches would shift with
# every new file, and so would the private names that clash.
function(csrforge_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  get_target_property(home ${target} SOURCE_DIR)
  # The formats give their parts the same names, and so do the commands, so they stay apart.
  list(FILTER sources EXCLUDE REGEX "^io/formats/|_command\\.cpp$")
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "in/${folder}" group)
    set_source_files_properties(${home}/${source} TARGET_DIRECTORY ${target}
      PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

foreach(target csrforge_objects csrforge_command csrforge_tests)
  if(CMAKE_UNITY_BUILD AND TARGET ${target})
    csrforge_group_by_folder(${target})
  endif()
endforeach()
