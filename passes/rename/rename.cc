#include "namekeep/passes/rename.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/digests.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/passes/check/signature_names.h"
#include "namekeep/passes/rename/collisions.h"
#include "namekeep/passes/rename/dim_expressions.h"
#include "namekeep/passes/rename/exact_rules.h"
#include "namekeep/passes/rename/function_names.h"
#include "namekeep/passes/rename/map_texts.h"
#include "namekeep/passes/rename/renaming.h"
#include "namekeep/passes/rename/scope_filter.h"
#include "namekeep/passes/rename/slots.h"
#include "namekeep/passes/report/diagnostic_list.h"
#include "namekeep/passes/report/interface.h"
#include "namekeep/passes/text/loose_text.h"
#include "namekeep/passes/text/symbols.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/nearest_names.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep {
namespace {

using internal::ExactRule;
using internal::NameOf;

// Why a rule leaves a holder alone.
enum class Exemption : uint8_t { kNone, kOutOfScope, kInterface, kPinned };

// Such a name looks just like the one that the model has.
bool HasCombiningAccent(std::string_view name) {
  constexpr char kLeadOfU0300ToU033F = '\xCC';
  return internal::IsUtf8(name) && absl::StrContains(name, kLeadOfU0300ToU033F);
}

// Of all new names together, beyond a multiple of the old.
constexpr size_t kFreeNameBytes = size_t{1} << 28;
constexpr size_t kMostNameGrowth = 8;

class Renamer {
 public:
  Renamer(Module& module, const RenameOptions& options,
          internal::ScopeFilter scopes)
      : module_(module),
        options_(options),
        scopes_(std::move(scopes)),
        exact_(module, options),
        renaming_(module),
        diagnostics_(options.max_diagnostics_per_code),
        locator_(module),
        rewrite_matched_(options.rewrites.size()) {
    if (options.keep_interface) spared_ = internal::InterfaceHolders(module);
    if (!options.scopes.empty()) {
      tied_into_scope_ = scopes_.TiedToCovered(module);
    }
    if (options.from_signature) exposed_ = internal::FindExposures(module);
  }

  absl::StatusOr<PassResult> Run(internal::PartedSlots& slots) && {
    NK_RETURN_IF_ERROR(exact_.Collect(scopes_, diagnostics_));
    for (const HolderKind kind : internal::kHolderKinds) {
      const bool follows_signatures =
          options_.from_signature && kind == HolderKind::kValue;
      if (!exact_.HasRulesFor(kind) && !exact_.IsDefaultKind(kind) &&
          !follows_signatures) {
        continue;
      }
      absl::Status status;
      internal::ForEachHolder(module_, kind, [&](Holder holder, GraphId graph) {
        if (status.ok()) status = Plan(holder, graph);
      });
      NK_RETURN_IF_ERROR(status);
    }
    NK_ASSIGN_OR_RETURN(internal::FunctionNames functions, PlanFunctions());
    const std::vector<StoredText> texts =
        internal::TextsToReplay(module_, options_, exact_, diagnostics_);
    NK_RETURN_IF_ERROR(CheckThatExactRulesMatched());
    NK_RETURN_IF_ERROR(CheckThatGeneralRulesMatched());
    NK_RETURN_IF_ERROR(internal::CheckTexts(module_, texts));
    if (ReplaysThisWiring()) renaming_.TrustEdges();
    NK_ASSIGN_OR_RETURN(PassResult result,
                        std::move(renaming_).Apply(diagnostics_));
    slots.Finish(result.renames, diagnostics_);
    internal::Respell(module_, functions.respelling);
    result.renames.insert(result.renames.end(), functions.renames.begin(),
                          functions.renames.end());
    internal::ReplayTexts(module_, texts);
    if (restores_duplicates_) {
      module_.EditText().has_former_namesakes = true;
    }
    internal::WarnOfStaleExpressions(module_, result.renames, diagnostics_);
    internal::WarnOfNewMeanings(module_, result.renames, diagnostics_);
    result.diagnostics = std::move(diagnostics_).Finish();
    return result;
  }

 private:
  // Then whoever made the map has chosen the file's order.
  bool ReplaysThisWiring() const {
    return options_.map.has_value() && options_.map->origin.has_value() &&
           !options_.reverse &&
           options_.map->origin->new_wiring == internal::WiringDigest(module_);
  }

