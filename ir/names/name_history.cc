#include "namekeep/ir/name_history.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/support/arrays/background.h"

namespace namekeep {
namespace {

using internal::HolderTable;
using internal::IsErased;
using internal::NameOf;

// In place of the name of a holder that was not there.
constexpr NameId kAbsent(UINT32_MAX - 1);

size_t CountOf(const Module& module, HolderKind kind) {
  switch (kind) {
    case HolderKind::kValue:
      return module.value_ids().size();
    case HolderKind::kNode:
      return module.node_ids().size();
    case HolderKind::kDim:
      return module.dim_ids().size();
    case HolderKind::kTensor:
      return module.tensor_ids().size();
    case HolderKind::kSignature:
      return module.signature_ids().size();
    case HolderKind::kGraph:
    case HolderKind::kFunction:
      break;
  }
  return module.graph_ids().size();
}

// The kind is a constant, so that the loop has no switch.
template <HolderKind kKind>
void CopyNames(
    const Module& module,
    std::array<internal::LargeVector<NameId>, kHolderKindCount>& all) {
  auto& names = all[static_cast<size_t>(kKind)];
  names.resize(CountOf(module, kKind));
  for (size_t i = 0; i < names.size(); ++i) {
    const Holder holder(kKind, i);
    const bool is_absent =
        IsErased(module, holder) ||
        (kKind == HolderKind::kFunction &&
         module.role(holder.function()) != GraphRole::kFunction);
    names[i] = is_absent ? kAbsent : NameOf(module, holder);
  }
}

}  // namespace

// Where the successions have taken each holder's name.
class NameHistory::Lineage {
 public:
  explicit Lineage(const NameHistory& history)
      : history_(history), module_(history.module_) {
    const auto noted = module_.successions().subspan(history.first_succession_);
    for (const Succession& each : noted) HandOver(each);
    // Backwards, so that each heir's own fate is known.
    for (auto each = noted.rbegin(); each != noted.rend(); ++each) {
      const Holder survivor = SurvivorOf(each->heir);
      if (!IsErased(module_, survivor)) survivors_.Set(each->old, survivor);
    }
    FindUnnoted(HolderKind::kValue);
    FindUnnoted(HolderKind::kNode);
  }

  FormerName FateOf(Holder holder, NameId name) const {
    const Holder bearer = bearers_.Of(holder);
    const Holder survivor = SurvivorOf(bearer);
    if (IsErased(module_, survivor)) {
      return {holder, name, NameFate::kGone, bearer, NameId()};
    }
    const NameId now = NameOf(module_, survivor);
    const NameFate own = now == name ? NameFate::kKept : NameFate::kRenamed;
    return {holder, name, survivor == bearer ? own : NameFate::kMerged,
            survivor, now};
  }

  std::vector<Succession> unnoted;

 private:
  // Leads from holders to others of their kind; each to itself until it is set.
  class Links {
   public:
    Holder Of(Holder holder) const {
      const uint32_t number = numbers_.Get(holder);
      return number == 0 ? holder : Holder(holder.kind(), number - 1);
    }
    void Set(Holder from, Holder to) { numbers_.Set(from, to.index() + 1); }

   private:
    HolderTable<uint32_t> numbers_;
  };

  Holder SurvivorOf(Holder holder) const {
    return IsErased(module_, holder) ? survivors_.Of(holder) : holder;
  }

  void HandOver(const Succession& succession) {
    if (!succession.takes_name) return;
    const Holder first = origins_.Of(succession.old);
    const Holder second = origins_.Of(succession.heir);
    origins_.Set(succession.heir, first);
    bearers_.Set(first, succession.heir);
    origins_.Set(succession.old, second);
    bearers_.Set(second, succession.old);
  }

