// Sizes and indices, which are fixed or computed at run time.

#ifndef NAMEKEEP_LOWERING_TERMS_SIZES_H_
#define NAMEKEEP_LOWERING_TERMS_SIZES_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {

class TermBuilder;

// Arithmetic on fixed ones is done at once, and on others adds to the graph.
class Size {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix it with numbers.
  Size(int64_t number) : dim_(Dim::Fixed(number)) {}
  // `value` holds it at run time, as a vector of one int64.
  Size(TermBuilder& rewriter, Dim dim, ValueId value)
      : rewriter_(&rewriter), dim_(dim), value_(value) {}

  bool is_fixed() const { return dim_.size.has_value(); }
  bool Is(int64_t number) const { return dim_.size == number; }
  int64_t number() const { return dim_.size.value_or(1); }
  const Dim& dim() const { return dim_; }
  // Invalid for a fixed one.
  ValueId value() const { return value_; }

  friend Size operator+(const Size& a, const Size& b) {
    return a.With("Add", b);
  }
  friend Size operator-(const Size& a, const Size& b) {
    return a.With("Sub", b);
  }
  friend Size operator*(const Size& a, const Size& b) {
    return a.With("Mul", b);
  }
  friend Size operator/(const Size& a, const Size& b) {
    return a.With("Div", b);
  }
  // Those four, and "Mod", "Min" and "Max".
  Size With(std::string_view op, const Size& other) const;

 private:
  TermBuilder* rewriter_ = nullptr;
  Dim dim_;
  ValueId value_;
};

// Past its end it has ones, so that a rule may go on after a failure.
class Sizes {
 public:
  Sizes() = default;
  Sizes(std::initializer_list<Size> sizes) : sizes_(sizes) {}
  static Sizes Repeated(size_t count, const Size& size);

  size_t size() const { return sizes_.size(); }
  bool empty() const { return sizes_.empty(); }
  auto begin() const { return sizes_.begin(); }
  auto end() const { return sizes_.end(); }
  Size operator[](size_t index) const {
    return index < size() ? sizes_[index] : 1;
  }
  Sizes Part(size_t first, size_t count = SIZE_MAX) const;
  Sizes Replacing(size_t index, const Size& size) const;
  Size Product() const;
  Shape dims() const;
  bool is_fixed() const { return IsFixed(dims()); }

  void Add(const Size& size) { sizes_.push_back(size); }

 private:
  std::vector<Size> sizes_;
};

Sizes Join(std::initializer_list<Sizes> parts);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_TERMS_SIZES_H_
