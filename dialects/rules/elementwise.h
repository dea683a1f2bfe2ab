// Rules for operators whose results have the shape of their operands.

#ifndef NAMEKEEP_DIALECTS_RULES_ELEMENTWISE_H_
#define NAMEKEEP_DIALECTS_RULES_ELEMENTWISE_H_

#include <cstddef>

#include "namekeep/dialects/core/node_facts.h"

namespace namekeep::dialects {

template <size_t kOperand>
ElementType Like(NodeFacts& op, size_t /*result*/) {
  return op.In(kOperand).element;
}

template <ElementType kElement>
ElementType Always(NodeFacts& /*op*/, size_t /*result*/) {
  return kElement;
}

// The first result is like the first operand, and the others are `kOthers`.
template <ElementType kOthers>
ElementType LikeFirstThen(NodeFacts& op, size_t result) {
  return result == 0 ? op.In(0).element : kOthers;
}

inline constexpr ElementRule kBooleans = Always<ElementType::kBool>;
inline constexpr ElementRule kFloats = Always<ElementType::kFloat32>;
inline constexpr ElementRule kIndices = Always<ElementType::kInt64>;

// The result is the operand, of whatever kind.
void Copies(NodeFacts& op);
// Every result has the first operand's shape.
void SameShape(NodeFacts& op);
// The same, and it combines elements: along the attribute "axis", the last
// axis, all but the first, or all.
void AlongAxis(NodeFacts& op);
void AlongLastAxis(NodeFacts& op);
void WithinSamples(NodeFacts& op);
void AlongAllAxes(NodeFacts& op);
// The same, along the axis that the second operand gives.
void AlongGivenAxis(NodeFacts& op);
// The same, and the other operands are broadcast to that shape.
void WithParameters(NodeFacts& op);
// The same, and the elements keep their values where the new type allows.
void Converts(NodeFacts& op);
// Only the rank stays.
void SameRank(NodeFacts& op);

void Broadcasts(NodeFacts& op);
// Of a condition and two values.
void Selects(NodeFacts& op);

// What an operator makes of elements. Each gives an unknown one if in doubt.
namespace fold {

Element Sum(const Element& a, const Element& b);
Element Difference(const Element& a, const Element& b);
Element Product(const Element& a, const Element& b);
Element Quotient(const Element& a, const Element& b);  // Towards 0.
Element FlooredQuotient(const Element& a, const Element& b);
Element FlooredRemainder(const Element& a, const Element& b);
Element Power(const Element& a, const Element& b);
Element Least(const Element& a, const Element& b);
Element Greatest(const Element& a, const Element& b);
Element IsEqual(const Element& a, const Element& b);
Element IsUnequal(const Element& a, const Element& b);
Element IsLess(const Element& a, const Element& b);
Element IsGreater(const Element& a, const Element& b);
Element IsLessOrEqual(const Element& a, const Element& b);
Element IsGreaterOrEqual(const Element& a, const Element& b);

Element Negative(const Element& a);
Element Magnitude(const Element& a);
Element Opposite(const Element& a);
Element Floor(const Element& a);
Element Ceiling(const Element& a);
Element Root(const Element& a);

}  // namespace fold

using BinaryFold = Element (*)(const Element&, const Element&);
using UnaryFold = Element (*)(const Element&);

// As Broadcasts and SameShape, and they follow the elements.
void Combine(NodeFacts& op, BinaryFold fold);
template <BinaryFold kFold>
void Combines(NodeFacts& op) {
  Combine(op, kFold);
}

// Its result has the sign of the divisor, or with "fmod" of the dividend.
void Remains(NodeFacts& op);

template <UnaryFold kFold>
void Maps(NodeFacts& op) {
  SameShape(op);
  op.Compute([&](const Index& index) { return kFold(op.At(0, index)); });
}

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_RULES_ELEMENTWISE_H_
