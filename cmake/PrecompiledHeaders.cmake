# The tests build the project three times, and about half of that would go into parsing the same
# system headers. Builds without the tests, and clang-tidy, still see each file's own includes only.
function(csrforge_precompile target)
  foreach(header algorithm array atomic cmath deque filesystem functional map memory mutex optional
      span string thread variant vector fmt/format.h ${ARGN})
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
  endforeach()
endfunction()

csrforge_precompile(csrforge_objects)
csrforge_precompile(csrforge_tests gmock/gmock.h gtest/gtest.h random)
if(CSRFORGE_BUILD_CLI)
  csrforge_precompile(csrforge_command boost/program_options.hpp nlohmann/json.hpp)
endif()
