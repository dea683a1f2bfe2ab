#ifndef NAMEKEEP_PASSES_NODE_REPLACER_H_
#define NAMEKEEP_PASSES_NODE_REPLACER_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep {

struct ReplacerOptions {
  // A named result is then never merged into another value, but copies it.
  bool keeps_every_name = false;
  // The kind of node that copies a value. Empty goes by the operator sets.
  std::string copy_kind;
};

// Puts values in the place of a node's results, and keeps the names.
//
// Where the value is new, the result itself goes on: it keeps its id, name,
// type and annotations, and only gets another producer, which inherits from the
// node. Where the value is not, the result is merged into it. That value keeps
// its name, unless the result's is the interface's or pinned. A copy stands
// between the two where such names meet, where an annotation would be lost,
// where a graph would return a value twice or one that it does not compute, and
// where a namesake could hide the name that survives.
class NodeReplacer {
 public:
  // While it lives, only it may add outputs or annotations, or repeat names.
  explicit NodeReplacer(Module& module, ReplacerOptions options = {})
      : module_(module), options_(std::move(options)) {}

  // Erases `node`. There is a value for each result, which may be invalid where
  // nothing needs that. Values from `first_new` on are new, if they are
  // unnamed. Returns false, changing nothing, if a result would be missed, if a
  // copy is needed and the module has none, or if `node` is that very copy.
  bool Replace(NodeId node, absl::Span<const ValueId> values,
               ValueId first_new);

 private:
  struct Roles {
    bool is_contested = false;  // It has a namesake in its graph or below.
    bool is_returned = false;
    bool is_annotated = false;
  };

  Roles RolesOf(ValueId value);
  bool IsNew(ValueId value, ValueId first_new) const;
  bool CanMerge(ValueId result, ValueId value);
  bool CanStandIn(ValueId value, GraphId graph, bool takes_name);
  bool Merge(ValueId result, ValueId value);
  bool CanBecomeInitializer(ValueId result);
  std::string_view CopyKindFor(ValueId result) const;
  // Returns the result's new producer, if it has one.
  NodeId Succeed(ValueId result, ValueId value, ValueId first_new);

  Module& module_;
  ReplacerOptions options_;
  std::optional<IdVector<ValueId, Roles>> roles_;  // Found when first needed.
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_NODE_REPLACER_H_
