// A tensor of nn::, in formulas.

#ifndef NAMEKEEP_LOWERING_TERMS_TERM_H_
#define NAMEKEEP_LOWERING_TERMS_TERM_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/shapes.h"
#include "namekeep/lowering/nodes/values.h"
#include "namekeep/lowering/terms/sizes.h"

namespace namekeep::lowering {

class TermBuilder;

// Part of an axis, as Python's begin:end:step.
struct Cut {
  size_t axis = 0;
  Size begin = 0;
  Size end = INT64_MAX;
  int64_t step = 1;
};

// Each method adds what it takes to the graph, in the form with attributes
// where all sizes are fixed. After a failure each gives something harmless.
class Term {
 public:
  Term(TermBuilder& rewriter, ValueId id) : rewriter_(&rewriter), id_(id) {}

  ValueId id() const { return id_; }
  bool valid() const { return id_.valid(); }
  ElementType element() const;
  Shape shape() const;
  size_t rank() const { return shape().size(); }
  Size size(size_t axis) const;
  Sizes sizes() const;
  // From 0, for an axis that may count from the end.
  size_t Axis(int64_t axis) const;

  // A scalar of the same element type.
  Term Like(double number) const;
  Term Apply(std::string_view op, Attributes attributes = {}) const;
  Term With(std::string_view op, const Term& other,
            Attributes attributes = {}) const;
  Term With(std::string_view op, double number) const {
    return With(op, Like(number));
  }
  template <typename T>
  Term operator+(const T& other) const {
    return With("Add", other);
  }
  template <typename T>
  Term operator-(const T& other) const {
    return With("Sub", other);
  }
  template <typename T>
  Term operator*(const T& other) const {
    return With("Mul", other);
  }
  template <typename T>
  Term operator/(const T& other) const {
    return With("Div", other);
  }
  // Of a condition.
  Term Choose(const Term& if_true, const Term& if_false) const;
  Term Clamp(double least, double most) const;
  Term Cast(ElementType to) const;
  Term Reduce(std::string_view op, Integers axes, bool keeps_dims) const;

  // One size may be -1, for what remains.
  Term Reshape(const Sizes& sizes) const;
  Term Unsqueeze(Integers axes) const;
  Term Squeeze(Integers axes) const;
  Term Transpose(Integers order) const;
  // Takes the axis out, and puts it back in at `to`.
  Term MoveAxis(size_t from, size_t to) const;
  Term Slice(const std::vector<Cut>& cuts) const;
  // Less than 0 takes elements off.
  Term Pad(const Sizes& before, const Sizes& after,
           std::optional<Term> value = std::nullopt) const;
  Term Expand(const Sizes& sizes) const;
  Term Gather(const Term& indices, size_t axis) const;
  std::vector<Term> Split(size_t axis, const Sizes& lengths) const;

  // States the sizes of a new result that its operation cannot infer.
  Term Having(const Shape& shape) const;

 private:
  TermBuilder* rewriter_;
  ValueId id_;
};

using Terms = std::vector<Term>;

// `count` axes in a row, from `first`.
Integers AxesFrom(size_t first, size_t count);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_TERMS_TERM_H_
