// Turning a document's vertices and edges into what any other reader gives.
#include "formats/documents/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "core/words.hpp"
#include "ids/label_sets.hpp"
#include "ids/raw_columns.hpp"
#include "primitives/ids.hpp"

namespace csrforge::documents {
namespace {

/// About what a vertex, an edge or a value takes beside its text, with the copies that follow.
constexpr std::size_t kItemBytes = 96;

/// Returns 0 or 1 if the ids count up from there.
std::optional<std::int64_t> base_of(std::span<const std::int64_t> ids) {
  const auto jumps = [](std::int64_t id, std::int64_t next) {
    return next <= id || next - 1 != id;
  };
  if (ids.empty()) return 0;
  return in_range(ids[0], 2) && std::ranges::adjacent_find(ids, jumps) == ids.end()
             ? std::optional(ids[0])
             : std::nullopt;
}

}  // namespace

void Document::refuse_feature(std::string_view feature, std::int64_t line) const {
  refuse(fmt::format("it has {}, which csrforge cannot hold; save the graph without", feature),
         line);
}

void Document::count_bytes(std::size_t bytes) {
  constexpr int kCheckedBits = 20;
  const std::int64_t before =
      std::exchange(bytes_, bytes_ + static_cast<std::int64_t>(kItemBytes + (3 * bytes)));
  if (before >> kCheckedBits == bytes_ >> kCheckedBits) return;
  input_.end_if_abandoned();
  job_.store.workspace().budget().require_on_host(bytes_,
                                                  "to read this format, and perhaps much more,");
}

const Document::Key* Document::key_called(std::string_view key, std::int64_t line) {
  if (key.empty()) refuse("a vertex has no id; give it one", line);
  const auto [found, is_new] = keys_.try_emplace(std::string(key), Key{-1, line});
  count_bytes(is_new ? key.size() + kItemBytes : 0);
  return &found->second;
}

void Document::add_vertex(std::string_view key, std::int64_t line) {
  if (key_called(key, line)->vertex >= 0)
    refuse(fmt::format("the vertex {} is declared twice; remove one", excerpt(key)), line);
  keys_.at(std::string(key)).vertex = vertices_++;
  labels_.add(key);
}

void Document::add_edge(std::string_view source, std::string_view target, std::int64_t line) {
  ends_[0].push_back(key_called(source, line));
  ends_[1].push_back(key_called(target, line));
}

void Document::direct_from(std::int64_t first, bool is_directed) {
  is_directed_.resize(first);
  is_directed_.resize(num_edges(), is_directed);
  is_last_directed_ = is_directed;
}

void Document::set(Owner owner, const std::string& name, std::string_view text, Kind kind,
                   std::int64_t line) {
  count_bytes(text.size());
  std::map<std::string, Texts>& all = texts_of(owner);
  if (!all[name].add(count_of(owner) - 1, text, kind, line)) pass_over(name);
  if (all.size() > kMaxAttributes + 1)
    refuse(fmt::format("it has more than the limit of {} attributes", kMaxAttributes), line);
}

void Document::label_by(const std::string& name) {
  const auto found = texts_of(Owner::vertices).find(name);
  if (found == texts_of(Owner::vertices).end() || found->second.size() < vertices_) return;
  std::set<std::string_view> distinct{""};
  TextBuilder labels;
  for (std::int64_t at = 0; at < vertices_; ++at) {
    if (!distinct.insert(found->second[at]).second) return;
    labels.add(found->second[at]);
  }
  labels_ = std::move(labels);
  texts_of(Owner::vertices).erase(found);
}

const Texts& Document::texts_called(Owner owner, const Column& column) {
  std::vector<std::string> names;
  for (const auto& [name, texts] : texts_of(owner)) {
    if (column == Column(name)) return texts;
    names.push_back(name);
  }
  const std::string asked =
      std::visit([](const auto& value) { return fmt::to_string(value); }, column);
  refuse(fmt::format("its {} have no attribute {}{}; they have {}",
                     owner == Owner::edges ? "edges" : "vertices", excerpt(asked),
                     suggestion(asked, names), names.empty() ? "none" : excerpts(names)),
         0);
}

std::optional<Array> Document::take_weights(const std::vector<std::string>& names,
                                            InputResult& result) {
  const ReadOptions& read = job_.request.read;
  std::map<std::string, Texts>& all = texts_of(Owner::edges);
  std::optional<Column> chosen = read.weight;
  for (const std::string& wanted : names) {
    for (const auto& [name, texts] : all) {
      const bool suits =
          name == kWeights.name ||
          (lower_case(name) == wanted && texts.kind() != Kind::text && !job_.request.is_export);
      if (!chosen && suits) chosen = name;
    }
  }
  std::optional<Array> weights;
  if (chosen && !read.drop_weights) {
    const Texts& texts = texts_called(Owner::edges, *chosen);
    const ColumnType* const earlier = find_key(job_.request.columns, kWeights);
    const ElementType own =
        texts.kind() == Kind::integer ? ElementType::int64 : ElementType::float64;
    // The programs that write these formats take an edge without a weight to weigh 1.
    weights = texts
                  .to_column(job_.host(), input_.name(),
                             {kWeights,
                              read.weight_type.value_or(earlier != nullptr ? earlier->type : own)},
                             num_edges(), "1")
                  .values;
    result.reading += ", weights from " + excerpt(std::get<std::string>(*chosen));
    all.erase(std::get<std::string>(*chosen));
  }
  // No other attribute of edges may have the weights' name.
  if (auto node = all.extract(kWeights.name); node && !read.drop_weights)
    all.insert_or_assign("edge_weight", std::move(node.mapped()));
  return weights;
}

ColumnList Document::take_columns(Owner owner) {
  const text::Request& request = job_.request;
  const bool of_edges = owner == Owner::edges;
  std::vector<AttributeColumn> asked =
      of_edges ? request.read.attributes : request.read.vertex_attributes;
  if (std::erase(asked, AttributeColumn{"all"}) > 0 || asked.empty()) {
    for (const auto& [name, texts] : texts_of(owner)) {
      if (!passed_.contains(name) &&
          std::ranges::count(asked, Column(name), &AttributeColumn::column) == 0)
        asked.push_back({name});
    }
  }
  ColumnList columns;
  std::vector<std::string> names;
  for (const auto& [column, name, given] : asked) {
    constexpr std::array kTypes{AttributeType::int64, AttributeType::float64,
                                AttributeType::category};
    const Texts& texts = texts_called(owner, column);
    const ColumnKey key{Role::attribute,
                        names.emplace_back(name.empty() ? std::get<std::string>(column) : name)};
    const ColumnType* const earlier =
        find_key(of_edges ? request.columns : request.vertex_columns, key);
    const ColumnType type =
        earlier != nullptr && !given
            ? *earlier
            : raw_column(key, given.value_or(kTypes.at(static_cast<std::size_t>(texts.kind()))));
    columns.push_back(texts.to_column(job_.host(), input_.name(), type, count_of(owner)));
  }
  if (const auto fault = fault_in_names(names, owner)) refuse(*fault + "; rename it", 0);
  std::ranges::sort(columns, {}, &TableColumn::key);
  return columns;
}

VertexSet Document::take_vertices() {
  const text::Request& request = job_.request;
  VertexSet set{vertices_, 0, labels_.finish(job_.host()), take_columns(Owner::vertices)};
  std::optional<Labels> ids = as_integers(job_.host(), *set.labels);
  if (request.asks_for_names()) ids.reset();
  if (!ids && (request.keeps_ids() || request.build.ids == Ids::compact ||
               (request.ids && !request.asks_for_names())))
    refuse(
        "its vertices have names, and the options or an earlier input ask for integers; pass `.ids "
        "= Ids::names`",
        0);
  if (!ids) return set;
  set.labels = ids;
  const std::optional<std::int64_t> base =
      base_of(as_signed(job_.host(), ids->values).as<std::int64_t>());
  if (base && !request.ids && !gives_labels(request.read) && request.build.ids != Ids::compact)
    return {vertices_, *base, std::nullopt, set.columns};
  if (request.keeps_ids())
    refuse("its vertices are not numbered in their order; leave out `.ids` and `.vertices`", 0);
  return set;
}

/// Where only some edges are undirected, their reverses follow all the edges.
EdgeTable Document::take_edges(InputResult& result) {
  const Executor& host = job_.host();
  EdgeTable edges = allocate_edges(host, num_edges(), ElementType::int64, {});
  for (const int side : {0, 1}) {
    for (std::int64_t at = 0; const Key* const key : ends_.at(side)) {
      const auto is_it = [&](const auto& other) { return &other.second == key; };
      if (key->vertex < 0)
        refuse(fmt::format("an edge leads to {}, which is not among the vertices; declare it",
                           excerpt(std::ranges::find_if(keys_, is_it)->first)),
               key->first_line);
      edges.side(side).as<std::int64_t>()[at++] = key->vertex;
    }
  }
  const auto undirected = std::ranges::count(is_directed_, false);
  if (num_edges() > 0 ? undirected == num_edges() : !is_last_directed_)
    result.declared.symmetry = Symmetry::mirrored;
  return edges;
}

void Document::name_ends(const VertexSet& vertices, EdgeTable& edges, InputResult& result) const {
  Declaration& declared = result.declared;
  if (!vertices.labels) {
    std::tie(declared.vertices, declared.base) =
        std::pair(Shape{vertices_, vertices_}, vertices.base);
    return;
  }
  const Executor& host = job_.host();
  const bool has_names = vertices.labels->name_offsets.has_value();
  const Array ids = has_names ? copy_into(job_.executor, job_.names.intern(*vertices.labels), host)
                              : as_signed(host, vertices.labels->values);
  declared.ids.fill(has_names ? IdKind::name : IdKind::integer);
  const bool is_unsigned = vertices.labels->values.type() == ElementType::uint64;
  if (id_range(host, ids).min < 0)
    result.marks |= is_unsigned ? text::kUnsignedId : text::kNegativeId;
  for (const int side : {0, 1}) edges.side(side) = gather(host, ids, edges.side(side));
  result.known_ids = {ids, input_.name()};
  // Other labels may give the order, and these vertices are then still the graph's.
  if (gives_labels(job_.request.read) || job_.request.ids) result.lone_ids[0].push_back(ids);
}

InputResult Document::finish(std::string_view format,
                             const std::vector<std::string>& weight_names) {
  const Executor& host = job_.host();
  InputResult result{.edges = num_edges(), .reading = std::string(format)};
  const VertexSet vertices = take_vertices();
  EdgeTable edges = take_edges(result);
  if (const std::optional<Array> weights = take_weights(weight_names, result))
    edges.columns.push_back({kWeights, *weights});
  result.declared.columns = schema_of(edges.columns);
  accept_attributes(host, to_attributes(take_columns(Owner::edges)), Role::attribute, job_.names,
                    edges, result.declared.columns);
  result.marks = marks_of_integers(host, edges.columns);
  name_ends(vertices, edges, result);
  if (!vertices.columns.empty()) result.vertex_values.fill({vertices});
  if (!passed_.empty())
    result.reading +=
        ", without the lists and records " + excerpts({passed_.begin(), passed_.end()});

  const std::int64_t largest =
      std::max(largest_id_of(host, edges.sources), largest_id_of(host, edges.destinations));
  const auto store = [&](const EdgeTable& some) {
    job_.store.append(
        job_.store.reserve_copy(copy_into(job_.executor, some, job_.executor), largest));
  };
  store(edges);
  std::vector<std::int64_t> mirrored;
  for (std::int64_t at = 0; at < num_edges() && result.declared.symmetry == Symmetry::none &&
                            !job_.request.read.no_symmetrize;
       ++at) {
    if (!is_directed_[at] && ends_[0][at] != ends_[1][at]) mirrored.push_back(at);
  }
  const auto pick = [&](const Array& values) { return gather(host, values, mirrored); };
  if (!mirrored.empty())
    store({pick(edges.destinations), pick(edges.sources), map_columns(edges.columns, pick)});
  result.edges += std::ssize(mirrored);
  job_.executor.synchronize();
  return result;
}

}  // namespace csrforge::documents
