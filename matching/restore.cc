#include "namekeep/matching/restore.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/names/scoped_names.h"
#include "namekeep/ir/names/stems.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/ir/walk.h"
#include "namekeep/matching/evidence/checkpoint.h"
#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/dependents.h"
#include "namekeep/matching/matcher/interface_pairs.h"
#include "namekeep/matching/matcher/match.h"
#include "namekeep/matching/matcher/merged_dims.h"
#include "namekeep/matching/matcher/pairing.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/report/diagnostic_list.h"
#include "namekeep/passes/text/symbols.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {
namespace {

using internal::NameOf;
using matching::Likelihood;

// Decides every holder's name, and changes none.
class NamePlan {
 public:
  NamePlan(Module& module, const Module& reference,
           const matching::Pairing& pairing,
           absl::Span<const matching::DerivedName> derived, bool is_whole)
      : module_(module),
        reference_(reference),
        pairing_(pairing),
        is_whole_(is_whole) {
    for (const HolderKind kind : internal::kHolderKinds) {
      if (kind == HolderKind::kNode && !module.rules().nodes_have_names) {
        continue;
      }
      internal::ForEachHolder(
          module, kind,
          [&](Holder holder, GraphId /*graph*/) { Want(holder); });
    }
    Derive(derived);
    if (is_whole && !pinned_name_differs_) return;
    DropClashes();
    for (const HolderKind kind :
         {HolderKind::kValue, HolderKind::kNode, HolderKind::kDim}) {
      MakeRoom(kind);
    }
  }

  bool IsRestored(Holder holder) const {
    return wishes_.Get(holder).is_restored;
  }
  bool IsDerived(Holder holder) const { return wishes_.Get(holder).is_derived; }
  NameId NewName(Holder holder) const {
    const Wish wish = wishes_.Get(holder);
    return wish.is_restored || wish.name.valid() ? wish.name
                                                 : NameOf(module_, holder);
  }

 private:
  struct Wish {
    NameId name;
    bool is_restored = false;
    bool is_derived = false;
  };

  void Set(Holder holder, Wish wish) {
    wishes_.Set(holder, wish);
    if (!holder.value().valid()) return;
    for (const ValueId tied : module_.tied_values(holder.value())) {
      wishes_.Set(Holder(tied), wish);
    }
  }

  void Want(Holder holder) {
    const std::optional<Holder> other = pairing_.second(holder);
    if (!other.has_value() || IsRestored(holder)) return;
    const NameId name = module_.names().Intern(
        reference_.names().text(NameOf(reference_, *other)));
    const bool is_needed =
        holder.value().valid() && module_.rules().names_required;
    if (internal::IsPinned(module_, holder) &&
        name != NameOf(module_, holder)) {
      pinned_name_differs_ = true;
    } else if (name.valid() || (is_whole_ && !is_needed)) {
      Set(holder, {name, true});
    }
  }

  // A name that is derived from the reference already stays, and the first
  // claim on a name wins.
  void Derive(absl::Span<const matching::DerivedName> derived) {
    absl::flat_hash_set<std::tuple<HolderKind, GraphId, NameId>> given;
    for (const bool keeps : {true, false}) {
      for (const auto& [holder, base, suffix] : derived) {
        const NameId now = NameOf(module_, holder);
        const std::string_view stem =
            reference_.names().text(NameOf(reference_, base));
        if (!now.valid() || IsRestored(holder) ||
            internal::IsPinned(module_, holder) || stem.empty() ||
            stem.size() + suffix.size() > kMaxNameBytes ||
            (keeps && suffix.empty()) ||
            (keeps &&
             internal::StemOf(module_.names().text(now), [&](std::string_view
                                                                 each) {
               return reference_.names().Find(each).valid();
             }).empty())) {
          continue;
        }
        const NameId name =
            keeps ? now : module_.names().Intern(absl::StrCat(stem, suffix));
        const GraphId root =
            holder.value().valid()
                ? module_.root_graph(module_.graph(holder.value()))
                : GraphId();
        if ((suffix.empty() ||
             !reference_.names().Find(module_.names().text(name)).valid()) &&
            given.emplace(holder.kind(), root, name).second) {
          Set(holder, {name, true, /*is_derived=*/!suffix.empty()});
        }
      }
    }
  }

