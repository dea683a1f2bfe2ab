#include "namekeep/converters/names/name_outcomes.h"

#include <algorithm>
#include <string>
#include <vector>

namespace namekeep::name_files {

NameOutcomes::NameOutcomes(const StoredMap& map, bool for_nodes_too) {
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
  return found != outcomes_[kind].end() ? found->second : NameOutcome();
}

}  // namespace namekeep::name_files
