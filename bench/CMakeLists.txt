find_package(benchmark REQUIRED)

add_executable(csrforge_bench)
csrforge_add_sources(csrforge_bench kernels/*.cpp kernels/*.cu)
target_include_directories(csrforge_bench PRIVATE kernels ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(csrforge_bench PRIVATE CSRFORGE_HAS_CUDA=$<BOOL:${CSRFORGE_HAS_CUDA}>)
target_link_libraries(csrforge_bench PRIVATE
  csrforge::csrforge benchmark::benchmark csrforge_isal fmt::fmt)
if(CSRFORGE_HAS_CUDA)
  target_link_libraries(csrforge_bench PRIVATE CUDA::cusparse)
  add_executable(csrforge_empty_cuda_process empty_cuda_process.cu)
  add_dependencies(csrforge_bench csrforge_empty_cuda_process)
endif()