  // The reference may have had namesakes in graphs that have since become one.
  // The interface comes first, and a pinned name before that.
  void DropClashes() {
    internal::ScopedNames<ValueId> values(module_.names().size());
    IdVector<NameId, GraphId> node_homes(module_.names().size());
    IdVector<GraphId, std::vector<ValueId>> undefined(
        module_.graph_ids().size());
    for (const ValueId value : module_.value_ids()) {
      if (module_.kind(value) == ValueKind::kUndefined) {
        undefined[module_.graph(value)].push_back(value);
      }
    }
    for (const WalkStep& step : Walk(module_)) {
      if (step.event == WalkStep::kLeaveGraph) values.LeaveScope();
      if (step.event != WalkStep::kEnterGraph) continue;
      values.EnterScope();
      const auto claim = [&](ValueId value) {
        if (!value.valid() ||
            !(IsRestored(Holder(value)) || module_.is_pinned(value))) {
          return;
        }
        const ValueId owner = values.Get(NewName(Holder(value)));
        if (!owner.valid()) {
          if (NewName(Holder(value)).valid()) {
            values.Set(NewName(Holder(value)), value);
          }
        } else if (owner == value || module_.are_tied(owner, value)) {
          return;
        } else if (!module_.is_pinned(value)) {
          Set(Holder(value), {});
        } else if (NewName(Holder(owner)) != module_.name_id(owner)) {
          Set(Holder(owner), {});  // The pinned value would capture its uses.
        }
      };
      ForEachDefinition(module_, step.graph, [&](ValueId value) {
        if (module_.is_pinned(value)) claim(value);
      });
      for (const ValueId value : module_.inputs(step.graph)) claim(value);
      for (const ValueId value : module_.outputs(step.graph)) claim(value);
      ForEachDefinition(module_, step.graph, claim);
      for (const ValueId value : undefined[step.graph]) claim(value);
      for (const NodeId node : module_.nodes(step.graph)) {
        if (IsRestored(Holder(node)) && NewName(Holder(node)).valid() &&
            std::exchange(node_homes[NewName(Holder(node))], step.graph) ==
                step.graph) {
          Set(Holder(node), {});
        }
      }
    }
  }

  // Namesakes that give way stay namesakes, so that no binding changes.
  void MakeRoom(HolderKind kind) {
    NameAllocator allocator(module_.names(), module_.rules().suffix_separator);
    IdVector<NameId, bool> is_restored(module_.names().size());
    internal::ForEachHolder(
        module_, kind, [&](Holder holder, GraphId /*graph*/) {
          allocator.Reserve(NewName(holder));
          if (IsRestored(holder) && NewName(holder).valid()) {
            is_restored[NewName(holder)] = true;
          }
        });
    // A name of the reference on another tensor would be a wrong one.
    internal::ForEachHolder(
        reference_, kind, [&](Holder holder, GraphId /*graph*/) {
          allocator.Reserve(module_.names().Intern(
              reference_.names().text(NameOf(reference_, holder))));
        });
    absl::flat_hash_map<NameId, NameId> substitutes;
    internal::ForEachHolder(
        module_, kind, [&](Holder holder, GraphId /*graph*/) {
          const NameId name = NameOf(module_, holder);
          if (IsRestored(holder) || internal::IsPinned(module_, holder) ||
              !is_restored.GetOrDefault(name)) {
            return;
          }
          NameId& substitute = substitutes[name];
          if (!substitute.valid()) substitute = allocator.Allocate(name);
          wishes_.Set(holder, {substitute, false});
        });
  }

