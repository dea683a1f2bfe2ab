#include "namekeep/converters/names/side_files/name_outcomes.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/names/side_files/side_file.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/names/stems.h"

namespace namekeep::name_files {

NameOutcomes::NameOutcomes(const StoredMap& map, bool for_nodes_too)
    : knows_all_(map.origin.has_value()) {
  if (map.origin.has_value()) {
    for (const std::string& name : map.origin->unchanged_values) {
      Add(HolderKind::kValue, name, name);
    }
    for (const std::string& name : map.origin->unchanged_nodes) {
      Add(HolderKind::kNode, name, name);
    }
  }
  // No side file can mean a function's own name while the model has one too.
  std::vector<const StoredRename*> private_entries;
  for (const StoredRename& entry : map.renames) {
    if (entry.in_function) {
      private_entries.push_back(&entry);
      continue;
    }
    Add(entry.kind.value_or(HolderKind::kValue), entry.old_name,
        entry.new_name);
    if (!entry.kind.has_value() && for_nodes_too) {
      Add(HolderKind::kNode, entry.old_name, entry.new_name);
    }
  }
  for (const StoredLoss& loss : map.losses) {
    if (!loss.in_function) AddLoss(loss);
  }
  const auto is_hidden = [&](const StoredRename* entry) {
    return Knows(entry->old_name);
  };
  private_entries.erase(
      std::remove_if(private_entries.begin(), private_entries.end(), is_hidden),
      private_entries.end());
  for (const StoredRename* entry : private_entries) {
    Add(entry->kind.value_or(HolderKind::kValue), entry->old_name,
        entry->new_name);
  }
}

// Of namesakes, one that lives on is the one that a side file means.
void NameOutcomes::AddLoss(const StoredLoss& loss) {
  NameOutcome& outcome = outcomes_[loss.kind][loss.old_name];
  if (loss.merged_into.empty()) {
    if (outcome.kind == NameOutcome::kUnknown) {
      outcome = {NameOutcome::kGone, "", &loss};
    }
    return;
  }
  if (outcome.kind == NameOutcome::kGone) outcome = {};
  const bool is_first = outcome.kind == NameOutcome::kUnknown;
  Add(loss.kind, loss.old_name, loss.merged_into);
  if (is_first) outcome.loss = &loss;
}

void NameOutcomes::Add(HolderKind kind, std::string_view name,
                       std::string_view new_name) {
  if (name.empty() || new_name.empty()) return;
  NameOutcome& outcome = outcomes_[kind][name];
  if (outcome.kind == NameOutcome::kUnknown) {
    outcome = {name == new_name ? NameOutcome::kStays : NameOutcome::kChanges,
               new_name};
  } else if (outcome.new_name != new_name) {
    outcome.kind = NameOutcome::kSplits;
  }
  if (name == new_name) return;
  renames_any_[kind] = true;
  new_names_.insert(new_name);
}

NameOutcome NameOutcomes::Of(HolderKind kind, std::string_view name) const {
  const auto found = outcomes_[kind].find(name);
  if (found != outcomes_[kind].end()) return found->second;
  if (!knows_all_ || Knows(name) || IsNewName(name)) return {};
  std::optional<std::string> carried = internal::WithNewStem(
      name, [&](std::string_view stem) -> std::optional<std::string_view> {
        for (const HolderKind each :
             {kind, HolderKind::kValue, HolderKind::kNode}) {
          const auto entry = outcomes_[each].find(stem);
          if (entry != outcomes_[each].end()) {
            return entry->second.kind == NameOutcome::kSplits ||
                           entry->second.loss != nullptr
                       ? stem
                       : entry->second.new_name;
          }
        }
        return std::nullopt;
      });
  // In a table, only a quantiser's suffix tells a derived name from a stranger.
  const std::string_view stem = internal::StemOf(
      name, [&](std::string_view each) { return Knows(each); });
  if (!carried.has_value() ||
      !internal::IsQuantizersSuffix(name.substr(stem.size()))) {
    return {};
  }
  return {*carried == name ? NameOutcome::kStays : NameOutcome::kChanges,
          *derived_names_.insert(*std::move(carried)).first};
}

NameOutcome NameOutcomes::OfAny(std::string_view name) const {
  NameOutcome outcome = Of(HolderKind::kValue, name);
  for (const HolderKind kind : internal::kHolderKinds) {
    const auto found = outcomes_[kind].find(name);
    if (outcome.kind <= NameOutcome::kStays && found != outcomes_[kind].end() &&
        found->second.kind >= outcome.kind) {
      outcome = found->second;
    }
  }
  return outcome;
}

absl::StatusOr<NameOutcome> NameOutcomes::OfPattern(
    const std::string& pattern) const {
  std::vector<std::pair<int, std::string_view>> layers;
  for (int layer = 0; layer < kMaxLayers; ++layer) {
    const NameOutcome outcome =
        Of(HolderKind::kValue, NameOfLayer(pattern, layer));
    if (outcome.kind == NameOutcome::kSplits) return outcome;
    if (outcome.kind > NameOutcome::kGone) {
      layers.emplace_back(layer, outcome.new_name);
    }
  }
  if (layers.empty()) return NameOutcome();
  const auto fits = [&](std::string_view candidate) {
    return std::all_of(layers.begin(), layers.end(), [&](const auto& each) {
      return NameOfLayer(candidate, each.first) == each.second;
    });
  };
  if (fits(pattern)) {
    return NameOutcome{NameOutcome::kStays, pattern};
  }
  const auto& [layer, name] = layers.back();
  const std::string number = absl::StrCat(layer);
  for (size_t at = name.rfind(number); at != std::string_view::npos;
       at = at > 0 ? name.rfind(number, at - 1) : std::string_view::npos) {
    std::string candidate = std::string(name).replace(at, number.size(), "%d");
    if (!fits(candidate) ||
        std::count(candidate.begin(), candidate.end(), '%') > 1) {
      continue;
    }
    return NameOutcome{NameOutcome::kChanges,
                       *derived_names_.insert(std::move(candidate)).first};
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "the new names of ", Quote(pattern),
      " fit no one pattern: those of its first and last layers are ",
      Quote(layers.front().second), " and ", Quote(name)));
}

std::vector<std::string_view> NameOutcomes::Names() const {
  std::vector<std::string_view> names;
  for (const HolderKind kind : internal::kHolderKinds) {
    for (const auto& [name, outcome] : outcomes_[kind]) names.push_back(name);
  }
  return names;
}

}  // namespace namekeep::name_files
