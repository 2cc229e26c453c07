# This file builds the C++ tests and registers them with CTest.
find_package(GTest REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSRFORGE_DEFLATE_LIBRARY deflate REQUIRED)

add_executable(csrforge_tests
  compressed_read_test.cpp
  csr_file_test.cpp
  generate_test.cpp
  host_formats_test.cpp
  limits_test.cpp
  read_test.cpp
  support/deflating.cpp
  support/support.cpp
)
# ThreadSanitizer watches only the readers and the writers, so its build leaves out the other tests.
if(NOT CSRFORGE_SANITIZE STREQUAL "thread")
  target_sources(csrforge_tests PRIVATE
    attributes_test.cpp
    build_test.cpp
    cleaning_test.cpp
    columns_test.cpp
    container_test.cpp
    damaged_formats_test.cpp
    executor_test.cpp
    functors_test.cpp
    grammar_test.cpp
    inflate_test.cpp
    input_test.cpp
    messages_test.cpp
    plain_rows_test.cpp
    prepare_test.cpp
    primitives_test.cpp
    segmented_reduce_test.cpp
    stats_test.cpp
    unique_test.cpp
    values_test.cpp
    view_test.cpp
    width_test.cpp
  )
endif()
if(CSRFORGE_HAS_CUDA)
  target_sources(csrforge_tests PRIVATE
    other_gpus_test.cpp stream_test.cpp support/functor_calls.cu support/other_gpu.cpp trace_test.cpp)
  # These calls go through support/other_gpu.cpp.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS support/other_gpu.cpp)
  file(READ support/other_gpu.cpp wrappers)
  string(REGEX MATCHALL "(WRAP|COUNT)\\(cuda[A-Za-z]+" wrapped "${wrappers}")
  list(TRANSFORM wrapped REPLACE ".*\\(" "LINKER:--wrap=")
  target_link_options(csrforge_tests PRIVATE ${wrapped})
  target_link_libraries(csrforge_tests PRIVATE CUDA::cudart_static)
endif()
target_compile_definitions(csrforge_tests PRIVATE CSRFORGE_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(csrforge_tests PRIVATE
  csrforge_objects csrforge_isal GTest::gmock GTest::gtest_main LibArchive::LibArchive ZLIB::ZLIB
  ${CSRFORGE_DEFLATE_LIBRARY})

include(GoogleTest)
gtest_discover_tests(csrforge_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)

# The frozen program sees the library as a user does: through the public target alone.
add_executable(csrforge_release_0_1 release-0.1/program.cpp)
target_link_libraries(csrforge_release_0_1 PRIVATE csrforge::csrforge)
foreach(device cpu cuda)
  add_test(NAME Release01.Program/${device}
    COMMAND csrforge_release_0_1 ${device} ${CMAKE_CURRENT_SOURCE_DIR}/release-0.1/inputs)
  set_tests_properties(Release01.Program/${device} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
