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
  set(exempt "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  set(joined "")
  foreach(source ${sources})
    if(source MATCHES "\\.cpp$")
      set(folder "")
      if(NOT CSRFORGE_UNITY STREQUAL "TARGET")
        # A folder's subfolders go with it.
        string(REGEX MATCH "^[a-z]+/" folder ${source})
      endif()
      string(MAKE_C_IDENTIFIER "in_${folder}" group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    elseif(CSRFORGE_UNITY AND NOT (given_ALONE AND source MATCHES "${given_ALONE}"))
      # CMake joins CUDA files only from version 3.31 on.
      string(APPEND joined "${exempt}\n#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
      continue()
    endif()
    target_sources(${target} PRIVATE ${source})
  endforeach()
  if(CSRFORGE_UNITY)
    set_target_properties(${target} PROPERTIES
      UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_CODE_BEFORE_INCLUDE "${exempt}")
  endif()
  if(joined)
    file(CONFIGURE OUTPUT ${target}.cu CONTENT "${joined}")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.cu)
  endif()
endfunction()
