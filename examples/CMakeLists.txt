# A project of its own, built against an installed csrforge.
cmake_minimum_required(VERSION 3.22)
project(csrforge_examples LANGUAGES CXX)

find_package(csrforge 0.1 REQUIRED)

add_executable(bfs bfs.cpp)
target_link_libraries(bfs PRIVATE csrforge::csrforge)

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 80)
  endif()
  enable_language(CUDA)
  # CMake before 3.25.2 does not know that nvcc speaks C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  # The same source, compiled by nvcc, runs on either device.
  set_source_files_properties(pagerank.cpp PROPERTIES LANGUAGE CUDA)

  find_package(CUDAToolkit REQUIRED)
  add_executable(spmv spmv.cpp)
  target_link_libraries(spmv PRIVATE csrforge::csrforge CUDA::cusparse)
endif()

add_executable(pagerank pagerank.cpp)
target_link_libraries(pagerank PRIVATE csrforge::csrforge)
