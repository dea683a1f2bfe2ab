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
#include "namekeep/support/arrays/background.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::internal {
namespace {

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

void Warn(DiagnosticList& diagnostics, std::string_view code,
          std::string_view name, std::string_view before,
          const UserMessage& after) {
  diagnostics.Add(Severity::kWarning, code, [&] {
    Diagnostic warning;
    warning.name = name;
    warning.SetMessage(Say(before, Quote(name), after));
    return warning;
  });
}

// As anonymize makes them. Nobody names a thing after one, but a tool may.
bool IsOpaque(std::string_view name) {
  return name.size() > 1 && (name[0] == 'v' || name[0] == 'n') &&
         name.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

}  // namespace

std::string ExactRules::Describe(const ExactRule& rule) const {
  const std::string change = absl::StrCat(Quote(text(rule.old_name)), " -> ",
                                          Quote(text(rule.new_name)));
  if (rule.line > 0) {
    return absl::StrCat("the map's line ", rule.line, " (", change, ")");
  }
  return absl::StrCat("the rule ", change);
}

absl::Status ExactRules::EmptyName(const ExactRule& rule) const {
  return absl::InvalidArgumentError(Describe(rule) + " has an empty name");
}

bool ExactRules::IsDefaultKind(HolderKind kind) const {
  const std::vector<HolderKind>& kinds = options_.kinds;
  return kinds.empty() ? kind == HolderKind::kValue
                       : std::count(kinds.begin(), kinds.end(), kind) > 0;
}

uint32_t* ExactRules::PlaceFor(HolderKind kind, NameId name, uint32_t nth) {
  Named& named = by_name_[kind].Grow(Namesakes::SlotOf(name));
  if (nth == kEveryHolder) return &named.for_all;
  const uint32_t count = namesakes_->Count(kind, name);
  if (nth >= count) return nullptr;
  if (named.first_numbered == 0) {
    named.first_numbered = static_cast<uint32_t>(numbered_.size());
    numbered_.resize(numbered_.size() + count);
  }
  return &numbered_[named.first_numbered + nth];
}

absl::Status ExactRules::Add(const ExactRule& rule, uint32_t nth) {
  if (!rule.is_replay && !(rule.old_name.valid() && rule.new_name.valid())) {
    return EmptyName(rule);
  }
  bool is_new = IsFor(rule.kind, HolderKind::kFunction);
  for (const HolderKind kind : kHolderKinds) {
    if (!IsFor(rule.kind, kind)) continue;
    has_rules_[kind] = true;
    uint32_t* const number = PlaceFor(kind, rule.old_name, nth);
    // One that can match nothing is kept too, to be reported.
    if (number == nullptr || *number == 0) {
      is_new = true;
      if (number != nullptr) *number = static_cast<uint32_t>(rules_.size() + 1);
    } else if (rules_[*number - 1].new_name != rule.new_name) {
      return absl::InvalidArgumentError(absl::StrCat(
          Describe(rules_[*number - 1]), " and ", Describe(rule), " disagree"));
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
  rules_.push_back({NameOf(module_, first), module_.names().Intern(new_name),
                    ExactRule::kPosition, first.kind()});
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
      return InvalidArgument("a rule by position renames the ", noun,
                             " itself, which is a value, and not a ",
                             HolderKindName(options_.kinds.front()), "; use ",
                             CiteOption("set", "OLD=NEW"), " for that");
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

// If the model still has the map's new names too, the result is sure to be the
// very names that it once had.
bool ExactRules::MayBePlainUndo() const {
  return options_.reverse && rules_.empty() && options_.rewrites.empty() &&
         options_.prefix.empty() && !options_.from_signature &&
         options_.scopes.empty() && !options_.keep_interface;
}

// Turned round if the map is reversed. Merged dimensions then have no way back.
template <typename Visit>
void ExactRules::ForEachEntry(const Visit& visit) const {
  for (PackedRename entry : entries_->entries) {
    if (options_.reverse) {
      if (entry.merged) continue;
      std::swap(entry.old_name, entry.new_name);
      std::swap(entry.old_nth, entry.new_nth);
    }
    visit(entry);
  }
}

// In a changed model the numbers of namesakes mean nothing. Their entries still
// hold where every holder of the name went the same way.
absl::flat_hash_set<ExactRules::NameKey> ExactRules::NamesThatWentOneWay()
    const {
  struct Tally {
    NameId new_name;
    size_t agreeing = 0;
    size_t known_holders = 2;
  };
  absl::flat_hash_map<NameKey, Tally> tallies;
  ForEachEntry([&](const PackedRename& entry) {
    if (entry.old_nth == kEveryHolder) return;
    Tally& tally = tallies
                       .try_emplace(NameKey(entry.kind, entry.old_name),
                                    Tally{entry.new_name})
                       .first->second;
    if (tally.new_name == entry.new_name) ++tally.agreeing;
    tally.known_holders =
        std::max(tally.known_holders, size_t{entry.old_nth} + 1);
  });
  absl::flat_hash_set<NameKey> names;
  for (const auto& [key, tally] : tallies) {
    if (tally.agreeing == tally.known_holders && key.second.valid()) {
      names.insert(key);
    }
  }
  return names;
}

absl::Status ExactRules::AddMap(DiagnosticList& diagnostics) {
  const StoredMap& map = *options_.map;
  entries_ = map.packed;
  if (entries_ == nullptr) {
    const auto packed = std::make_shared<PackedRenames>();
    Pack(map.renames, module_.names(), packed->entries);
    entries_ = packed;
  }
  for (const PackedRename& entry : entries_->entries) {
    if (!options_.reverse || !entry.merged) continue;
    Warn(diagnostics, "merged-dimension", text(entry.old_name),
         "the dimension ", " was merged with another, and does not come back");
  }
  const bool is_recorded = map.origin.has_value();
  const bool may_undo = is_recorded && MayBePlainUndo();
  auto names_digest = InBackground(may_undo ? module_.names().size() : 0,
                                   [this] { return NamesDigest(module_); });
  const bool fits =
      is_recorded &&
      (options_.reverse ? map.origin->new_wiring : map.origin->old_wiring) ==
          WiringDigest(module_);
  if (is_recorded && !fits && !options_.loose) {
    return FailedPrecondition(
        "the map was made for another model, whose nodes are wired "
        "differently; " +
        CiteOption("loose") + " applies it by name, to what fits");
  }
  absl::flat_hash_set<NameKey> one_way;
  if (fits) {
    namesakes_.emplace(RosterOf(module_));
  } else {
    one_way = NamesThatWentOneWay();
  }
  // Up to release 0.2.0, the digest counted these as names.
  const auto qualified = module_.source() != nullptr
                             ? module_.source()->qualified_names()
                             : absl::Span<const std::string_view>();
  const bool undoes = may_undo &&
                      (names_digest.get() == map.origin->new_names ||
                       (!qualified.empty() && NamesDigest(module_, qualified) ==
                                                  map.origin->new_names)) &&
                      fits;

  rules_.reserve(rules_.size() + entries_->entries.size());
  absl::Status status;
  bool has_filtered = false;
  bool has_wanted = false;
  ForEachEntry([&](const PackedRename& entry) {
    const bool is_filtered = entry.kind.has_value() &&
                             !options_.kinds.empty() &&
                             !IsDefaultKind(*entry.kind);
    (is_filtered ? has_filtered : has_wanted) = true;
    if (is_filtered || !status.ok()) return;
    ExactRule rule = {
        entry.old_name, entry.new_name,
        is_recorded ? ExactRule::kRecordedMap : ExactRule::kWrittenMap,
        entry.kind, entry.line};
    rule.may_merge = entry.merged || !is_recorded;
    const bool is_numbered = entry.old_nth != kEveryHolder;
    // What was unnamed always has a number, so this one was blanked by hand.
    if (!entry.new_name.valid() && entry.new_nth == kEveryHolder) {
      status = EmptyName(rule);
      return;
    }
    // Only the writer knows which of these an edit has left without a use.
    if (undoes &&
        (entry.kind == HolderKind::kDim || entry.kind == HolderKind::kTensor) &&
        namesakes_->Count(*entry.kind, entry.old_name) <=
            (is_numbered ? entry.old_nth : 0)) {
      return Warn(diagnostics, "not-placed", text(entry.old_name),
                  "skipped an entry for ", ", which the model no longer has");
    }
    if (fits && entry.kind.has_value()) {
      rule.is_replay =
          is_numbered || (entry.old_name.valid() &&
                          namesakes_->Count(*entry.kind, entry.old_name) <= 1);
      rule.restores_duplicate = undoes && entry.new_nth != kEveryHolder;
    } else if (is_recorded &&
               (!entry.new_name.valid() ||
                (is_numbered &&
                 !one_way.contains(NameKey(entry.kind, entry.old_name))))) {
      return Warn(diagnostics, "not-placed", text(entry.old_name),
                  "skipped an entry for ",
                  ", whose holder cannot be told in a changed model");
    }
    status = Add(rule, fits ? entry.old_nth : kEveryHolder);
  });
  if (has_filtered && !has_wanted) {
    return absl::NotFoundError(
        "no entry of the map is of a kind that is to be renamed");
  }
  return status.ok() && is_recorded && !fits ? AddDerivedNames(*map.origin)
                                             : status;
}

// A recorded map knows all names that its model had. Others were made since.
absl::Status ExactRules::AddDerivedNames(const MapOrigin& origin) {
  ByKind<absl::flat_hash_map<std::string_view, std::string_view>> known;
  for (const std::string& name : origin.unchanged_values) {
    known[HolderKind::kValue][name] = name;
  }
  for (const std::string& name : origin.unchanged_nodes) {
    known[HolderKind::kNode][name] = name;
  }
  absl::flat_hash_set<std::string_view> new_names;
  ForEachEntry([&](const PackedRename& entry) {
    const bool is_plain =
        entry.old_nth == kEveryHolder && entry.new_name.valid();
    known[entry.kind.value_or(HolderKind::kValue)][text(entry.old_name)] =
        text(is_plain ? entry.new_name : entry.old_name);
    new_names.insert(text(entry.new_name));
  });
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
          NamedAs(kind, NameOf(module_, holder)).for_all != 0) {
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
      status.Update(
          Add({NameOf(module_, holder), module_.names().Intern(*carried),
               ExactRule::kRecordedMap, kind},
              kEveryHolder));
    });
  }
  // An entry whose holder lives on in derived names has been of use.
  for (ExactRule& rule : rules_) {
    rule.has_holder |= rule.origin == ExactRule::kRecordedMap &&
                       carried_stems.contains(text(rule.old_name));
  }
  return status;
}

absl::Status ExactRules::Collect(const ScopeFilter& scopes,
                                 DiagnosticList& diagnostics) {
  for (const NameRule& rule : options_.names) {
    NK_RETURN_IF_ERROR(Add(
        {module_.names().Intern(rule.old_name),
         module_.names().Intern(rule.new_name), ExactRule::kName, std::nullopt},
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
  const Named named = NamedAs(holder.kind(), NameOf(module_, holder));
  for (const uint32_t number :
       {named.for_all,
        named.first_numbered == 0
            ? 0
            : numbered_[named.first_numbered + namesakes_->Nth(holder)]}) {
    if (number != 0) matches.push_back(&rules_[number - 1]);
  }
  if (by_position_.empty()) return matches;
  if (const auto found = by_position_.find(holder);
      found != by_position_.end()) {
    for (const size_t index : found->second) matches.push_back(&rules_[index]);
  }
  return matches;
}

}  // namespace namekeep::internal
