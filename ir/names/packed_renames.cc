#include "namekeep/ir/names/packed_renames.h"

#include <utility>
#include <vector>

#include "namekeep/ir/core/pending_name.h"

namespace namekeep::internal {

void Pack(absl::Span<const StoredRename> entries, NameTable& names,
          LargeVector<PackedRename>& packed) {
  constexpr size_t kAtOnce = 16;
  std::vector<PendingName> pending;
  for (size_t first = 0; first < entries.size(); first += kAtOnce) {
    const auto batch = entries.subspan(first, kAtOnce);
    pending.clear();
    for (const StoredRename& entry : batch) {
      pending.emplace_back(names, entry.old_name);
      pending.emplace_back(names, entry.new_name);
    }
    auto name = pending.begin();
    for (const StoredRename& entry : batch) {
      packed.push_back({name[0].Intern(), name[1].Intern(),
                        entry.old_nth.value_or(kEveryHolder),
                        entry.new_nth.value_or(kEveryHolder),
                        static_cast<uint32_t>(entry.line), entry.kind,
                        entry.in_function, entry.merged});
      name += 2;
    }
  }
}

void Unpack(const PackedRename& packed, const NameTable& names,
            StoredRename& entry) {
  const auto nth = [](uint32_t number) {
    return number == kEveryHolder ? std::nullopt : std::optional(number);
  };
  entry.kind = packed.kind;
  entry.old_name = names.text(packed.old_name);
  entry.new_name = names.text(packed.new_name);
  entry.old_nth = nth(packed.old_nth);
  entry.new_nth = nth(packed.new_nth);
  entry.in_function = packed.in_function;
  entry.merged = packed.merged;
  entry.line = packed.line;
}

StoredMap Unpacked(StoredMap map) {
  if (const auto packed = std::move(map.packed)) {
    map.renames.reserve(packed->entries.size());
    for (const PackedRename& entry : packed->entries) {
      Unpack(entry, *packed->names, map.renames.emplace_back());
    }
  }
  return map;
}

}  // namespace namekeep::internal
