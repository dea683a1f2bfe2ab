#include "namekeep/ir/name_map.h"

#include <string_view>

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

}  // namespace namekeep
