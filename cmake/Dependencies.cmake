# What the library needs. scripts/install-packages names the Debian and Ubuntu packages.

find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(LibArchive REQUIRED)
find_package(BZip2 REQUIRED)
# From version 5.4, it decompresses on several threads.
find_package(LibLZMA 5.2 REQUIRED)
find_path(CSRFORGE_ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(CSRFORGE_ZIP_LIBRARY zip REQUIRED)
find_path(CSRFORGE_ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(CSRFORGE_ZSTD_LIBRARY zstd REQUIRED)
find_package(EXPAT REQUIRED)
find_path(CSRFORGE_TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
# Only its headers, for Base64 and UTF-8.
find_package(Boost 1.74 REQUIRED CONFIG)
find_path(CSRFORGE_CCTZ_INCLUDE_DIR cctz/time_zone.h REQUIRED)
find_library(CSRFORGE_CCTZ_LIBRARY cctz REQUIRED)
find_path(CSRFORGE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(CSRFORGE_ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_library(CSRFORGE_ISAL_LIBRARY isal REQUIRED)

add_library(csrforge_isal INTERFACE IMPORTED)
target_include_directories(csrforge_isal INTERFACE ${CSRFORGE_ISAL_INCLUDE_DIR})
target_link_libraries(csrforge_isal INTERFACE ${CSRFORGE_ISAL_LIBRARY})

# The codecs that only Parquet needs.
add_library(csrforge_codecs INTERFACE IMPORTED)
foreach(codec "snappy;snappy-c.h" "lz4;lz4.h" "brotlidec;brotli/decode.h")
  list(POP_FRONT codec name header)
  find_path(CSRFORGE_${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(CSRFORGE_${name}_LIBRARY ${name} REQUIRED)
  target_include_directories(csrforge_codecs INTERFACE ${CSRFORGE_${name}_INCLUDE_DIR})
  target_link_libraries(csrforge_codecs INTERFACE ${CSRFORGE_${name}_LIBRARY})
endforeach()
