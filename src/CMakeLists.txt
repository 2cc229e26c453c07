add_library(csrforge STATIC
  build/assemble.cpp
  build/build_csr.cpp
  build/edge_store.cpp
  build/edges.cpp
  build/merge.cpp
  build/mirror.cpp
  build/name_table.cpp
  build/numbering.cpp
  build/pipeline.cpp
  build/structure.cpp
  build/transpose.cpp
  convert/convert.cpp
  convert/device_choice.cpp
  convert/job.cpp
  convert/read_graph.cpp
  convert/stats.cpp
  core/array.cpp
  core/buffer.cpp
  core/executor.cpp
  core/functor_support.cpp
  core/host_memory.cpp
  core/messages.cpp
  core/ring.cpp
  core/stage_clock.cpp
  core/transfer.cpp
  generate/generate.cpp
  io/archive.cpp
  io/atomic_file.cpp
  io/byte_stream.cpp
  io/csr/checksum.cpp
  io/csr/header.cpp
  io/csr/load.cpp
  io/csr/save.cpp
  io/edge_arrays.cpp
  io/file.cpp
  io/file_kind.cpp
  io/gzip.cpp
  io/input.cpp
  io/labels.cpp
  io/metis.cpp
  io/read_edges.cpp
  io/read_input.cpp
  io/text/body.cpp
  io/text/cpu_piece_parser.cpp
  io/text/declared_formats.cpp
  io/text/edge_list.cpp
  io/text/explain.cpp
  io/text/header.cpp
  io/text/host_parser.cpp
  io/text/layout.cpp
  io/text/preamble.cpp
  io/write/binary_formats.cpp
  io/write/degree_plot.cpp
  io/write/npy.cpp
  io/write/output.cpp
  io/write/requirements.cpp
  io/write/target.cpp
  io/write/text_formats.cpp
  io/write/vertex_table.cpp
  io/write/write_graph.cpp
  primitives/cpu/bincount.cpp
  primitives/cpu/scan.cpp
  primitives/cpu/sort_edges.cpp
  primitives/cpu/unique.cpp
  primitives/ids.cpp
  primitives/primitives.cpp
  primitives/segmented_reduce.cpp
  primitives/unique.cpp
  stats/degrees.cpp
  stats/graph_statistics.cpp
  stats/json.cpp
  stats/vertex_statistics.cpp
  stats/weights.cpp
)
add_library(csrforge::csrforge ALIAS csrforge)

set(architectures "")
if(CSRFORGE_HAS_CUDA)
  target_sources(csrforge PRIVATE
    build/functors.cu
    core/cuda/context.cpp
    core/cuda/device_memory.cpp
    core/cuda/probe.cu
    core/cuda/runtime.cpp
    core/cuda/transfer.cpp
    generate/edge_rule.cu
    io/text/cuda/parse_tiles.cu
    io/text/cuda/piece_parser.cpp
    primitives/cuda/bincount.cu
    primitives/cuda/finish.cu
    primitives/cuda/id_steps.cu
    primitives/cuda/plan.cu
    primitives/cuda/reduce.cu
    primitives/cuda/scan.cu
    primitives/cuda/segmented_reduce.cu
    primitives/cuda/sort_edges.cu
    primitives/cuda/unique.cu
    stats/steps.cu
  )
  target_link_libraries(csrforge PRIVATE CUDA::cudart_static)
  list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^([0-9]+).*" "sm_\\1" OUTPUT_VARIABLE architectures)
  list(JOIN architectures " " architectures)
endif()

# Lets the tests reach behind the public headers too.
add_library(csrforge_internals INTERFACE)
target_include_directories(csrforge_internals INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(csrforge_internals INTERFACE CSRFORGE_HAS_CUDA=$<BOOL:${CSRFORGE_HAS_CUDA}>)
target_link_libraries(csrforge_internals INTERFACE OpenMP::OpenMP_CXX)

target_compile_features(csrforge PUBLIC cxx_std_20)
target_include_directories(csrforge
  PUBLIC ${PROJECT_SOURCE_DIR}/include
  PRIVATE ${CSRFORGE_XXHASH_INCLUDE_DIR} ${CSRFORGE_ZSTD_INCLUDE_DIR})
target_link_libraries(csrforge PRIVATE
  csrforge_internals csrforge_isal fmt::fmt LibArchive::LibArchive nlohmann_json::nlohmann_json
  Threads::Threads ${CSRFORGE_ZSTD_LIBRARY})
set_target_properties(csrforge PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_source_files_properties(core/executor.cpp PROPERTIES COMPILE_DEFINITIONS
  "CSRFORGE_VERSION=\"${PROJECT_VERSION}\";CSRFORGE_CUDA_ARCHITECTURES=\"${architectures}\"")
