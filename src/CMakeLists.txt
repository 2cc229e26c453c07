add_library(csrforge_objects OBJECT
  builder/conditions.cpp
  builder/edge_store.cpp
  builder/filter.cpp
  builder/merge.cpp
  builder/mirror.cpp
  builder/plan.cpp
  builder/steps.cpp
  core/array.cpp
  core/buffer.cpp
  core/container.cpp
  core/executor.cpp
  core/file.cpp
  core/functor_support.cpp
  core/host_memory.cpp
  core/messages.cpp
  core/option_mentions.cpp
  core/process.cpp
  core/ring.cpp
  core/stage_clock.cpp
  core/suggestions.cpp
  core/times.cpp
  core/trace.cpp
  core/transfer.cpp
  graph/assemble.cpp
  graph/attributes.cpp
  graph/columns.cpp
  graph/coo.cpp
  graph/csr_table.cpp
  graph/edge_table.cpp
  graph/lookup.cpp
  graph/ordered_rows.cpp
  graph/spill.cpp
  graph/stream.cpp
  graph/transpose.cpp
  graph/validate.cpp
  ids/name_table.cpp
  ids/numbering.cpp
  ids/raw_columns.cpp
  ids/raw_edges.cpp
  ids/unused_ids.cpp
  io/bytes/archive.cpp
  io/bytes/archive_end.cpp
  io/bytes/atomic_file.cpp
  io/bytes/byte_stream.cpp
  io/bytes/bzip2.cpp
  io/bytes/content_reader.cpp
  io/bytes/decompressor.cpp
  io/bytes/gzip.cpp
  io/bytes/inflate/inflater.cpp
  io/bytes/input.cpp
  io/bytes/integrity.cpp
  io/bytes/members.cpp
  io/bytes/output.cpp
  io/bytes/read_ahead.cpp
  io/bytes/xz.cpp
  io/bytes/zip.cpp
  io/bytes/zstd.cpp
  io/csr/checksum.cpp
  io/csr/header.cpp
  io/csr/load.cpp
  io/csr/save.cpp
  io/formats/adjacency_list.cpp
  io/formats/binary.cpp
  io/formats/csr.cpp
  io/formats/dimacs.cpp
  io/formats/edge_list.cpp
  io/formats/edge_table_text.cpp
  io/formats/foreign.cpp
  io/formats/galois.cpp
  io/formats/gap.cpp
  io/formats/id_pairs.cpp
  io/formats/konect.cpp
  io/formats/ligra.cpp
  io/formats/matrix_market.cpp
  io/formats/metis.cpp
  io/formats/npy.cpp
  io/formats/npz.cpp
  io/formats/ogb.cpp
  io/formats/raw_pairs.cpp
  io/formats/table.cpp
  io/formats/webgraph.cpp
  io/formats/writing.cpp
  io/given_vertices.cpp
  io/labels.cpp
  io/read_batches.cpp
  io/read_edges.cpp
  io/read_input.cpp
  io/read_options.cpp
  io/reports/degree_plot.cpp
  io/reports/vertex_table.cpp
  io/shards/folder.cpp
  io/shards/manifest.cpp
  io/side_files.cpp
  io/side_inputs.cpp
  io/stored_edges.cpp
  io/text/attribute_choice.cpp
  io/text/attribute_rules.cpp
  io/text/body.cpp
  io/text/column_names.cpp
  io/text/column_rules.cpp
  io/text/columns.cpp
  io/text/cpu_piece_parser.cpp
  io/text/declared_rows.cpp
  io/text/device_text.cpp
  io/text/edge_list.cpp
  io/text/explain.cpp
  io/text/header.cpp
  io/text/host_parser.cpp
  io/text/layout.cpp
  io/text/plain_rows.cpp
  io/text/preamble.cpp
  io/text/profile.cpp
  io/text/rules.cpp
  io/text/shape_rules.cpp
  io/text/short_pairs.cpp
  io/text/stitcher.cpp
  io/text/table_layout.cpp
  io/text/top_rules.cpp
  io/write_graph.cpp
  jobs/build_csr.cpp
  jobs/building.cpp
  jobs/convert.cpp
  jobs/device_choice.cpp
  jobs/distributed/building.cpp
  jobs/distributed/messages.cpp
  jobs/distributed/reading.cpp
  jobs/generate/generate.cpp
  jobs/job.cpp
  jobs/json.cpp
  jobs/options.cpp
  jobs/own_arrays.cpp
  jobs/read_graph.cpp
  jobs/stats.cpp
  memory/budget.cpp
  memory/mappings.cpp
  memory/spill_files.cpp
  memory/workspace.cpp
  partition/paged_rows.cpp
  partition/partitioner.cpp
  partition/range_store.cpp
  partition/range_stream.cpp
  partition/ranged_build.cpp
  partition/ranged_numbering.cpp
  partition/splitter.cpp
  prepare/adjacency.cpp
  prepare/calls.cpp
  prepare/components.cpp
  prepare/cores.cpp
  prepare/preparation.cpp
  prepare/structure.cpp
  prepare/subgraph.cpp
  prepare/triangles.cpp
  prepare/vertices.cpp
  primitives/cpu/bincount.cpp
  primitives/cpu/merge_edges.cpp
  primitives/cpu/scan.cpp
  primitives/cpu/sort_edges.cpp
  primitives/cpu/unique.cpp
  primitives/dense_set.cpp
  primitives/ids.cpp
  primitives/primitives.cpp
  primitives/segmented_reduce.cpp
  primitives/strided.cpp
  primitives/unique.cpp
  stats/degrees.cpp
  stats/graph_statistics.cpp
  stats/json.cpp
  stats/vertex_statistics.cpp
  stats/weights.cpp
)

