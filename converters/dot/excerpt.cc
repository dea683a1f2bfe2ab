#include "namekeep/converters/dot/excerpt.h"

#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"

namespace namekeep::dot_format {

void Excerpt::Add(const Module& module, GraphId graph) {
  for (; graph.valid() && !Has(graph); graph = module.enclosing_graph(graph)) {
    graphs_.Grow(graph) = true;
  }
}

void Excerpt::Add(const Module& module, ValueId value,
                  std::vector<NodeId>& neighbours) {
  if (!value.valid() || Has(value)) return;
  values_.Grow(value) = true;
  Add(module, module.graph(value));
  neighbours.push_back(module.producer(value));
  for (const UseId use : module.uses(value)) {
    if (IsRead(module.kind(use))) {
      neighbours.push_back(module.user(use).valid()
                               ? module.user(use)
                               : module.parent_node(module.graph(use)));
    }
  }
}

absl::StatusOr<Excerpt> Excerpt::Of(const Module& module,
                                    std::string_view around, size_t depth) {
  Excerpt excerpt;
  if (around.empty()) return excerpt;
  excerpt.is_whole_ = false;
  const NameId name = module.names().Find(around);
  std::vector<NodeId> ring;
  std::vector<NodeId> next;
  const auto add_node = [&](NodeId node) {
    if (!node.valid() || excerpt.Has(node)) return;
    excerpt.nodes_.Grow(node) = true;
    excerpt.Add(module, module.graph(node));
    for (const ValueId value : module.results(node)) {
      excerpt.Add(module, value, next);
    }
    for (const ValueId value : module.operands(node)) {
      // A shared constant would bring in the whole model.
      std::vector<NodeId> ignored;
      excerpt.Add(module, value,
                  value.valid() && module.data(value).valid() ? ignored : next);
    }
  };
  for (const ValueId value : module.value_ids()) {
    if (name.valid() && !module.is_erased(value) &&
        module.name_id(value) == name) {
      excerpt.Add(module, value, next);
    }
  }
  for (const NodeId node : module.node_ids()) {
    if (name.valid() && !module.is_erased(node) &&
        module.name_id(node) == name) {
      add_node(node);
    }
  }
  if (excerpt.graphs_.size() == 0) {
    return NotFound("no value or node is called ", Quote(around), "; ",
                    Cite(Action::kList), " shows the names");
  }
  for (size_t step = 0; step < depth && !next.empty(); ++step) {
    ring = std::exchange(next, {});
    for (const NodeId node : ring) add_node(node);
  }
  return excerpt;
}

}  // namespace namekeep::dot_format
