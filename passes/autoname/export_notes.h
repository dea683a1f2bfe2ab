#ifndef NAMEKEEP_PASSES_AUTONAME_EXPORT_NOTES_H_
#define NAMEKEEP_PASSES_AUTONAME_EXPORT_NOTES_H_

#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// What PyTorch's dynamo exporter has left in a model's metadata. It knows
// nothing of any other model, nor of metadata that has been stripped.
class ExportNotes {
 public:
  explicit ExportNotes(const Module& module);

  // Whether the exporter made the name up, as "linear_3" and "node_linear_3".
  bool MadeUpForValue(std::string_view name) const {
    return identifiers_.contains(name);
  }
  bool MadeUpForNode(std::string_view name) const;

  // Of the module that the node came from, such as "layers.0.mlp"; may be
  // empty.
  std::string_view PathOf(NodeId node) const {
    return nodes_.GetOrDefault(node).has_absorbed ? "" : PathOfResult(node);
  }
  // The same, but that of the normalisation for a layer that has absorbed one.
  std::string_view PathOfResult(NodeId node) const {
    return nodes_.GetOrDefault(node).path;
  }
  // Whether the call that became the node was given the checkpoint's `tensor`.
  bool Reads(NodeId node, std::string_view tensor) const;
  // The one tensor from which the constant was computed; may be empty.
  std::string_view FoldedFrom(std::string_view constant) const;

 private:
  struct NodeNotes {
    std::string_view path;
    std::string_view call;
    bool has_absorbed = false;
  };

  void AddCall(NodeId node, std::string_view call);

  IdVector<NodeId, NodeNotes> nodes_;
  absl::flat_hash_set<std::string_view> identifiers_;
  // By name, since a note may outlive the constant that a quantiser replaced.
  absl::flat_hash_map<std::string_view, std::string_view> folded_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_AUTONAME_EXPORT_NOTES_H_
