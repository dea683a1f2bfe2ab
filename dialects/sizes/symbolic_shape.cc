#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/dialects/symbolic_size.h"

namespace namekeep {

// Inline, these make GCC warn that the unused room is copied.
SymbolicShape::SymbolicShape() = default;
SymbolicShape::SymbolicShape(std::initializer_list<SymbolicSize> sizes)
    : sizes_(sizes) {}
SymbolicShape::SymbolicShape(const std::vector<int64_t>& numbers)
    : sizes_(numbers.begin(), numbers.end()) {}

SymbolicShape SymbolicShape::Repeated(size_t count, SymbolicSize size) {
  SymbolicShape shape;
  shape.sizes_.assign(count, size);
  return shape;
}

SymbolicSize SymbolicShape::Product() const {
  SymbolicSize product = 1;
  for (const SymbolicSize factor : sizes_) product = product * factor;
  return product;
}

std::optional<std::vector<int64_t>> SymbolicShape::Numbers() const {
  std::vector<int64_t> numbers;
  numbers.reserve(size());
  for (const SymbolicSize each : sizes_) {
    if (!each.is_number()) return std::nullopt;
    numbers.push_back(*each.number());
  }
  return numbers;
}

std::string SymbolicShape::Text() const {
  const auto append = [](std::string* text, SymbolicSize each) {
    const std::string own = each.Text();
    *text += own.empty() ? "?" : own;
  };
  return absl::StrCat("[", absl::StrJoin(sizes_, ",", append), "]");
}

SymbolicShape SymbolicShape::Part(size_t first, size_t count) const {
  SymbolicShape part;
  for (size_t i = first; i < size() && part.size() < count; ++i) {
    part.Add(sizes_[i]);
  }
  return part;
}

SymbolicShape SymbolicShape::Spliced(size_t first, size_t count,
                                     const SymbolicShape& others) const {
  SymbolicShape whole = Part(0, first);
  for (const SymbolicSize each : others) whole.Add(each);
  for (size_t i = first + count; i < size(); ++i) whole.Add(sizes_[i]);
  return whole;
}

}  // namespace namekeep
