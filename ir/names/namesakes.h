#ifndef NAMEKEEP_IR_NAMES_NAMESAKES_H_
#define NAMEKEEP_IR_NAMES_NAMESAKES_H_

#include <cstddef>
#include <cstdint>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"

namespace namekeep::internal {

// Numbers the holders that share a kind and a name, as a file would have them:
// dimensions of one name and root graph are one. It does not follow later
// edits.
class Namesakes {
 public:
  explicit Namesakes(const Roster& roster);

  // From 0, in the order of ForEachHolder.
  uint32_t Nth(Holder holder) const { return ordinals_.Get(holder) - 1; }

  // The invalid name stands for the unnamed.
  uint32_t Count(HolderKind kind, NameId name) const {
    return counts_[kind].GetOrDefault(SlotOf(name));
  }

  // Whether another dimension of its root graph has the same name.
  bool IsMerged(Holder holder) const { return merged_.Get(holder); }

  // An index for each name, and one for the unnamed.
  static NameId SlotOf(NameId name) {
    return NameId(name.valid() ? size_t{name.index()} + 1 : 0);
  }

 private:
  HolderTable<uint32_t> ordinals_;  // From 1.
  HolderTable<bool> merged_;
  ByKind<IdVector<NameId, uint32_t>> counts_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_NAMES_NAMESAKES_H_
