#ifndef NAMEKEEP_PASSES_NORMAL_NEEDS_H_
#define NAMEKEEP_PASSES_NORMAL_NEEDS_H_

#include <cstdint>

#include "namekeep/passes/analysis/liveness.h"
#include "namekeep/passes/normal/facts.h"

namespace namekeep::normal {

// What the outputs of a module needed when this was made.
class Needs {
 public:
  explicit Needs(const Facts& facts)
      : liveness_(facts.module()), counts_(facts.module().value_ids().size()) {
    const Module& module = facts.module();
    for (const GraphId root : module.root_graphs()) liveness_.Keep(root);
    for (const UseId use : module.use_ids()) {
      if (!IsRead(module.kind(use)) || !module.value(use).valid()) continue;
      const NodeId user = module.user(use);
      if (!user.valid() || (IsLive(user) && facts.RowOf(user).role !=
                                                dialects::Role::kShapeQuery)) {
        ++counts_[module.value(use)];
      }
    }
  }

  bool IsLive(NodeId node) const { return liveness_.IsLive(node); }
  // Of its elements, by graphs and by live nodes. 0 for a later value.
  uint32_t CountReads(ValueId value) const {
    return counts_.GetOrDefault(value);
  }

 private:
  internal::Liveness liveness_;
  IdVector<ValueId, uint32_t> counts_;
};

}  // namespace namekeep::normal

#endif  // NAMEKEEP_PASSES_NORMAL_NEEDS_H_
