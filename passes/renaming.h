#ifndef NAMEKEEP_PASSES_RENAMING_H_
#define NAMEKEEP_PASSES_RENAMING_H_

#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/ir/holders.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/passes/diagnostic_list.h"
#include "namekeep/passes/pass.h"

namespace namekeep::internal {

// New names for any holders, which take effect all at once or not at all. Every
// renaming pass but NameFixPass works through this.
class Renaming {
 public:
  explicit Renaming(Module& module) : module_(module) {}

  // Plans a name, once a holder. Tied values must all get the same. With
  // `may_share`, it is no collision to meet a holder that stays as it is or
  // may share too.
  void Plan(Holder holder, NameId name, bool may_share = false);

  // Records that the holder would have been renamed, but for being pinned.
  void NotePinned(Holder holder) { pinned_.push_back(holder); }

  NameId OldName(Holder holder) const { return NameOf(module_, holder); }
  NameId NewName(Holder holder) const {
    const Step step = steps_.Get(holder);
    return step.changes ? step.name : OldName(holder);
  }
  bool MustStandAlone(Holder holder) const {
    const Step step = steps_.Get(holder);
    return step.changes && !step.may_share;
  }

  // Renames, unless a name is too long or would collide. It is for the caller
  // to put `diagnostics` into the result.
  absl::StatusOr<PassResult> Apply(DiagnosticList& diagnostics) &&;

 private:
  struct Step {
    NameId name;
    bool changes = false;
    bool may_share = false;
  };

  // Whether two names become one, and whether one name becomes two.
  struct Regrouping {
    bool joins = false;
    bool splits = false;
  };

  Regrouping Compare(HolderKind kind) const;
  void WarnOfSplits(DiagnosticList& diagnostics) const;
  void ReportPinned(DiagnosticList& diagnostics) const;

  Module& module_;
  HolderTable<Step> steps_;
  NameMap renames_;
  std::vector<Holder> pinned_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAMING_H_
