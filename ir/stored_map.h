// A name map that outlives its module: the contents of a map file.

#ifndef NAMEKEEP_IR_STORED_MAP_H_
#define NAMEKEEP_IR_STORED_MAP_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "namekeep/ir/name_map.h"

namespace namekeep {

namespace internal {
struct PackedRenames;
}

struct StoredRename {
  // Absent where the map does not say, as in one that a person wrote.
  std::optional<HolderKind> kind;

  // Any bytes. Empty means unnamed.
  std::string old_name;
  std::string new_name;

  // Which of the holders of that kind and name this is, from 0. Absent, the
  // entry is for all that have the name.
  std::optional<uint32_t> old_nth;
  std::optional<uint32_t> new_nth;

  // Whether the holder is private to a function.
  bool in_function = false;

  // Whether this dimension became one with another, which cannot be undone.
  bool merged = false;

  // Where the entry stands in its file, from 1; 0 if it came from none.
  size_t line = 0;
};

// A name that nothing has any longer.
struct StoredLoss {
  HolderKind kind = HolderKind::kValue;
  std::string old_name;
  // The new name of what it was merged into. Empty if it is gone.
  std::string merged_into;
  std::string pass;  // The one that erased it; may be empty.
  bool in_function = false;
  // Whether something else has been given the name since.
  bool reused = false;
};

// Text other than a name that was replaced, taken out or put back.
struct StoredText {
  std::string sort;  // Such as "doc" or "function"; see docs/name_maps.md.
  // Where it stands in its file. Empty for a spelling that changes everywhere.
  std::string place;
  // Any bytes. Empty means absent.
  std::string old_text;
  std::string new_text;
};

// What a recorded map knows of its model beside the renames.
struct MapOrigin {
  // Digests of the wiring before and after, to tell other models by.
  uint64_t old_wiring = 0;
  uint64_t new_wiring = 0;

  // A digest of the names after. Only a model that still has them all can be
  // given back the duplicates that it had before. 0 in a reversed map.
  uint64_t new_names = 0;

  // The names that stayed, outside functions. They tell a name that needs no
  // change from one that the model never had.
  std::vector<std::string> unchanged_values;
  std::vector<std::string> unchanged_nodes;
};

struct StoredMap {
  std::vector<StoredRename> renames;
  std::optional<MapOrigin> origin;  // Absent in a map that a person wrote.
  // NOLINTNEXTLINE(readability-redundant-member-init): so it may be left out.
  std::vector<StoredText> texts = {};
  // For several models that were renamed together, the map of each. The fields
  // above then hold what is true of them all, for side files.
  // NOLINTNEXTLINE(readability-redundant-member-init)
  std::vector<StoredMap> members = {};
  // In place of `renames`, in a map that never leaves the library.
  std::shared_ptr<const internal::PackedRenames> packed = nullptr;
  std::vector<StoredLoss> losses = {};  // NOLINT(*-redundant-member-init)
};

// The map that leads back. Losses and merged dimensions have no way back, and
// are left out.
StoredMap Reversed(StoredMap map);

// One map for the recorded maps of several models.
StoredMap Joined(std::vector<StoredMap> members);

}  // namespace namekeep

#endif  // NAMEKEEP_IR_STORED_MAP_H_