  void FindUnnoted(HolderKind kind) {
    const auto& names = history_.names_[static_cast<size_t>(kind)];
    IdVector<NameId, std::optional<Holder>> newcomers;
    for (size_t i = names.size(); i < CountOf(module_, kind); ++i) {
      const Holder holder(kind, i);
      if (!IsErased(module_, holder) && NameOf(module_, holder).valid() &&
          !history_.OldName(origins_.Of(holder)).has_value()) {
        newcomers.Grow(NameOf(module_, holder)) = holder;
      }
    }
    const auto succeed = [&](Holder old, NameId name) {
      unnoted.push_back({old, *newcomers[name], /*takes_name=*/true});
      newcomers[name].reset();
      HandOver(unnoted.back());
    };
    for (const ValueId value : history_.interface_) {
      if (kind != HolderKind::kValue) break;
      const NameId name = names[value.index()];
      const Holder bearer = bearers_.Of(Holder(value));
      if (const auto heir = newcomers.GetOrDefault(name);
          heir.has_value() && module_.is_interface(heir->value()) &&
          !module_.is_interface(bearer.value())) {
        succeed(bearer, name);
      }
    }
    for (size_t i = 0; newcomers.size() > 0 && i < names.size(); ++i) {
      const Holder bearer = bearers_.Of({kind, i});
      if (newcomers.GetOrDefault(names[i]).has_value() &&
          IsErased(module_, bearer) &&
          module_.eraser(bearer) == module_.running_pass()) {
        succeed(bearer, names[i]);
      }
    }
  }

  const NameHistory& history_;
  const Module& module_;
  Links origins_;    // To the holder whose name each carries.
  Links bearers_;    // The other way.
  Links survivors_;  // To what replaced each, and is still there.
};

NameHistory::NameHistory(const Module& module)
    : module_(module), first_succession_(module.successions().size()) {
  auto nodes = internal::InBackground(module.node_ids().size(), [&] {
    CopyNames<HolderKind::kNode>(module, names_);
  });
  CopyNames<HolderKind::kValue>(module, names_);
  CopyNames<HolderKind::kGraph>(module, names_);
  CopyNames<HolderKind::kDim>(module, names_);
  CopyNames<HolderKind::kTensor>(module, names_);
  CopyNames<HolderKind::kSignature>(module, names_);
  CopyNames<HolderKind::kFunction>(module, names_);
  for (const GraphId root : module.root_graphs()) {
    if (!module.is_entry(root)) continue;
    for (const ValueId input : module.inputs(root)) interface_.push_back(input);
    for (const ValueId output : module.outputs(root)) {
      if (output.valid()) interface_.push_back(output);
    }
  }
  nodes.get();
}

std::optional<NameId> NameHistory::OldName(Holder holder) const {
  const auto& names = names_[static_cast<size_t>(holder.kind())];
  if (holder.index() >= names.size() || names[holder.index()] == kAbsent) {
    return std::nullopt;
  }
  return names[holder.index()];
}

void NameHistory::ForEach(
    absl::FunctionRef<void(const FormerName&)> visit) const {
  const Lineage lineage(*this);
  for (size_t kind = 0; kind < kHolderKindCount; ++kind) {
    for (size_t i = 0; i < names_[kind].size(); ++i) {
      if (names_[kind][i] == kAbsent) continue;
      visit(
          lineage.FateOf({static_cast<HolderKind>(kind), i}, names_[kind][i]));
    }
  }
}

NameTally NameHistory::Tally() const {
  NameTally tally;
  ForEach([&](const FormerName& former) {
    if (!former.name.valid()) return;
    tally.kept += former.fate == NameFate::kKept ? 1 : 0;
    tally.renamed += former.fate == NameFate::kRenamed ? 1 : 0;
    tally.merged += former.fate == NameFate::kMerged ? 1 : 0;
    tally.gone += former.fate == NameFate::kGone ? 1 : 0;
  });
  return tally;
}

NameMap NameHistory::Renames() const {
  NameMap renames;
  ForEach([&](const FormerName& former) {
    // A merged name's own holder survives where it took the other's name.
    if (former.name != former.new_name && (former.fate == NameFate::kRenamed ||
                                           (former.fate == NameFate::kMerged &&
                                            former.bearer == former.holder))) {
      renames.push_back({former.bearer, former.name, former.new_name});
    }
  });
  return renames;
}

std::vector<Succession> NameHistory::UnnotedSuccessions() const {
  return Lineage(*this).unnoted;
}

}  // namespace namekeep