  Module& module_;
  const Module& reference_;
  const matching::Pairing& pairing_;
  bool is_whole_;
  bool pinned_name_differs_ = false;
  internal::HolderTable<Wish> wishes_;
};

// All but the calls of its own functions, which an optimiser may inline.
absl::flat_hash_set<std::string_view> OperatorsOf(const Module& module) {
  absl::flat_hash_set<std::string_view> kinds;
  for (const NodeId node : module.node_ids()) {
    if (!module.is_erased(node)) kinds.insert(module.kind(node));
  }
  for (const GraphId graph : module.graph_ids()) {
    if (module.role(graph) == GraphRole::kFunction) {
      kinds.erase(module.function_label(graph).first);
    }
  }
  return kinds;
}

// That inputs and outputs look alike is no evidence, except across formats.
bool AreRelated(const Module& module, const Module& reference,
                const matching::Match& match) {
  const auto format_of = [](const Module& each) {
    const Source* source = each.source();
    return source != nullptr ? source->format() : "";
  };
  for (const matching::DerivedName& name : match.derived) {
    const ValueId base = name.second.value();
    if (!base.valid() || !reference.is_interface(base)) return true;
  }
  if (match.likelihood == Likelihood::kCheckpoint) {
    const auto tensors = reference.initializers(reference.main_graph());
    return !match.ambiguous.empty() ||
           std::any_of(tensors.begin(), tensors.end(), [&](ValueId each) {
             return match.all.values.first(each).valid();
           });
  }
  if (matching::HaveNoDialectInCommon(module, reference) ||
      format_of(module) != format_of(reference)) {
    return true;
  }
  const matching::Pairing& pairing =
      match.proved.has_value() ? *match.proved : match.all;
  for (const NodeId node : module.node_ids()) {
    if (pairing.nodes.second(node).valid()) return true;
  }
  for (const ValueId value : module.value_ids()) {
    const NodeId producer = module.producer(value);
    const bool is_data = producer.valid() ? module.operands(producer).empty()
                                          : module.data(value).valid();
    if (pairing.values.second(value).valid() &&
        (is_data || !module.is_interface(value))) {
      return true;
    }
  }
  return module.nodes(module.main_graph()).empty() ||
         OperatorsOf(module) == OperatorsOf(reference);
}

matching::Match MatchForNames(matching::Contents& ours,
                              matching::Contents& theirs) {
  if (!matching::IsCheckpoint(theirs.module())) {
    return matching::MatchModules(ours, theirs);
  }
  if (matching::IsCheckpoint(ours.module())) {
    matching::Match whole = matching::MatchModules(ours, theirs);
    if (whole.likelihood <= Likelihood::kSameButData) return whole;
  }
  return matching::MatchCheckpoint(ours, theirs);
}

void ListUnrestored(const Module& module, const NamePlan& plan,
                    const matching::Match& match,
                    internal::DiagnosticList& list) {
  const absl::flat_hash_set<ValueId> ambiguous(match.ambiguous.begin(),
                                               match.ambiguous.end());
  Locator locator(module);
  size_t count = 0;
  size_t restored = 0;
  size_t derived = 0;
  const bool is_checkpoint = match.likelihood == Likelihood::kCheckpoint;
  internal::ForEachHolder(
      module, HolderKind::kValue, [&](Holder holder, GraphId /*graph*/) {
        const ValueId value = holder.value();
        if (is_checkpoint && !plan.IsRestored(holder) &&
            !module.data(value).valid()) {
          return;
        }
        ++count;
        if (plan.IsRestored(holder)) {
          ++(plan.IsDerived(holder) ? derived : restored);
          return;
        }
        const bool is_ambiguous = ambiguous.contains(value);
        const Severity severity =
            module.is_interface(value) ? Severity::kWarning : Severity::kNote;
        list.Add(severity, is_ambiguous ? "ambiguous" : "unmatched", [&] {
          Diagnostic note = internal::Note(
              is_ambiguous ? "ambiguous" : "unmatched",
              absl::StrCat("value ", Quote(module.name(value)),
                           is_ambiguous
                               ? " could be one of several in the reference"
                               : " matches none in the reference"));
          note.severity = severity;
          note.name = module.name(value);
          note.places.emplace_back(locator.Locate(value)).label = "at";
          return note;
        });
      });
  for (const ValueId value : module.value_ids()) {
    const auto layout = match.layouts.find(value);
    if (layout == match.layouts.end() || layout->second.order.empty() ||
        !plan.IsRestored(Holder(value))) {
      continue;
    }
    list.Add(Severity::kNote, "transposed", [&] {
      Diagnostic note = internal::Note(
          "transposed", absl::StrCat("value ", Quote(module.name(value)),
                                     " is the transpose of the ",
                                     is_checkpoint ? "checkpoint" : "reference",
                                     "'s tensor"));
      note.name = module.name(value);
      return note;
    });
  }
  list.Add(Severity::kNote, "matched", [&] {
    return internal::Note(
        "matched",
        absl::StrCat(
            restored, " of ",
            internal::Plural(count, is_checkpoint ? "constant" : "value"),
            " have the reference's names",
            derived > 0 ? absl::StrCat(", and ", derived,
                                       " have names derived from those")
                        : ""));
  });
}

}  // namespace

