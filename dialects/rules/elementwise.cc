#include "namekeep/dialects/rules/elementwise.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "namekeep/dialects/core/numbers.h"

namespace namekeep::dialects {

void Copies(NodeFacts& op) {
  op.Operand(0);
  op.Out(0) = op.In(0);
}

void SameShape(NodeFacts& op) {
  for (InferredType& result : op.results()) result.shape = op.ShapeOf(0);
}

void AlongAxis(NodeFacts& op) {
  SameShape(op);
  op.Mixes(op.ShapeOf(0)[op.Axis(op.Int("axis"), op.RankOf(0))]);
}

void AlongLastAxis(NodeFacts& op) {
  SameShape(op);
  op.Mixes(op.ShapeOf(0).FromEnd(1));
}

void WithinSamples(NodeFacts& op) {
  SameShape(op);
  op.Mixes(op.ShapeOf(0).Part(1));
}

void AlongAllAxes(NodeFacts& op) {
  SameShape(op);
  op.Mixes(op.ShapeOf(0));
}

void AlongGivenAxis(NodeFacts& op) {
  const std::optional<int64_t> axis = op.Scalar(1).number();
  if (!axis.has_value()) return AlongAllAxes(op);
  SameShape(op);
  op.Mixes(op.ShapeOf(0)[op.Axis(*axis, op.RankOf(0))]);
}

void WithParameters(NodeFacts& op) {
  Sizes shape = op.ShapeOf(0);
  for (size_t i = 1; i < op.operand_count(); ++i) {
    if (!op.HasRank(i) || op.RankOf(i) > shape.size()) continue;
    for (size_t place = 1; place <= op.RankOf(i); ++place) {
      const Size given = op.ShapeOf(i).FromEnd(place);
      if (given.number().value_or(1) == 1) continue;
      shape.Set(shape.size() - place,
                op.Same(shape.FromEnd(place), given, i, "sizes"));
    }
  }
  op.Give(std::move(shape));
}

void Converts(NodeFacts& op) {
  SameShape(op);
  if (op.Out(0).element == op.In(0).element) return op.KeepElements();
  if (op.In(0).data.valid() || op.In(0).elements != nullptr) {
    op.Generate([&](const Index& index) { return op.At(0, index); });
  }
}

void SameRank(NodeFacts& op) { op.Give(Sizes::Repeated(op.RankOf(0))); }

void Broadcasts(NodeFacts& op) {
  // Until ONNX's opset 7 the second operand was fitted to the first.
  if (op.Flag("broadcast")) return SameShape(op);
  Sizes shape = op.ShapeOf(0);
  for (size_t i = 1; i < op.operand_count(); ++i) {
    shape = op.Broadcast(shape, op.ShapeOf(i), i);
  }
  op.Give(std::move(shape));
}

void Selects(NodeFacts& op) {
  Broadcasts(op);
  op.Compute([&](const Index& index) {
    const Size condition = op.At(0, index).whole;
    if (condition.is_number()) return op.At(condition != 0 ? 1 : 2, index);
    const Element first = op.At(1, index);
    return first.whole == op.At(2, index).whole ? first : Element();
  });
}

void Combine(NodeFacts& op, BinaryFold fold) {
  Broadcasts(op);
  if (op.Flag("broadcast")) return;
  op.Compute([&](const Index& index) {
    Element result = op.At(0, index);
    for (size_t i = 1; i < op.operand_count(); ++i) {
      const Element next = op.At(i, index);
      // Reals are not divided towards 0.
      if (fold == fold::Quotient && IsFloat(op.In(0).element) &&
          !(result.real.has_value() && next.real.has_value())) {
        return Element{ExactQuotient(result.whole, next.whole), {}};
      }
      result = fold(result, next);
    }
    return result;
  });
}

void Remains(NodeFacts& op) {
  const BinaryFold truncated = [](const Element& a, const Element& b) {
    return IsAtLeast(a.whole, 0) ? fold::FlooredRemainder(a, b) : Element();
  };
  Combine(op, op.Flag("fmod") ? truncated : fold::FlooredRemainder);
}

namespace fold {
namespace {

bool AreReals(const Element& a, const Element& b) {
  return a.real.has_value() && b.real.has_value();
}

Element Real(double number) { return {Size(), number}; }
Element Whole(Size size) { return {size, std::nullopt}; }

Element Truth(bool is_true, bool is_false) {
  return Whole(is_true ? Size(1) : is_false ? Size(0) : Size());
}

}  // namespace

Element Sum(const Element& a, const Element& b) {
  return AreReals(a, b) ? Real(*a.real + *b.real) : Whole(a.whole + b.whole);
}

Element Difference(const Element& a, const Element& b) {
  return AreReals(a, b) ? Real(*a.real - *b.real) : Whole(a.whole - b.whole);
}

Element Product(const Element& a, const Element& b) {
  if (AreReals(a, b)) return Real(*a.real * *b.real);
  // An unknown real may be infinite.
  if (a.whole.is_unknown() || b.whole.is_unknown()) return {};
  return Whole(a.whole * b.whole);
}

Element Quotient(const Element& a, const Element& b) {
  if (AreReals(a, b)) return *b.real != 0 ? Real(*a.real / *b.real) : Element();
  if (IsAtLeast(a.whole, 0) && IsAtLeast(b.whole, 0)) {
    return Whole(FloorDiv(a.whole, b.whole));
  }
  if (a.whole.is_number() && b.whole.number().value_or(0) != 0 &&
      b.whole != -1) {
    return Whole(*a.whole.number() / *b.whole.number());
  }
  return Whole(ExactQuotient(a.whole, b.whole));
}

Element FlooredQuotient(const Element& a, const Element& b) {
  return Whole(FloorDiv(a.whole, b.whole));
}

Element FlooredRemainder(const Element& a, const Element& b) {
  return Whole(a.whole - FloorDiv(a.whole, b.whole) * b.whole);
}

Element Power(const Element& a, const Element& b) {
  if (b.whole == 1) return a;
  return b.whole == 2 ? Product(a, a) : Element();
}

Element Least(const Element& a, const Element& b) {
  return AreReals(a, b) ? Real(std::min(*a.real, *b.real))
                        : Whole(Min(a.whole, b.whole));
}

Element Greatest(const Element& a, const Element& b) {
  return AreReals(a, b) ? Real(std::max(*a.real, *b.real))
                        : Whole(Max(a.whole, b.whole));
}

Element IsEqual(const Element& a, const Element& b) {
  return Truth(a.whole == b.whole, Differ(a.whole, b.whole));
}

Element IsUnequal(const Element& a, const Element& b) {
  return Opposite(IsEqual(a, b));
}

Element IsLess(const Element& a, const Element& b) {
  return Truth(IsAtLeast(b.whole, a.whole + 1), IsAtLeast(a.whole, b.whole));
}

Element IsGreater(const Element& a, const Element& b) { return IsLess(b, a); }

Element IsLessOrEqual(const Element& a, const Element& b) {
  return Opposite(IsLess(b, a));
}

Element IsGreaterOrEqual(const Element& a, const Element& b) {
  return Opposite(IsLess(a, b));
}

Element Negative(const Element& a) { return Difference({0, 0.0}, a); }

Element Magnitude(const Element& a) {
  return IsAtLeast(a.whole, 0) ? a : Greatest(a, Negative(a));
}

Element Opposite(const Element& a) { return Whole(1 - a.whole); }

Element Floor(const Element& a) {
  return a.real.has_value() ? Real(std::floor(*a.real)) : a;
}

Element Ceiling(const Element& a) {
  return a.real.has_value() ? Real(std::ceil(*a.real)) : a;
}

Element Root(const Element& a) {
  return a.real.value_or(-1) >= 0 ? Real(std::sqrt(*a.real)) : Element();
}

}  // namespace fold

}  // namespace namekeep::dialects
