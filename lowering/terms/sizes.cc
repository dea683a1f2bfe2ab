#include "namekeep/lowering/terms/sizes.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/lowering/nodes/node_checks.h"
#include "namekeep/lowering/terms/term_builder.h"

namespace namekeep::lowering {

namespace {

std::optional<int64_t> Fold(std::string_view op, int64_t a, int64_t b) {
  namespace fold = dialects::fold;
  const dialects::BinaryFold apply = op == "Add"   ? fold::Sum
                                     : op == "Sub" ? fold::Difference
                                     : op == "Mul" ? fold::Product
                                     : op == "Div" ? fold::Quotient
                                     : op == "Mod" ? fold::FlooredRemainder
                                     : op == "Min" ? fold::Least
                                                   : fold::Greatest;
  return apply({a, {}}, {b, {}}).whole.number();
}

}  // namespace

Size Size::With(std::string_view op, const Size& other) const {
  if (is_fixed() && other.is_fixed()) {
    if (const auto folded = Fold(op, number(), other.number())) return *folded;
  }
  if (op == "Add" || op == "Sub"
          ? other.Is(0)
          : (op == "Mul" || op == "Div") && other.Is(1)) {
    return *this;
  }
  TermBuilder* rewriter = rewriter_ != nullptr ? rewriter_ : other.rewriter_;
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
  all.sizes_.assign(std::min(count, dialects::kMaxReadElements), size);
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
