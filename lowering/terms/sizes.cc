#include "namekeep/lowering/terms/sizes.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "namekeep/lowering/terms/known_integers.h"
#include "namekeep/lowering/terms/rewriter.h"

namespace namekeep::lowering {

Size Size::With(std::string_view op, const Size& other) const {
  const Dim folded = Fold(op, dim_, other.dim_);
  if (folded.size.has_value()) return *folded.size;
  if (IsNeutral(op, other.dim_)) return *this;
  Rewriter* rewriter = rewriter_ != nullptr ? rewriter_ : other.rewriter_;
  if (rewriter == nullptr) return INT64_MAX;  // Which no operation takes.
  Attributes attributes;
  if (op == "Mod") attributes.emplace_back("fmod", 0);
  return {*rewriter, Dim(),
          rewriter->Vector({*this})
              .With(op, rewriter->Vector({other}), attributes)
              .id()};
}

Sizes Sizes::Repeated(size_t count, const Size& size) {
  Sizes all;
  all.sizes_.assign(std::min(count, kMaxKnownIntegers), size);
  return all;
}

Sizes Sizes::Part(size_t first, size_t count) const {
  Sizes part;
  for (size_t i = first; i < size() && part.size() < count; ++i) {
    part.Add(sizes_[i]);
  }
  return part;
}

Sizes Sizes::Replacing(size_t index, const Size& size) const {
  return Join({Part(0, index), {size}, Part(index + 1)});
}

Size Sizes::Product() const {
  Size product = 1;
  for (const Size& size : sizes_) product = size * product;
  return product;
}

Shape Sizes::dims() const {
  Shape shape;
  shape.reserve(size());
  for (const Size& size : sizes_) shape.push_back(size.dim());
  return shape;
}

Sizes Join(std::initializer_list<Sizes> parts) {
  Sizes all;
  for (const Sizes& part : parts) {
    for (const Size& size : part) all.Add(size);
  }
  return all;
}

}  // namespace namekeep::lowering
