# Options for this project's own targets. None of them reaches a consumer.

add_compile_options(
  # Designated initialisers leave fields out on purpose.
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>"
  # A package must be small, and a profiler wants the lines.
  "$<$<COMPILE_LANGUAGE:CUDA>:$<IF:$<BOOL:${CSRFORGE_PORTABLE}>,--compress-mode=size,-lineinfo>>")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees overlaps inside std::string that are not there.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>")
endif()

if(CSRFORGE_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${CSRFORGE_SANITIZE};-fno-sanitize-recover=all;-D_GLIBCXX_ASSERTIONS>")
  add_link_options(-fsanitize=${CSRFORGE_SANITIZE})
  # With the sanitizers on, GCC raises this inside <regex>.
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>")
endif()

if(CSRFORGE_FUZZ)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link>")
endif()
