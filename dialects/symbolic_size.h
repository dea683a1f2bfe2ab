// Sizes that may depend on those of a model's inputs.

#ifndef NAMEKEEP_DIALECTS_SYMBOLIC_SIZE_H_
#define NAMEKEEP_DIALECTS_SYMBOLIC_SIZE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"

namespace namekeep {

namespace dialects {
struct Polynomial;
}  // namespace dialects

// A whole number, an expression in symbols, or unknown. It is valid as long as
// the InferredTypes that it came from. Arithmetic that would overflow, or grow
// past a few dozen terms, gives an unknown size.
class SymbolicSize {
 public:
  SymbolicSize() = default;  // Unknown.
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix it with numbers.
  SymbolicSize(int64_t number) : number_(number), is_number_(true) {}
  explicit SymbolicSize(const dialects::Polynomial& polynomial)
      : polynomial_(&polynomial) {}

  std::optional<int64_t> number() const {
    return is_number_ ? std::optional(number_) : std::nullopt;
  }
  bool is_number() const { return is_number_; }
  bool is_unknown() const { return !is_number_ && polynomial_ == nullptr; }
  // Null for a number, and for an unknown size.
  const dialects::Polynomial* polynomial() const { return polynomial_; }

  // Such as "3", "batch" or "2*old + seq". Empty unless it is a number, a
  // symbol of the model, or a sum of products of those.
  std::string Text() const;

  // Whether the two are certain to be equal. An unknown size equals none, but
  // one that has no text may: two results of one NonZero have one length.
  friend bool operator==(SymbolicSize a, SymbolicSize b) {
    return a.is_number_
               ? b.is_number_ && a.number_ == b.number_
               : a.polynomial_ != nullptr && a.polynomial_ == b.polynomial_;
  }
  friend bool operator!=(SymbolicSize a, SymbolicSize b) { return !(a == b); }

 private:
  const dialects::Polynomial* polynomial_ = nullptr;
  int64_t number_ = 0;
  bool is_number_ = false;
};

SymbolicSize operator+(SymbolicSize a, SymbolicSize b);
SymbolicSize operator-(SymbolicSize a, SymbolicSize b);
SymbolicSize operator*(SymbolicSize a, SymbolicSize b);

// A list of sizes. Past its end it has unknown ones, and edits there do
// nothing, so that a rule may go on after it has found a node malformed.
class SymbolicShape {
 public:
  SymbolicShape();
  SymbolicShape(std::initializer_list<SymbolicSize> sizes);
  explicit SymbolicShape(const std::vector<int64_t>& numbers);
  static SymbolicShape Repeated(size_t count, SymbolicSize size = {});

  size_t size() const { return sizes_.size(); }
  bool empty() const { return sizes_.empty(); }
  const SymbolicSize* begin() const { return sizes_.data(); }
  const SymbolicSize* end() const { return begin() + size(); }
  SymbolicSize operator[](size_t axis) const {
    return axis < size() ? sizes_[axis] : SymbolicSize();
  }
  // With 1, the last.
  SymbolicSize FromEnd(size_t place) const { return (*this)[size() - place]; }
  SymbolicSize Product() const;
  // Absent unless all are numbers.
  std::optional<std::vector<int64_t>> Numbers() const;
  // Such as "[batch,3,?]".
  std::string Text() const;

  SymbolicShape Part(size_t first, size_t count = SIZE_MAX) const;
  SymbolicShape WithoutLast(size_t count) const {
    return Part(0, size() - std::min(count, size()));
  }
  SymbolicShape With(size_t axis, SymbolicSize size) const {
    SymbolicShape edited = *this;
    edited.Set(axis, size);
    return edited;
  }
  // With `others` in place of the `count` sizes from `first` on.
  SymbolicShape Spliced(size_t first, size_t count,
                        const SymbolicShape& others) const;
  SymbolicShape Then(const SymbolicShape& others) const {
    return Spliced(size(), 0, others);
  }

  // Whether all sizes are certain to be equal.
  friend bool operator==(const SymbolicShape& a, const SymbolicShape& b) {
    return a.sizes_ == b.sizes_;
  }
  friend bool operator!=(const SymbolicShape& a, const SymbolicShape& b) {
    return !(a == b);
  }

  void Add(SymbolicSize size) { sizes_.push_back(size); }
  void Set(size_t axis, SymbolicSize size) {
    if (axis < sizes_.size()) sizes_[axis] = size;
  }

 private:
  absl::InlinedVector<SymbolicSize, 4> sizes_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_DIALECTS_SYMBOLIC_SIZE_H_
