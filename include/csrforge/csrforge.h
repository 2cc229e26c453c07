/* The C interface, which also serves older C++ and other languages. Graphs are in host memory. */
#ifndef CSRFORGE_H
#define CSRFORGE_H

/* NOLINTBEGIN: C has its own conventions. */
#include <stdint.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/* The values are the command's exit statuses. */
typedef enum {
  CSRFORGE_OK,
  CSRFORGE_DATA_ERROR,
  CSRFORGE_USAGE_ERROR,
  CSRFORGE_RESOURCE_ERROR
} csrforge_status;

typedef enum {
  CSRFORGE_INT32,
  CSRFORGE_INT64,
  CSRFORGE_FLOAT32,
  CSRFORGE_FLOAT64,
  CSRFORGE_COMPLEX128,
  CSRFORGE_UINT64,
  CSRFORGE_UINT8,
  CSRFORGE_COMPLEX64,
  CSRFORGE_UINT32
} csrforge_type;

typedef struct {
  const void* data;
  int64_t size;
  csrforge_type type;
} csrforge_array;

typedef struct csrforge_graph csrforge_graph;

/* Returns the message of this thread's last failure. It is valid until the next one. */
const char* csrforge_error(void);

/* The next three calls give a graph that you free, or NULL if they fail. `options` is NULL, or
   ends with NULL. Each is a flag of `convert`, as in "rows=source" or "symmetrize". */
csrforge_status csrforge_read(const char* path, const char* const* options, csrforge_graph** graph);

/* The arrays are copied, and `weights` may be NULL. An id is its vertex number. */
csrforge_status csrforge_build(const csrforge_array* sources, const csrforge_array* destinations,
                               const csrforge_array* weights, const char* const* options,
                               csrforge_graph** graph);

/* Maps a .csr file, and checks it. */
csrforge_status csrforge_load(const char* path, csrforge_graph** graph);

/* The extension picks the format. */
csrforge_status csrforge_save(const csrforge_graph* graph, const char* path);

void csrforge_free(csrforge_graph* graph);

int64_t csrforge_num_sources(const csrforge_graph* graph);
int64_t csrforge_num_destinations(const csrforge_graph* graph);
int64_t csrforge_num_edges(const csrforge_graph* graph);

/* Arrays live as long as their graph. Offsets and indices are int32 where that fits, unless the
   option "index-width" fixes their type.

   These two give the rows, or fail if the graph is directed and its rows go the other way. */
csrforge_status csrforge_successors(const csrforge_graph* graph, csrforge_array* offsets,
                                    csrforge_array* indices);
csrforge_status csrforge_predecessors(const csrforge_graph* graph, csrforge_array* offsets,
                                      csrforge_array* indices);

/* Gives any array by its name in a .csr file, such as "weights", "labels" or "attribute.time". */
csrforge_status csrforge_get_array(const csrforge_graph* graph, const char* name,
                                   csrforge_array* array);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop
/* NOLINTEND */

#endif
