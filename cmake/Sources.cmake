# csrforge_add_sources(TARGET PATTERN... [ALONE REGEX]) adds the files that match, in all the folders
# below.
#
# Most of a build's time goes into the same headers, so the C++ files of a folder or of the whole
# target compile as one, as CSRFORGE_UNITY says. So do all the CUDA files but those that match REGEX.
# Two files of a target must not define the same private name.
# CUDA files, and all files in a folder called cuda, are left out of a build without CUDA.
function(csrforge_add_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" ALONE "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${given_UNPARSED_ARGUMENTS})
  if(NOT CSRFORGE_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$|(^|/)cuda/")
  endif()
  # CMake's own unity builds join CUDA only from version 3.31 on, and their files differ between
  # versions, which defeats ccache.
  set(units "")
  foreach(source ${sources})
    cmake_path(GET source EXTENSION LAST_ONLY extension)
    if(NOT CSRFORGE_UNITY OR (extension STREQUAL ".cu" AND given_ALONE AND source MATCHES "${given_ALONE}"))
      target_sources(${target} PRIVATE ${source})
      continue()
    endif()
    set(unit ${target}${extension})
    # A folder's subfolders go with it.
    if(extension STREQUAL ".cpp" AND NOT CSRFORGE_UNITY STREQUAL "TARGET" AND source MATCHES "^([a-z]+)/")
      set(unit ${target}_${CMAKE_MATCH_1}.cpp)
    endif()
    list(APPEND units ${unit})
    string(APPEND text_of_${unit}
      "// NOLINTNEXTLINE(bugprone-suspicious-include)\n#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit ${units})
    file(CONFIGURE OUTPUT ${unit} CONTENT "${text_of_${unit}}")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${unit})
  endforeach()
endfunction()
