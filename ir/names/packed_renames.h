// The entries of a map, with ids in place of names. A large map so takes a
// tenth of the memory, and is matched without a look at any text.

#ifndef NAMEKEEP_IR_NAMES_PACKED_RENAMES_H_
#define NAMEKEEP_IR_NAMES_PACKED_RENAMES_H_

#include <cstdint>
#include <optional>

#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/name_table.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/support/arrays/array_allocator.h"

namespace namekeep::internal {

inline constexpr uint32_t kEveryHolder = UINT32_MAX;

// As StoredRename.
struct PackedRename {
  NameId old_name;
  NameId new_name;
  uint32_t old_nth = kEveryHolder;
  uint32_t new_nth = kEveryHolder;
  uint32_t line = 0;
  std::optional<HolderKind> kind;
  bool in_function = false;
  bool merged = false;
};

struct PackedRenames {
  const NameTable* names = nullptr;
  LargeVector<PackedRename> entries;
};

// Appends to `packed`.
void Pack(absl::Span<const StoredRename> entries, NameTable& names,
          LargeVector<PackedRename>& packed);

// `entry` keeps its room for the next.
void Unpack(const PackedRename& packed, const NameTable& names,
            StoredRename& entry);

// The same map with `renames` in place of `packed`.
StoredMap Unpacked(StoredMap map);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_NAMES_PACKED_RENAMES_H_
