# csrforge_add_sources(TARGET PATTERN...) adds the files that match, in all the folders below.
#
# The C++ files of one folder compile as one, which halves the time of a build, since most of it
# goes into the same headers. So two files in a folder must not define the same private name.
# CUDA files, and all files in a folder called cuda, are left out of a build without CUDA.
function(csrforge_add_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  if(NOT CSRFORGE_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$|(^|/)cuda/")
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CSRFORGE_UNITY} UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    # A folder's subfolders go with it.
    string(REGEX MATCH "^[a-z]+/" folder ${source})
    string(MAKE_C_IDENTIFIER "in_${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
