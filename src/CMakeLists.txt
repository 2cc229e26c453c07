add_library(csrforge_objects OBJECT)
# A GPU loads a whole unit when it first runs one of its kernels. Joined, the large ones added 40 ms
# to every command.
csrforge_add_sources(csrforge_objects *.cpp *.cu
  ALONE "^(bytes|graph|prepare|stats|text)/|^primitives/cuda/")

set(architectures "")
if(CSRFORGE_HAS_CUDA)
  target_link_libraries(csrforge_objects PRIVATE CUDA::cudart_static)
  list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^([0-9]+).*" "sm_\\1" OUTPUT_VARIABLE architectures)
  list(JOIN architectures " " architectures)
endif()

# The tests link the objects, to reach behind the public headers.
target_include_directories(csrforge_objects
  PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}
  PRIVATE ${CSRFORGE_CCTZ_INCLUDE_DIR} ${CSRFORGE_TOML_INCLUDE_DIR} ${CSRFORGE_XXHASH_INCLUDE_DIR} ${CSRFORGE_ZIP_INCLUDE_DIR}
    ${CSRFORGE_ZSTD_INCLUDE_DIR})
target_compile_definitions(csrforge_objects PUBLIC CSRFORGE_HAS_CUDA=$<BOOL:${CSRFORGE_HAS_CUDA}>)
target_link_libraries(csrforge_objects
  PUBLIC OpenMP::OpenMP_CXX
  PRIVATE csrforge_codecs csrforge_isal Boost::headers BZip2::BZip2 EXPAT::EXPAT fmt::fmt LibArchive::LibArchive
    LibLZMA::LibLZMA nlohmann_json::nlohmann_json Threads::Threads ${CSRFORGE_CCTZ_LIBRARY}
    ${CSRFORGE_ZIP_LIBRARY} ${CSRFORGE_ZSTD_LIBRARY})
set_target_properties(csrforge_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(csrforge_objects PRIVATE
  CSRFORGE_VERSION="${PROJECT_VERSION}" CSRFORGE_CUDA_ARCHITECTURES="${architectures}")

# Shared, so that a program needs none of the dependencies' headers, and no CUDA compiler.
add_library(csrforge SHARED)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(csrforge PRIVATE LINKER:--version-script=${exports})
set_target_properties(csrforge PROPERTIES LINK_DEPENDS ${exports})
# A wheel holds no symbolic links, so its copy has one name.
if(NOT SKBUILD)
  set_target_properties(csrforge PROPERTIES VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
add_library(csrforge::csrforge ALIAS csrforge)
target_link_libraries(csrforge PRIVATE csrforge_objects)
target_compile_features(csrforge INTERFACE cxx_std_20)
target_include_directories(csrforge INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
