#include "graph_flags.hpp"

namespace csrforge::cli {
namespace {

Flags input_flags() {
  Flags flags = flag_group("Input (detected unless given)");
  auto add = flags.add_options();
  add("source", takes("COLUMN"), "the column of sources: a number from 1, or a header name");
  add("target", takes("COLUMN"), "the column of destinations");
  add("weight", takes("COLUMN"), "the column of weights; none drops them in any format");
  add("weight-type", takes("TYPE"), "float32, float64, int32 or int64");
  add("attribute", takes_many("[NAME=]COLUMN[:TYPE]"),
      "keep a further column; may be repeated. TYPE is int32, int64, float32, float64, time or "
      "category");
  add("where", takes_many("'COLUMN OP VALUE'"),
      "keep only the edges that pass; may be repeated. OP is <, <=, >, >=, == or !=");
  add("header", "the first row is a header");
  add("no-header", "the first row is an edge");
  add("skip-rows", takes("N"), "pass over the first N lines of each input");
  add("delimiter", takes("C"), "one character; 'tab' for a tab, ' ' for any run of blanks");
  add("input-format", takes("FORMAT"),
      "edgelist, adjlist, mtx, konect, dimacs, metis, webgraph, ogb, npy, npz, sg, wsg, gr, adj or "
      "csr; int32 or int64 for raw pairs");
  add("member", takes("PATH"), "the file to read from a tar or zip archive");
  return flags;
}

Flags vertex_flags() {
  Flags flags = flag_group("Vertices");
  auto add = flags.add_options();
  add("ids", takes("MODE"),
      "keep: an id is its vertex number\ncompact: distinct integers become 0..n-1\n"
      "names: distinct strings do\nauto (default): whichever suits the ids");
  add("base", takes("0|1"), "the smallest id; never guessed (default: 0)");
  add("vertices", takes("N|NxM"), "the vertex count, or sources x destinations");
  add("bipartite", "sources and destinations are separate sets");
  add("labels", takes("FILE"), "one label a line, line k for vertex k; or a .csr file's numbering");
  add("source-labels", takes("FILE"), "the same for the sources of a bipartite graph");
  add("destination-labels", takes("FILE"), "and for its destinations");
  return flags;
}

Flags memory_flags() {
  Flags flags = flag_group("Memory (a graph that does not fit is built in ranges)");
  auto add = flags.add_options();
  add("memory-limit", takes("SIZE"), "of the host, such as 512M or 8G (default: what is free)");
  add("device-memory-limit", takes("SIZE"), "of the GPU (default: what is free)");
  add("temp-dir", takes("DIR"), "for what fits neither (default: $TMPDIR, else /var/tmp)");
  return flags;
}

}  // namespace

Flags cleaning_flags() {
  Flags flags = flag_group("Cleaning, in this order");
  auto add = flags.add_options();
  add("symmetrize", "add the reverse of every edge; implies --duplicates first");
  add("drop-self-loops", "the vertex count does not change");
  add("duplicates", takes("POLICY"), "keep (default), first, last, sum, min, max or mean");
  return flags;
}

Flags preparing_flags() {
  Flags flags = flag_group("Preparing, in this order");
  auto add = flags.add_options();
  add("min-degree", takes("K|KxL"),
      "keep the K-core; KxL sets the sources and the destinations apart");
  add("largest-component", "keep the component with the most vertices");
  add("random-weights", takes("LOW:HIGH"), "uniform int32 weights, the same in both directions");
  add("reorder", takes("ORDER"),
      "renumber the vertices by falling degree, or at random: degree or random");
  add("order-by", takes("NAME"), "each row ascends by that attribute, or by weight");
  add("seed", takes("N"), "another number gives other random choices (default: 1)");
  return flags;
}

Flags graph_flags() {
  return flag_group("")
      .add(input_flags())
      .add(vertex_flags())
      .add(cleaning_flags())
      .add(preparing_flags())
      .add(layout_flags())
      .add(resource_flags())
      .add(memory_flags());
}

}  // namespace csrforge::cli