  Exemption ExemptionOf(Holder holder, GraphId graph) const {
    if (!scopes_.Covers(graph) &&
        !tied_into_scope_.GetOrDefault(holder.value())) {
      return Exemption::kOutOfScope;
    }
    if (spared_.Get(holder)) return Exemption::kInterface;
    return internal::IsPinned(module_, holder) ? Exemption::kPinned
                                               : Exemption::kNone;
  }

  absl::Status Plan(Holder holder, GraphId graph) {
    const Exemption exemption = ExemptionOf(holder, graph);
    const bool is_pinned = exemption == Exemption::kPinned;
    const ExactRule* chosen = nullptr;
    const auto matches = exact_.Match(holder);
    for (ExactRule* rule : matches) {
      // A map is one rule, of which the user may well want only a part.
      rule->has_holder |= !is_pinned && rule->origin >= ExactRule::kWrittenMap;
      if (exemption != Exemption::kNone &&
          !(is_pinned && (rule->is_replay || scopes_.Names(graph)))) {
        continue;
      }
      rule->was_applied = true;
      if (chosen != nullptr && chosen->new_name != rule->new_name) {
        return Disagreement(exact_.Describe(*chosen), exact_.Describe(*rule),
                            holder);
      }
      chosen = rule;
    }
    if (chosen != nullptr) {
      if (!chosen->is_replay) {
        NK_RETURN_IF_ERROR(CheckNewName(holder, exact_.text(chosen->new_name)));
      }
      restores_duplicates_ |= chosen->restores_duplicate;
      renaming_.Plan(
          holder, chosen->new_name,
          chosen->restores_duplicate ||
              (chosen->may_merge && holder.kind() == HolderKind::kDim));
    }
    if ((exemption != Exemption::kNone && !is_pinned) ||
        internal::IsSignatureKey(module_, holder)) {
      return absl::OkStatus();
    }
    const bool is_settled =
        (!is_pinned && FollowSignature(holder, chosen != nullptr)) ||
        chosen != nullptr;
    const std::string_view name =
        exact_.IsDefaultKind(holder.kind())
            ? module_.names().text(NameOf(module_, holder))
            : "";
    NK_ASSIGN_OR_RETURN(
        const bool rewritten,
        Rewrite(holder, name, /*counts=*/!is_pinned, is_settled));
    if (is_settled) return absl::OkStatus();
    if (is_pinned) {
      if (rewritten || !matches.empty()) renaming_.NotePinned(holder);
    } else if (rewritten) {
      NK_RETURN_IF_ERROR(CheckNewName(holder, new_name_));
      renaming_.PlanText(holder, new_name_);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<internal::FunctionNames> PlanFunctions() {
    if (!exact_.IsDefaultKind(HolderKind::kFunction)) {
      return internal::FunctionNames();
    }
    std::multimap<std::string_view, ExactRule*> by_name;
    for (ExactRule& rule : exact_.all()) {
      if (!rule.kind.has_value()) {
        by_name.emplace(exact_.text(rule.old_name), &rule);
      }
    }
    return internal::FunctionNames::Plan(
        module_, [&](GraphId function) -> absl::StatusOr<std::string> {
          const std::string_view name =
              module_.names().text(module_.function_name(function));
          if (!scopes_.Covers(function)) return std::string(name);
          const ExactRule* chosen = nullptr;
          for (const auto key :
               {name, module_.function_label(function).first}) {
            for (auto [at, end] = by_name.equal_range(key); at != end; ++at) {
              if (chosen != nullptr &&
                  chosen->new_name != at->second->new_name) {
                return Disagreement(exact_.Describe(*chosen),
                                    exact_.Describe(*at->second),
                                    Holder::OfFunction(function));
              }
              at->second->was_applied = true;
              chosen = at->second;
            }
          }
          NK_ASSIGN_OR_RETURN(
              const bool rewritten,
              Rewrite(Holder::OfFunction(function), name, /*counts=*/true,
                      /*is_overruled=*/chosen != nullptr));
          if (chosen != nullptr) new_name_ = exact_.text(chosen->new_name);
          if (chosen == nullptr && !rewritten) return std::string(name);
          NK_RETURN_IF_ERROR(
              CheckNewName(Holder::OfFunction(function), new_name_));
          return new_name_;
        });
  }

  absl::Status CheckNewName(Holder holder, std::string_view name) {
    if (name.size() > kMaxNameBytes) {
      return internal::NameTooLong(module_, holder);
    }
    const std::string_view old_name =
        module_.names().text(NameOf(module_, holder));
    if (int64_t size = 0; holder.dim().valid() && name != old_name &&
                          absl::SimpleAtoi(name, &size)) {
      return absl::InvalidArgumentError(
          absl::StrCat(internal::DescribeHolder(module_, holder, locator_),
                       " would be called ", Quote(name),
                       ", which looks like a size but fixes none; a "
                       "dimension's name is a symbol"));
    }
    allowed_bytes_ += kMostNameGrowth * old_name.size();
    new_bytes_ += name.size();
    if (new_bytes_ <= allowed_bytes_) return absl::OkStatus();
    return absl::ResourceExhaustedError(absl::StrCat(
        "the new names would take more than the limit of ",
        kFreeNameBytes >> 20, " MiB and ", kMostNameGrowth, " times the old"));
  }

  // Returns whether a signature has a name for the holder.
  bool FollowSignature(Holder holder, bool is_overruled) {
    const internal::Exposure exposure = exposed_.GetOrDefault(holder.value());
    if (!exposure.first.valid()) return false;
    signature_matched_ = true;
    if (is_overruled) return true;
    renaming_.Plan(holder, module_.name_id(exposure.first));
    if (exposure.rival.valid()) {
      diagnostics_.Add(Severity::kWarning, "ambiguous-signature", [&] {
        return internal::DescribeRivalry(module_, exposure, locator_);
      });
    }
    return true;
  }

  // Returns whether a rewrite or the prefix matches, and if so sets new_name_.
  absl::StatusOr<bool> Rewrite(Holder holder, std::string_view name,
                               bool counts, bool is_overruled) {
    if (name.empty()) return false;
    prefix_matched_ |= counts;
    const RewriteRule* chosen = nullptr;
    for (size_t i = 0; i < options_.rewrites.size(); ++i) {
      const RewriteRule& rule = options_.rewrites[i];
      std::optional<std::string> result = rule.rewrite(name);
      if (!result.has_value()) continue;
      if (!counts) return true;
      rewrite_matched_[i] = true;
      if (is_overruled) continue;
      if (result->empty()) {
        return absl::InvalidArgumentError(
            absl::StrCat(rule.description, " would leave ",
                         internal::DescribeHolder(module_, holder, locator_),
                         " with no name"));
      }
      if (chosen != nullptr && new_name_ != *result) {
        return Disagreement(chosen->description, rule.description, holder);
      }
      chosen = &rule;
      new_name_ = *std::move(result);
    }
    if (chosen != nullptr) return true;
    if (options_.prefix.empty()) return false;
    new_name_.assign(options_.prefix).append(name);
    return true;
  }

  absl::Status Disagreement(std::string_view first, std::string_view second,
                            Holder holder) {
    return absl::InvalidArgumentError(
        absl::StrCat(first, " and ", second, " disagree about ",
                     internal::DescribeHolder(module_, holder, locator_)));
  }

  absl::Status CheckThatExactRulesMatched() {
    const ExactRule* first_miss = nullptr;
    size_t misses = 0;
    size_t entries = 0;
    size_t applied_entries = 0;
    for (const ExactRule& rule : exact_.all()) {
      const bool is_entry = rule.origin >= ExactRule::kWrittenMap;
      entries += is_entry ? 1 : 0;
      applied_entries += is_entry && rule.was_applied ? 1 : 0;
      if (rule.was_applied || rule.has_holder) continue;
      if (is_entry && options_.loose) {
        diagnostics_.Add(Severity::kWarning, "not-placed", [&] {
          Diagnostic warning;
          warning.name = exact_.text(rule.old_name);
          warning.message = absl::StrCat("skipped ", exact_.Describe(rule),
                                         ", which matches nothing");
          return warning;
        });
      } else if (options_.misses != nullptr &&
                 rule.origin != ExactRule::kRecordedMap) {
        options_.misses->emplace(exact_.Describe(rule),
                                 exact_.text(rule.old_name));
      } else if (misses++ == 0) {
        first_miss = &rule;
      }
    }
    if (first_miss != nullptr) {
      return NotFound(
          exact_.Describe(*first_miss), " matches nothing",
          misses > 1 ? absl::StrCat(" (nor do ", misses - 1, " more)") : "",
          ": ", ExplainMiss(*first_miss));
    }
    if (entries > 0 && applied_entries == 0 && options_.misses == nullptr) {
      return absl::NotFoundError(
          "no entry of the map matches a name that may change");
    }
    return absl::OkStatus();
  }

  UserMessage ExplainMiss(const ExactRule& rule) {
    internal::NearestNames nearest(exact_.text(rule.old_name));
    UserMessage exempt;
    std::string other_kind;
    bool has_new_name = false;
    for (const HolderKind kind : internal::kHolderKinds) {
      const bool is_wanted = exact_.IsFor(rule.kind, kind);
      internal::ForEachHolder(module_, kind, [&](Holder holder, GraphId graph) {
        const std::string_view name =
            module_.names().text(NameOf(module_, holder));
        if (name != exact_.text(rule.old_name)) {
          if (is_wanted) nearest.Offer(name);
          has_new_name |= is_wanted && name == exact_.text(rule.new_name);
        } else if (!is_wanted) {
          other_kind = HolderKindName(kind);
        } else if (exempt.text.empty()) {
          exempt = ExplainExemption(holder, graph);
        }
      });
    }
    if (!exempt.text.empty()) return exempt;
    for (const GraphId root : module_.root_graphs()) {
      if (module_.role(root) != GraphRole::kFunction) continue;
      const std::string_view name =
          module_.names().text(module_.function_name(root));
      if (exact_.IsFor(rule.kind, HolderKind::kFunction)) {
        nearest.Offer(name);
      } else if (name == exact_.text(rule.old_name)) {
        other_kind = HolderKindName(HolderKind::kFunction);
      }
    }
    std::string text = absl::StrCat("no ", KindsText(rule.kind), " is called ",
                                    Quote(exact_.text(rule.old_name)));
    if (rule.origin >= ExactRule::kWrittenMap && has_new_name) {
      return Say(text,
                 ", but one has the new name; the map has been "
                 "applied already, or else ",
                 options_.reverse ? "drop " : "add ", CiteOption("reverse"));
    }
    if (HasCombiningAccent(exact_.text(rule.old_name))) {
      return text +
             "; that has its accents as characters of their own (NFD), and "
             "names are compared byte for byte";
    }
    if (rule.origin == ExactRule::kRecordedMap) {
      return text + ", so the map was made for another model; " +
             CiteOption("loose") + " applies what fits";
    }
    if (!other_kind.empty()) {
      return Say(text, ", but a ", other_kind, " is; use ",
                 CiteOption("kind", other_kind));
    }
    return text +
           nearest.Suggestion("; " + Cite(Action::kList) + " shows the names");
  }

  UserMessage ExplainExemption(Holder holder, GraphId graph) {
    const std::string who = internal::DescribeHolder(module_, holder, locator_);
    switch (ExemptionOf(holder, graph)) {
      case Exemption::kOutOfScope:
        return who + " is outside the scope";
      case Exemption::kInterface:
        return who + " belongs to the interface, which is to be kept";
      case Exemption::kPinned:
        return Say(who, " is pinned, since ", module_.rules().why_pinned,
                   "; to rename it all the same, add ",
                   CiteOption("scope", locator_.ScopePath(graph)));
      case Exemption::kNone:
        break;
    }
    return "the model has fewer holders of that name than the map's model had";
  }

  // As in "value or node".
  std::string KindsText(std::optional<HolderKind> stated = std::nullopt) const {
    std::vector<std::string_view> names;
    for (const HolderKind kind : internal::kHolderKinds) {
      if (exact_.IsFor(stated, kind)) {
        names.push_back(HolderKindName(kind));
      }
    }
    if (exact_.IsFor(stated, HolderKind::kFunction)) {
      names.push_back(HolderKindName(HolderKind::kFunction));
    }
    return absl::StrJoin(names, " or ");
  }

  absl::Status CheckThatGeneralRulesMatched() const {
    const auto is_spared = [&](const std::string& rule) {
      if (options_.misses != nullptr) options_.misses->emplace(rule, "");
      return options_.misses != nullptr;
    };
    const auto miss = [&](const std::string& rule) {
      if (is_spared(rule)) return absl::OkStatus();
      return NotFound(
          rule, " matches nothing: it fits no ", KindsText(),
          " name that may change",
          exact_.IsDefaultKind(HolderKind::kSignature)
              ? "; only " + CiteOption("set") + " changes a signature's key"
              : "");
    };
    if (options_.from_signature && !signature_matched_ &&
        !is_spared("the rule to take the signatures' names")) {
      return NotFound(CiteOption("from-signature") + " matches nothing: " +
                      (module_.signatures().empty()
                           ? "the model has no signature"
                           : "no signature names a value that may change"));
    }
    for (size_t i = 0; i < options_.rewrites.size(); ++i) {
      if (rewrite_matched_[i]) continue;
      NK_RETURN_IF_ERROR(miss(options_.rewrites[i].description));
    }
    if (options_.prefix.empty() || prefix_matched_) return absl::OkStatus();
    return miss("the prefix " + Quote(options_.prefix));
  }

  Module& module_;
  const RenameOptions& options_;
  internal::ScopeFilter scopes_;
  IdVector<ValueId, bool> tied_into_scope_;
  internal::HolderTable<bool> spared_;
  internal::ExactRules exact_;
  internal::Renaming renaming_;
  internal::DiagnosticList diagnostics_;
  Locator locator_;
  std::vector<bool> rewrite_matched_;
  bool prefix_matched_ = false;
  IdVector<ValueId, internal::Exposure> exposed_;
  bool signature_matched_ = false;
  std::string new_name_;
  size_t allowed_bytes_ = kFreeNameBytes;
  size_t new_bytes_ = 0;
  bool restores_duplicates_ = false;
};

// Of a map of several models, the part for this one; null if there is none.
const StoredMap* MemberFor(const Module& module, const StoredMap& map,
                           bool reverse) {
  const uint64_t wiring = internal::WiringDigest(module);
  const uint64_t names = internal::NamesDigest(module);
  IdVector<NameId, bool> is_held(module.names().size());
  for (const HolderKind kind : internal::kHolderKinds) {
    internal::ForEachHolder(module, kind,
                            [&](Holder holder, GraphId /*graph*/) {
                              if (NameOf(module, holder).valid()) {
                                is_held[NameOf(module, holder)] = true;
                              }
                            });
  }
  if (const Source* source = module.source()) {
    for (const std::string_view name : source->qualified_names()) {
      is_held[module.names().Find(name)] = true;
    }
  }
  const auto is_here = [&](const StoredRename& entry) {
    const std::string& name = reverse ? entry.new_name : entry.old_name;
    return name.empty() || is_held.GetOrDefault(module.names().Find(name));
  };
  const StoredMap* best = nullptr;
  for (const StoredMap& member : map.members) {
    const MapOrigin& origin = *member.origin;
    if ((reverse ? origin.new_wiring : origin.old_wiring) != wiring) continue;
    if (reverse && origin.new_names == names) return &member;
    if (std::all_of(member.renames.begin(), member.renames.end(), is_here) &&
        (best == nullptr || best->renames.size() < member.renames.size())) {
      best = &member;
    }
  }
  return best;
}

}  // namespace

absl::StatusOr<PassResult> RenamePass::Run(Module& module) {
  if (options_.map.has_value() && !options_.map->members.empty()) {
    if (const StoredMap* own =
            MemberFor(module, *options_.map, options_.reverse)) {
      RenameOptions narrowed = options_;
      narrowed.map = *own;
      return RenamePass(std::move(narrowed)).Run(module);
    }
  }
  NK_ASSIGN_OR_RETURN(internal::ScopeFilter scopes,
                      internal::ScopeFilter::Make(module, options_.scopes));
  const uint64_t revision = module.revision();
  internal::PartedSlots slots(module);
  const auto& kinds = options_.kinds;
  if (options_.inputs.size() + options_.outputs.size() > 0 &&
      (kinds.empty() ||
       std::count(kinds.begin(), kinds.end(), HolderKind::kValue) > 0)) {
    for (const GraphId graph : module.graph_ids()) {
      if (scopes.HasPositions(module, graph)) slots.Part(graph, options_);
    }
  }
  absl::StatusOr<PassResult> result =
      Renamer(module, options_, std::move(scopes)).Run(slots);
  if (result.ok()) {
    result->changed = module.revision() != revision;
  } else {
    slots.Undo();
  }
  return result;
}

}  // namespace namekeep
