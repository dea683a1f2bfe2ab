#include "namekeep/passes/rename/exact_rules.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/names/digests.h"
#include "namekeep/ir/names/stems.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/passes/check/signature_names.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::internal {
namespace {

using NameKey = std::pair<std::optional<HolderKind>, std::string_view>;

// In a changed model the numbers of namesakes mean nothing. Their entries still
// hold where every holder of the name went the same way.
absl::flat_hash_set<NameKey> NamesThatWentOneWay(const StoredMap& map) {
  struct Tally {
    std::string_view new_name;
    size_t agreeing = 0;
    size_t known_holders = 2;
  };
  absl::flat_hash_map<NameKey, Tally> tallies;
  for (const StoredRename& entry : map.renames) {
    if (!entry.old_nth.has_value()) continue;
    Tally& tally = tallies
                       .try_emplace(NameKey(entry.kind, entry.old_name),
                                    Tally{entry.new_name})
                       .first->second;
    if (tally.new_name == entry.new_name) ++tally.agreeing;
    tally.known_holders =
        std::max(tally.known_holders, size_t{*entry.old_nth} + 1);
  }
  absl::flat_hash_set<NameKey> names;
  for (const auto& [key, tally] : tallies) {
    if (tally.agreeing == tally.known_holders && !key.second.empty()) {
      names.insert(key);
    }
  }
  return names;
}

// The value, and those that are one variable with it.
std::vector<Holder> WithAllThatShareItsName(const Module& module,
                                            ValueId value) {
  std::vector<Holder> holders = {Holder(value)};
  if (module.rules().namesakes_are_versions && module.name_id(value).valid()) {
    for (const ValueId other : module.value_ids()) {
      if (other != value && module.name_id(other) == module.name_id(value)) {
        holders.emplace_back(other);
      }
    }
    return holders;
  }
  for (const ValueId tied : module.tied_values(value)) {
    if (tied != value) holders.emplace_back(tied);
  }
  return holders;
}

absl::Status EmptyName(const ExactRule& rule) {
  return absl::InvalidArgumentError(DescribeRule(rule) + " has an empty name");
}

void Warn(DiagnosticList& diagnostics, std::string_view code,
          std::string_view name, std::string_view before,
          std::string_view after) {
  diagnostics.Add(Severity::kWarning, code, [&] {
    Diagnostic warning;
    warning.name = name;
    warning.message = absl::StrCat(before, Quote(name), after);
    return warning;
  });
}

// As anonymize makes them. Nobody names a thing after one, but a tool may.
bool IsOpaque(std::string_view name) {
  return name.size() > 1 && (name[0] == 'v' || name[0] == 'n') &&
         name.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

}  // namespace

std::string DescribeRule(const ExactRule& rule) {
  const std::string change =
      absl::StrCat(Quote(rule.old_name), " -> ", Quote(rule.new_name));
  if (rule.line > 0) {
    return absl::StrCat("the map's line ", rule.line, " (", change, ")");
  }
  return absl::StrCat("the rule ", change);
}

bool ExactRules::IsDefaultKind(HolderKind kind) const {
  const std::vector<HolderKind>& kinds = options_.kinds;
  return kinds.empty() ? kind == HolderKind::kValue
                       : std::count(kinds.begin(), kinds.end(), kind) > 0;
}

absl::Status ExactRules::Add(const ExactRule& rule, uint32_t nth) {
  if (!rule.is_replay && (rule.old_name.empty() || rule.new_name.empty())) {
    return EmptyName(rule);
  }
  const NameId name = module_.names().Find(rule.old_name);
  if (!name.valid() && !rule.old_name.empty()) {
    rules_.push_back(rule);  // It can match nothing, and is to be reported.
    return absl::OkStatus();
  }
  bool is_new = IsFor(rule.kind, HolderKind::kFunction);
  for (const HolderKind kind : kHolderKinds) {
    if (!IsFor(rule.kind, kind)) continue;

    has_rules_[kind] = true;
    const auto [entry, added] =
        by_name_.try_emplace(Key(kind, name, nth), rules_.size());
    is_new |= added;
    if (!added && rules_[entry->second].new_name != rule.new_name) {
      return absl::InvalidArgumentError(
          absl::StrCat(DescribeRule(rules_[entry->second]), " and ",
                       DescribeRule(rule), " disagree"));
    }
  }
  if (is_new) rules_.push_back(rule);
  return absl::OkStatus();
}

void ExactRules::AddPosition(absl::Span<const Holder> holders,
                             std::string_view new_name) {
  for (const Holder holder : holders) {
    by_position_[holder].push_back(rules_.size());
  }
  const Holder first = holders.front();
  rules_.push_back({ExactRule::kPosition, first.kind(),
                    module_.names().text(NameOf(module_, first)), new_name});
  has_rules_[first.kind()] = true;
}

absl::Status ExactRules::AddPositions(GraphId graph,
                                      DiagnosticList& diagnostics) {
  const auto add = [&](const PositionRule& position, SignatureRole role,
                       absl::Span<const ValueId> values) -> absl::Status {
    const std::string_view noun =
        role == SignatureRole::kInput ? "input" : "output";
    if (!IsDefaultKind(HolderKind::kValue) &&
        !IsDefaultKind(HolderKind::kSignature)) {
      return absl::InvalidArgumentError(
          absl::StrCat("a rule by position renames the ", noun,
                       " itself, which is a value, and not a ",
                       HolderKindName(options_.kinds.front()), "; use ",
                       CiteOption("set", "OLD=NEW"), " for that"));
    }
    if (position.position >= values.size() ||
        !values[position.position].valid()) {
      if (options_.misses != nullptr) {
        options_.misses->emplace(
            absl::StrCat("the rule for ", noun, " ", position.position), "");
        return absl::OkStatus();
      }
      return absl::OutOfRangeError(
          absl::StrCat(Locator(module_).ScopePath(graph), " has no ", noun, " ",
                       position.position, "; it has ",
                       Plural(values.size(), noun), ", counted from 0"));
    }
    if (position.new_name.empty()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the new name of ", noun, " ", position.position, " is empty"));
    }
    const ValueId value = values[position.position];
    if (IsDefaultKind(HolderKind::kSignature)) {
      const std::vector<Holder> ends = SignatureEndsOf(module_, value, role);
      if (ends.empty()) {
        return absl::NotFoundError(absl::StrCat(
            "no signature has a name for ", noun, " ", position.position,
            " of ", Locator(module_).ScopePath(graph)));
      }
      AddPosition(ends, position.new_name);
      if (!IsDefaultKind(HolderKind::kValue)) return absl::OkStatus();
    }
    AddPosition(WithAllThatShareItsName(module_, value), position.new_name);
    return absl::OkStatus();
  };
  for (const PositionRule& rule : options_.inputs) {
    NK_RETURN_IF_ERROR(add(rule, SignatureRole::kInput, module_.inputs(graph)));
    if (rule.position >= module_.inputs(graph).size()) continue;
    if (const ValueId input = module_.inputs(graph)[rule.position];
        module_.data(input).valid()) {
      Warn(diagnostics, "input-has-default", module_.name(input),
           absl::StrCat("input ", rule.position, " was "),
           ", which has data of its own and so may be a weight; " +
               Cite(Action::kList, "interface") + " shows the inputs");
    }
  }
  const std::vector<ValueId> outputs = module_.outputs(graph);
  for (const PositionRule& rule : options_.outputs) {
    NK_RETURN_IF_ERROR(add(rule, SignatureRole::kOutput, outputs));
  }
  return absl::OkStatus();
}

// Whether the result is sure to be the very names that the model once had.
bool ExactRules::IsPlainUndo() const {
  return options_.reverse && rules_.empty() && options_.rewrites.empty() &&
         options_.prefix.empty() && !options_.from_signature &&
         options_.scopes.empty() && !options_.keep_interface &&
         options_.map->origin->new_names == NamesDigest(module_);
}

absl::Status ExactRules::AddMap(DiagnosticList& diagnostics) {
  if (options_.reverse) {
    for (const StoredRename& entry : options_.map->renames) {
      if (!entry.merged) continue;
      Warn(diagnostics, "merged-dimension", entry.old_name, "the dimension ",
           " was merged with another, and does not come back");
    }
    reversed_ = Reversed(*options_.map);
  }
  const StoredMap& map = options_.reverse ? reversed_ : *options_.map;
  const bool fits =
      map.origin.has_value() && map.origin->old_wiring == WiringDigest(module_);
  if (map.origin.has_value() && !fits && !options_.loose) {
    return absl::FailedPreconditionError(
        "the map was made for another model, whose nodes are wired "
        "differently; " +
        CiteOption("loose") + " applies it by name, to what fits");
  }
  absl::flat_hash_set<NameKey> one_way;
  if (fits) {
    namesakes_.emplace(module_);
  } else {
    one_way = NamesThatWentOneWay(map);
  }
  const bool undoes = fits && IsPlainUndo();

  rules_.reserve(rules_.size() + map.renames.size());
  by_name_.reserve(by_name_.size() + map.renames.size());
  const auto is_filtered = [&](const StoredRename& entry) {
    return entry.kind.has_value() && !options_.kinds.empty() &&
           !IsDefaultKind(*entry.kind);
  };
  if (!map.renames.empty() &&
      std::all_of(map.renames.begin(), map.renames.end(), is_filtered)) {
    return absl::NotFoundError(
        "no entry of the map is of a kind that is to be renamed");
  }
  for (const StoredRename& entry : map.renames) {
    if (is_filtered(entry)) continue;
    ExactRule rule = {map.origin.has_value() ? ExactRule::kRecordedMap
                                             : ExactRule::kWrittenMap,
                      entry.kind, entry.old_name, entry.new_name, entry.line};
    rule.may_merge = entry.merged || !map.origin.has_value();
    // What was unnamed always has a number, so this one was blanked by hand.
    if (entry.new_name.empty() && !entry.new_nth.has_value()) {
      return EmptyName(rule);
    }
    if (fits && entry.kind.has_value()) {
      rule.is_replay =
          entry.old_nth.has_value() ||
          (!entry.old_name.empty() &&
           namesakes_->Count(*entry.kind,
                             module_.names().Find(entry.old_name)) <= 1);
      rule.restores_duplicate = undoes && entry.new_nth.has_value();
    } else if (map.origin.has_value() &&
               (entry.new_name.empty() ||
                (entry.old_nth.has_value() &&
                 !one_way.contains(NameKey(entry.kind, entry.old_name))))) {
      Warn(diagnostics, "not-placed", entry.old_name, "skipped an entry for ",
           ", whose holder cannot be told in a changed model");
      continue;
    }
    NK_RETURN_IF_ERROR(
        Add(rule, fits ? entry.old_nth.value_or(kEveryHolder) : kEveryHolder));
  }
  return map.origin.has_value() && !fits ? AddDerivedNames(map)
                                         : absl::OkStatus();
}

// A recorded map knows all names that its model had. Others were made since.
absl::Status ExactRules::AddDerivedNames(const StoredMap& map) {
  ByKind<absl::flat_hash_map<std::string_view, std::string_view>> known;
  for (const std::string& name : map.origin->unchanged_values) {
    known[HolderKind::kValue][name] = name;
  }
  for (const std::string& name : map.origin->unchanged_nodes) {
    known[HolderKind::kNode][name] = name;
  }
  absl::flat_hash_set<std::string_view> new_names;
  for (const StoredRename& entry : map.renames) {
    const bool is_plain = !entry.old_nth.has_value() && !entry.new_name.empty();
    known[entry.kind.value_or(HolderKind::kValue)][entry.old_name] =
        is_plain ? entry.new_name : entry.old_name;
    new_names.insert(entry.new_name);
  }
  absl::flat_hash_set<std::string_view> carried_stems;
  absl::Status status;
  for (const HolderKind kind : {HolderKind::kValue, HolderKind::kNode}) {
    if (!options_.kinds.empty() && !IsDefaultKind(kind)) continue;
    // A node may be named after a value, and a value after a node.
    const auto new_name_of =
        [&](std::string_view stem) -> std::optional<std::string_view> {
      for (const HolderKind each :
           {kind, HolderKind::kValue, HolderKind::kNode}) {
        if (const auto found = known[each].find(stem);
            found != known[each].end()) {
          return found->second;
        }
      }
      return std::nullopt;
    };
    ForEachHolder(module_, kind, [&](Holder holder, GraphId /*graph*/) {
      const std::string_view name =
          module_.names().text(NameOf(module_, holder));
      if (known[kind].contains(name) || new_names.contains(name) ||
          IsPinned(module_, holder) ||
          (holder.value().valid() && module_.is_interface(holder.value()) &&
           !module_.data(holder.value()).valid()) ||
          by_name_.contains(Key(kind, NameOf(module_, holder), kEveryHolder))) {
        return;
      }
      std::optional<std::string> carried = WithNewStem(name, new_name_of);
      if (!carried.has_value() || *carried == name ||
          new_names.contains(*carried) || known[kind].contains(*carried)) {
        return;
      }
      const std::string_view stem = StemOf(name, [&](std::string_view each) {
        return new_name_of(each).has_value();
      });
      if (!IsQuantizersSuffix(name.substr(stem.size())) && !IsOpaque(stem)) {
        return;
      }
      carried_stems.insert(stem);
      status.Update(Add({ExactRule::kRecordedMap, kind, name,
                         derived_names_.emplace_back(*std::move(carried))},
                        kEveryHolder));
    });
  }
  // An entry whose holder lives on in derived names has been of use.
  for (ExactRule& rule : rules_) {
    rule.has_holder |= rule.origin == ExactRule::kRecordedMap &&
                       carried_stems.contains(rule.old_name);
  }
  return status;
}

absl::Status ExactRules::Collect(const ScopeFilter& scopes,
                                 DiagnosticList& diagnostics) {
  for (const NameRule& rule : options_.names) {
    NK_RETURN_IF_ERROR(
        Add({ExactRule::kName, std::nullopt, rule.old_name, rule.new_name},
            kEveryHolder));
  }
  for (const GraphId graph : module_.graph_ids()) {
    if (scopes.HasPositions(module_, graph)) {
      NK_RETURN_IF_ERROR(AddPositions(graph, diagnostics));
    }
  }
  return options_.map.has_value() ? AddMap(diagnostics) : absl::OkStatus();
}

absl::InlinedVector<ExactRule*, 2> ExactRules::Match(Holder holder) {
  absl::InlinedVector<ExactRule*, 2> matches;
  if (!has_rules_[holder.kind()]) return matches;
  const auto look_up = [&](uint32_t nth) {
    const auto found =
        by_name_.find(Key(holder.kind(), NameOf(module_, holder), nth));
    if (found != by_name_.end()) matches.push_back(&rules_[found->second]);
  };
  look_up(kEveryHolder);
  if (namesakes_.has_value()) look_up(namesakes_->Nth(holder));
  if (const auto found = by_position_.find(holder);
      found != by_position_.end()) {
    for (const size_t index : found->second) matches.push_back(&rules_[index]);
  }
  return matches;
}

}  // namespace namekeep::internal
