# csrforge_add_sources(TARGET PATTERN...) adds the files that match, in all the folders below.
#
# The files of one folder compile as one, which halves the time of a build, since most of it goes
# into the same headers. So two files in a folder must not define the same private name.
# CUDA files, and all files in a folder called cuda, are left out of a build without CUDA.
function(csrforge_add_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  if(NOT CSRFORGE_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$|(^|/)cuda/")
  endif()
  set(groups "")
  foreach(source ${sources})
    # A folder's subfolders go with it. Outside primitives/, a folder has too few kernels for a unit.
    string(REGEX MATCH "^[a-z]+/" folder ${source})
    if(source MATCHES "\\.cu$" AND NOT folder STREQUAL "primitives/")
      set(folder "")
    endif()
    string(MAKE_C_IDENTIFIER "in_${folder}" group)
    if(source MATCHES "\\.cu$" AND CSRFORGE_UNITY)
      list(APPEND groups ${group})
      string(APPEND ${group} "// NOLINTNEXTLINE(bugprone-suspicious-include)\n"
                             "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
    else()
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
      target_sources(${target} PRIVATE ${source})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CSRFORGE_UNITY} UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")

  # CMake joins CUDA files only from version 3.31 on.
  list(REMOVE_DUPLICATES groups)
  foreach(group ${groups})
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/unity_${group}.cu)
    file(CONFIGURE OUTPUT ${unit} CONTENT "${${group}}")
    set_source_files_properties(${unit} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_sources(${target} PRIVATE ${unit})
  endforeach()
endfunction()
