#include "namekeep/ir/names/namesakes.h"

#include <utility>

#include "absl/container/flat_hash_map.h"

namespace namekeep::internal {

Namesakes::Namesakes(const Roster& roster) {
  absl::flat_hash_map<std::pair<GraphId, NameId>, Holder> first_dims;
  for (const HolderKind kind : kHolderKinds) {
    roster(kind, [&](Holder holder, GraphId graph, NameId name) {
      const Holder first =
          kind == HolderKind::kDim
              ? first_dims.try_emplace(std::pair(graph, name), holder)
                    .first->second
              : holder;
      if (first == holder) {
        return ordinals_.Set(holder, ++counts_[kind].Grow(SlotOf(name)));
      }
      ordinals_.Set(holder, ordinals_.Get(first));
      merged_.Set(first, true);
      merged_.Set(holder, true);
    });
  }
}

}  // namespace namekeep::internal
