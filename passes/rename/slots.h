#ifndef NAMEKEEP_PASSES_RENAME_SLOTS_H_
#define NAMEKEEP_PASSES_RENAME_SLOTS_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/passes/report/diagnostic_list.h"

namespace namekeep::internal {

// One value may fill several slots: an input and an output, or two outputs.
// This gives an output a copy of its own, under the same name, where the rules
// by position name it otherwise than the value's first slot.
class PartedSlots {
 public:
  explicit PartedSlots(Module& module) : module_(module) {}

  void Part(GraphId graph, const RenameOptions& rules);

  // After the renaming. A copy that still has its original's name goes again.
  void Finish(NameMap& renames, DiagnosticList& diagnostics);
  // In place of that, if the renaming was refused.
  void Undo();

 private:
  void TakeOut(NodeId copy);

  Module& module_;
  uint64_t revision_ = module_.revision();
  uint64_t structure_revision_ = module_.structure_revision();
  std::vector<NodeId> copies_;
  std::vector<UseId> inseparable_;  // The format has no node that copies.
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_SLOTS_H_
