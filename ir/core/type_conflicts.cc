#include "namekeep/ir/core/type_conflicts.h"

#include <cstddef>
#include <vector>

namespace namekeep::internal {
namespace {

bool ShapesContradict(const std::vector<Dim>& a, const std::vector<Dim>& b) {
  if (a.size() != b.size()) return true;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i].size.has_value() && b[i].size.has_value() &&
        a[i].size != b[i].size) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool Contradict(const Module& module, TypeId first, TypeId second) {
  while (first.valid() && second.valid()) {
    const Type& a = module.type_info(first);
    const Type& b = module.type_info(second);
    if (a.kind != b.kind || a.element != b.element) return true;
    if (a.shape.has_value() && b.shape.has_value() &&
        ShapesContradict(*a.shape, *b.shape)) {
      return true;
    }
    first = a.inner;
    second = b.inner;
  }
  return false;
}

}  // namespace namekeep::internal
