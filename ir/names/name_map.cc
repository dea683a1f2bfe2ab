#include "namekeep/ir/name_map.h"

#include <algorithm>
#include <cstddef>

#include "absl/container/flat_hash_map.h"

namespace namekeep {

std::string_view HolderKindName(HolderKind kind) {
  switch (kind) {
    case HolderKind::kValue:
      return "value";
    case HolderKind::kNode:
      return "node";
    case HolderKind::kGraph:
      return "graph";
    case HolderKind::kDim:
      return "dim";
    case HolderKind::kTensor:
      return "tensor";
    case HolderKind::kSignature:
      return "signature";
    case HolderKind::kFunction:
      return "function";
  }
  return "";
}

NameMap Compose(NameMap first, const NameMap& second) {
  if (first.empty()) return second;
  if (second.empty()) return first;
  absl::flat_hash_map<Holder, size_t> positions;
  positions.reserve(first.size());
  for (size_t i = 0; i < first.size(); ++i) {
    positions.emplace(first[i].holder, i);
  }
  for (const Rename& rename : second) {
    const auto found = positions.find(rename.holder);
    if (found == positions.end()) {
      first.push_back(rename);
    } else {
      first[found->second].to = rename.to;
    }
  }
  const auto is_undone = [](const Rename& rename) {
    return rename.from == rename.to;
  };
  first.erase(std::remove_if(first.begin(), first.end(), is_undone),
              first.end());
  return first;
}

}  // namespace namekeep
