# This file builds the C++ tests and registers them with CTest.
find_package(GTest REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSRFORGE_DEFLATE_LIBRARY deflate REQUIRED)

add_executable(csrforge_tests)
# ThreadSanitizer watches only the readers and the writers, so its build leaves out the other tests.
if(CSRFORGE_SANITIZE STREQUAL "thread")
  csrforge_add_sources(csrforge_tests support/*.cpp formats/*.cpp jobs/*.cpp memory/*.cpp read/*.cpp)
else()
  csrforge_add_sources(csrforge_tests support/*.cpp support/*.cu *_test.cpp core/cuda/other_gpu.cpp)
endif()
target_include_directories(csrforge_tests PRIVATE .)
# The library keeps its own level. The tests' code runs once, and takes longer to optimise than to run.
target_compile_options(csrforge_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
if(CSRFORGE_HAS_CUDA)
  # These calls go through core/cuda/other_gpu.cpp.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS core/cuda/other_gpu.cpp)
  file(READ core/cuda/other_gpu.cpp wrappers)
  string(REGEX MATCHALL "(WRAP|COUNT)\\(cuda[A-Za-z]+" wrapped "${wrappers}")
  list(TRANSFORM wrapped REPLACE ".*\\(" "LINKER:--wrap=")
  target_link_options(csrforge_tests PRIVATE ${wrapped})
  target_link_libraries(csrforge_tests PRIVATE CUDA::cudart_static)
endif()
target_compile_definitions(csrforge_tests PRIVATE CSRFORGE_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(csrforge_tests PRIVATE
  csrforge_objects csrforge_codecs csrforge_isal GTest::gmock GTest::gtest_main LibArchive::LibArchive
  ZLIB::ZLIB ${CSRFORGE_DEFLATE_LIBRARY})

include(GoogleTest)
gtest_discover_tests(csrforge_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