absl::StatusOr<PassResult> RestorePass::Run(Module& module) {
  matching::Contents ours(module,
                          internal::CounterpartSymbols(module, reference_));
  matching::Contents theirs(reference_);
  const matching::Match match = MatchForNames(ours, theirs);
  const bool is_whole = match.likelihood == Likelihood::kSame ||
                        match.likelihood == Likelihood::kSameButData;
  if (!is_whole && !AreRelated(module, reference_, match)) {
    return absl::FailedPreconditionError(
        "the model was not made from this reference: no node or weight of the "
        "one matches any of the other");
  }
  const uint64_t revision = module.revision();
  const NamePlan plan(module, reference_,
                      match.proved.has_value() ? *match.proved : match.all,
                      match.derived, is_whole);

  PassResult result;
  for (const HolderKind kind : internal::kHolderKinds) {
    internal::ForEachHolder(
        module, kind, [&](Holder holder, GraphId /*graph*/) {
          if (plan.NewName(holder) != NameOf(module, holder)) {
            result.renames.push_back(
                {holder, NameOf(module, holder), plan.NewName(holder)});
          }
        });
  }
  const size_t faults = NameCheck(module).error_count();
  for (const Rename& rename : result.renames) {
    internal::VisitId(rename.holder,
                      [&](auto id) { module.SetName(id, rename.to); });
  }
  if (is_whole) internal::Respell(module, ours.symbols());
  const std::vector<DimId> parted =
      match.proved.has_value()
          ? matching::PartMergedDims(module, reference_, *match.proved)
          : std::vector<DimId>();
  result.changed = module.revision() != revision;

  internal::DiagnosticList list(options_.max_diagnostics_per_code);
  for (const DimId dim : parted) {
    list.Add(Severity::kNote, "parted-dimension", [&] {
      return internal::Note(
          "parted-dimension",
          absl::StrCat("dimension ", Quote(module.name(dim)),
                       " stood for several of the reference's, which are now "
                       "told apart"));
    });
  }
  ListUnrestored(module, plan, match, list);
  result.diagnostics = std::move(list).Finish();
  if (match.likelihood == Likelihood::kSameButData) {
    result.diagnostics.push_back(internal::Note(
        "other-weights",
        "the structure is the reference's, but the weights are not"));
  }
  if (result.changed && NameCheck(module).error_count() > faults) {
    Diagnostic& warning = result.diagnostics.emplace_back(internal::Note(
        "restored-faults",
        "the reference's names have faults, which came back with them"));
    warning.severity = Severity::kWarning;
    warning.SetAdvice(Cite(Action::kFix) + " repairs them");
  }
  return result;
}

}  // namespace namekeep
