find_package(benchmark REQUIRED)

add_executable(csrforge_bench main.cpp build_bench.cpp harness.cpp prepare_bench.cpp
  primitives_bench.cpp ratings_bench.cpp read_bench.cpp
  stats_bench.cpp text_files.cpp)
target_compile_definitions(csrforge_bench PRIVATE CSRFORGE_HAS_CUDA=$<BOOL:${CSRFORGE_HAS_CUDA}>)
target_link_libraries(csrforge_bench PRIVATE
  csrforge::csrforge benchmark::benchmark csrforge_isal fmt::fmt)
if(CSRFORGE_HAS_CUDA)
  target_sources(csrforge_bench PRIVATE coo_baselines.cu cub_baselines.cu file_copier.cu
    reduce_bench.cpp reduce_contenders.cu scale_bench.cu shapes.cu)
  target_link_libraries(csrforge_bench PRIVATE CUDA::cusparse)
  add_executable(csrforge_empty_cuda_process empty_cuda_process.cu)
  add_dependencies(csrforge_bench csrforge_empty_cuda_process)
endif()
