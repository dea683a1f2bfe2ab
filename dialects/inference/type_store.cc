#include "namekeep/dialects/inference/type_store.h"

#include <cstddef>
#include <tuple>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/hash/hash.h"

namespace namekeep::dialects {
namespace {

auto FieldsOf(const InferredType& type) {
  return std::tie(type.element, type.in_optional, type.in_sequence,
                  type.map_key, type.as_stated, type.data, type.members,
                  type.is_affected, type.mark);
}

bool AreAlike(const InferredType& a, const InferredType& b) {
  const auto is_same = [](const Element& x, const Element& y) {
    return x.whole == y.whole && x.real == y.real;
  };
  return FieldsOf(a) == FieldsOf(b) &&
         a.shape.has_value() == b.shape.has_value() &&
         (!a.shape.has_value() || absl::c_equal(*a.shape, *b.shape)) &&
         (a.elements == b.elements ||
          (a.elements != nullptr && b.elements != nullptr &&
           absl::c_equal(*a.elements, *b.elements, is_same)));
}

}  // namespace

const InferredType* TypeStore::Keep(InferredType&& type) {
  size_t hash = absl::HashOf(type.element, type.data);
  if (type.shape.has_value()) {
    for (const SymbolicSize size : *type.shape) {
      hash = absl::HashOf(hash, size.polynomial(), size.number().value_or(0));
    }
  }
  const InferredType*& kept = recent_[hash % recent_.size()];
  if (kept == nullptr || !AreAlike(*kept, type)) {
    kept = &all_.emplace_back(std::move(type));
  }
  return kept;
}

}  // namespace namekeep::dialects
