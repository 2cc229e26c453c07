/* Usage: reach FILE. Counts the vertices that paths from vertex 0 reach. */
#include <csrforge/csrforge.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t count_reached(const int32_t* offsets, const int32_t* successors, int64_t vertices) {
  int32_t* queue = calloc(vertices + 1, sizeof *queue);
  char* seen = calloc(vertices + 1, 1);
  if (queue == NULL || seen == NULL) abort();
  int64_t reached = vertices > 0;
  seen[0] = 1;
  for (int64_t next = 0; next < reached; ++next) {
    for (int32_t entry = offsets[queue[next]]; entry < offsets[queue[next] + 1]; ++entry) {
      if (!seen[successors[entry]]) queue[reached++] = successors[entry];
      seen[successors[entry]] = 1;
    }
  }
  free(queue);
  free(seen);
  return reached;
}

int main(int argc, char** argv) {
  const char* options[] = {"rows=source", "index-width=32", "no-bipartite", NULL};
  csrforge_graph* graph = NULL;
  csrforge_array offsets;
  csrforge_array successors;
  if (csrforge_read(argc > 1 ? argv[1] : "-", options, &graph) != CSRFORGE_OK ||
      csrforge_successors(graph, &offsets, &successors) != CSRFORGE_OK) {
    fprintf(stderr, "%s\n", csrforge_error());
    return 1;
  }
  const int64_t vertices = csrforge_num_sources(graph);
  const int has_one_set = vertices == csrforge_num_destinations(graph);
  if (has_one_set)
    printf("%lld\n", (long long)count_reached(offsets.data, successors.data, vertices));
  if (!has_one_set) fputs("the graph has two sets of vertices\n", stderr);
  csrforge_free(graph);
  return !has_one_set;
}