set(architectures "")
if(CSRFORGE_HAS_CUDA)
  target_sources(csrforge_objects PRIVATE
    builder/steps.cu
    core/cuda/context.cpp
    core/cuda/device_memory.cpp
    core/cuda/lent_arrays.cpp
    core/cuda/probe.cu
    core/cuda/runtime.cpp
    core/cuda/transfer.cpp
    graph/steps.cu
    ids/name_steps.cu
    io/bytes/inflate/steps.cu
    io/formats/id_decoding.cu
    io/text/cuda/parse_tiles.cu
    io/text/cuda/piece_parser.cpp
    jobs/generate/edge_rule.cu
    partition/splitter_steps.cu
    prepare/steps.cu
    primitives/cuda/bincount.cu
    primitives/cuda/finish.cu
    primitives/cuda/grouped_edges.cu
    primitives/cuda/id_steps.cu
    primitives/cuda/plan.cu
    primitives/cuda/reduce.cu
    primitives/cuda/scan.cu
    primitives/cuda/segmented_reduce.cu
    primitives/cuda/sort_edges.cu
    primitives/cuda/survey.cu
    primitives/cuda/unique.cu
    primitives/cuda/whole_sort.cu
    stats/steps.cu
  )
  target_link_libraries(csrforge_objects PRIVATE CUDA::cudart_static)
  list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^([0-9]+).*" "sm_\\1" OUTPUT_VARIABLE architectures)
  list(JOIN architectures " " architectures)
endif()

# The tests link the objects, to reach behind the public headers.
target_include_directories(csrforge_objects
  PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}
  PRIVATE ${CSRFORGE_XXHASH_INCLUDE_DIR} ${CSRFORGE_ZIP_INCLUDE_DIR} ${CSRFORGE_ZSTD_INCLUDE_DIR})
target_compile_definitions(csrforge_objects PUBLIC CSRFORGE_HAS_CUDA=$<BOOL:${CSRFORGE_HAS_CUDA}>)
target_link_libraries(csrforge_objects
  PUBLIC OpenMP::OpenMP_CXX
  PRIVATE csrforge_isal BZip2::BZip2 fmt::fmt LibArchive::LibArchive LibLZMA::LibLZMA
    nlohmann_json::nlohmann_json Threads::Threads ${CSRFORGE_ZIP_LIBRARY} ${CSRFORGE_ZSTD_LIBRARY})
set_target_properties(csrforge_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
set_source_files_properties(core/executor.cpp PROPERTIES COMPILE_DEFINITIONS
  "CSRFORGE_VERSION=\"${PROJECT_VERSION}\";CSRFORGE_CUDA_ARCHITECTURES=\"${architectures}\"")

if(SKBUILD)
  # A wheel's module holds the library and the command.
  add_library(csrforge STATIC)
else()
  # Shared, so that a program needs none of the dependencies' headers, and no CUDA compiler.
  add_library(csrforge SHARED)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(csrforge PRIVATE LINKER:--version-script=${exports})
  set_target_properties(csrforge PROPERTIES LINK_DEPENDS ${exports} VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
add_library(csrforge::csrforge ALIAS csrforge)
target_link_libraries(csrforge PRIVATE csrforge_objects)
target_compile_features(csrforge INTERFACE cxx_std_20)
target_include_directories(csrforge INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
