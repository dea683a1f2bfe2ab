#ifndef NAMEKEEP_PASSES_RENAME_RENAMING_H_
#define NAMEKEEP_PASSES_RENAME_RENAMING_H_

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/core/pending_name.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/report/diagnostic_list.h"

namespace namekeep::internal {

// New names for any holders, which take effect all at once or not at all. Every
// renaming pass but NameFixPass works through this.
class Renaming {
 public:
  explicit Renaming(Module& module);

  // Plans a name, once a holder. Tied values must all get the same. With
  // `may_share`, it is no collision to meet a holder that stays as it is or
  // may share too.
  void Plan(Holder holder, NameId name, bool may_share = false);

  // As Plan, for text. It is interned some calls later, once its place in the
  // name table is in cache, so NewName knows nothing of it before Apply.
  void PlanText(Holder holder, std::string_view name);

  // Records that the holder would have been renamed, but for being pinned.
  void NotePinned(Holder holder) { pinned_.push_back(holder); }

  // Says that the edges are as meant, whatever the file leaves in doubt.
  void TrustEdges() { trusts_edges_ = true; }

  NameId OldName(Holder holder) const { return NameOf(module_, holder); }
  NameId NewName(Holder holder) const {
    const Step step = steps_.Get(holder);
    return step.changes ? step.name : OldName(holder);
  }
  bool MustStandAlone(Holder holder) const {
    const Step step = steps_.Get(holder);
    return step.changes && !step.may_share;
  }

  // Renames, unless a name is too long or would collide, or namesakes would be
  // parted whose reads are in doubt. It is for the caller
  // to put `diagnostics` into the result.
  absl::StatusOr<PassResult> Apply(DiagnosticList& diagnostics) &&;

 private:
  struct Step {
    NameId name;
    bool changes = false;
    bool may_share = false;
  };

  struct Waiting {
    std::optional<Holder> holder;
    std::string text;
    std::optional<PendingName> name;
  };

  // Plans the text that has waited longest, and returns its place.
  Waiting& PlanOldest();
  bool TwoNamesBecomeOne(HolderKind kind) const;
  bool OneValueNameBecomesTwo() const;
  void WarnOfWeights(DiagnosticList& diagnostics) const;
  absl::Status CheckImpliedNames() const;
  void ReportPinned(DiagnosticList& diagnostics) const;

  Module& module_;
  size_t old_name_count_ = module_.names().size();
  HolderTable<Step> steps_;
  NameMap renames_;
  bool trusts_edges_ = false;
  std::vector<Holder> pinned_;
  // Ids count up, so a name from here on is new to the module and to the plan.
  size_t first_unseen_name_ = old_name_count_;
  ByKind<bool> has_seen_name_;
  std::array<Waiting, 16> waiting_;
  size_t oldest_ = 0;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_RENAMING_H_
