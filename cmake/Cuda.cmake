# Decides whether and for which GPUs CUDA is compiled. Sets CSRFORGE_HAS_CUDA.

set(CSRFORGE_HAS_CUDA OFF)
if(CSRFORGE_CUDA STREQUAL "AUTO")
  find_program(CSRFORGE_NVCC nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    set(CSRFORGE_HAS_CUDA ON)
  elseif(CSRFORGE_NVCC)
    execute_process(COMMAND ${CSRFORGE_NVCC} --version OUTPUT_VARIABLE nvcc_banner)
    if(nvcc_banner MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_GREATER_EQUAL 12.8)
      set(CMAKE_CUDA_COMPILER ${CSRFORGE_NVCC} CACHE FILEPATH "The CUDA compiler")
      set(CSRFORGE_HAS_CUDA ON)
    endif()
  endif()
elseif(CSRFORGE_CUDA)
  set(CSRFORGE_HAS_CUDA ON)
endif()

if(NOT CSRFORGE_HAS_CUDA)
  message(STATUS "csrforge: building for the CPU only; the GPU needs CUDA Toolkit 12.8 or newer")
  return()
endif()

# An architecture with no suffix keeps its PTX too, which the driver compiles for any later GPU.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  if(CSRFORGE_PORTABLE)
    # Code for one major version runs on its later minor ones too, such as 8.6 and 8.9.
    set(architectures 75-real 80-real 90-real 100-real 120)
    # Only from CUDA 13 on does the compiler know 11.0.
    set(nvcc ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} ${CSRFORGE_NVCC} nvcc)
    list(GET nvcc 0 nvcc)
    execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE known)
    if(known MATCHES compute_110)
      list(INSERT architectures -1 110-real)
    endif()
  else()
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capability ERROR_QUIET)
    set(architectures 90)
    if(capability MATCHES "^([0-9]+)\\.([0-9])" AND CMAKE_MATCH_0 VERSION_GREATER_EQUAL 7.5)
      set(architectures ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
    endif()
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "The GPU architectures to compile for")
endif()

enable_language(CUDA)
# The runtime must be the compiler's own, even where another toolkit's is in a system folder.
list(PREPEND CMAKE_LIBRARY_PATH ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
find_package(CUDAToolkit REQUIRED)
message(STATUS "csrforge: building for the CPU and for GPU architectures ${CMAKE_CUDA_ARCHITECTURES}")

# CMake before 3.25.2 does not know that nvcc speaks C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
# Linked statically, a binary starts where there is no driver.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
