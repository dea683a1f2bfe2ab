#ifndef NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_NAME_OUTCOMES_H_
#define NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_NAME_OUTCOMES_H_

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep::name_files {

// What a map makes of a name, for those who have no model to look into.
struct NameOutcome {
  enum Kind : uint8_t { kUnknown, kGone, kStays, kChanges, kSplits };

  Kind kind = kUnknown;
  std::string_view new_name;         // The name itself if it stays.
  const StoredLoss* loss = nullptr;  // Where it is gone, or changes by a merge.
};

class NameOutcomes {
 public:
  // `map` must outlive the object. An entry with no kind counts for values and,
  // with `for_nodes_too`, for nodes.
  NameOutcomes(const StoredMap& map, bool for_nodes_too);

  // `kind` is kValue or kNode.
  NameOutcome Of(HolderKind kind, std::string_view name) const;

  // For a name that may be of any kind. A change goes before a name that stays,
  // and a value's before another's.
  NameOutcome OfAny(std::string_view name) const;
  // For a pattern with "%d". Fails, with no place, unless the new names of all
  // layers fit one pattern.
  absl::StatusOr<NameOutcome> OfPattern(const std::string& pattern) const;
  // Of every kind, and in no order.
  std::vector<std::string_view> Names() const;

  bool Knows(std::string_view name) const {
    return outcomes_[HolderKind::kValue].contains(name) ||
           outcomes_[HolderKind::kNode].contains(name);
  }

  bool RenamesAny(HolderKind kind) const { return renames_any_[kind]; }
  bool IsNewName(std::string_view name) const {
    return new_names_.contains(name);
  }

 private:
  void AddLoss(const StoredLoss& loss);
  void Add(HolderKind kind, std::string_view name, std::string_view new_name);

  internal::ByKind<absl::flat_hash_map<std::string_view, NameOutcome>>
      outcomes_;
  bool knows_all_;  // Of its model's names, so that others were made since.
  mutable std::set<std::string> derived_names_;
  internal::ByKind<bool> renames_any_;
  absl::flat_hash_set<std::string_view> new_names_;
};

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_NAME_OUTCOMES_H_
