#include "namekeep/matching/evidence/likeness.h"

#include <algorithm>
#include <cstdint>

#include "namekeep/matching/evidence/geometry.h"

namespace namekeep::matching {
namespace {

// The product of the sizes that are numbers, and how many are not.
std::pair<uint64_t, size_t> KnownCount(const SymbolicShape& shape) {
  std::pair<uint64_t, size_t> count = {1, 0};
  for (const SymbolicSize size : shape) {
    count.first *= size.number().value_or(1);
    count.second += size.is_number() ? 0 : 1;
  }
  return count;
}

}  // namespace

bool Likeness::ShapesAgree(ValueId ours, ValueId theirs) const {
  const std::optional<SymbolicShape>& left = a_.facts().ShapeOf(ours);
  const std::optional<SymbolicShape>& right = b_.facts().ShapeOf(theirs);
  return !left.has_value() || !right.has_value() ||
         std::equal(left->begin(), left->end(), right->begin(), right->end(),
                    [](SymbolicSize x, SymbolicSize y) {
                      return !x.is_number() || !y.is_number() || x == y;
                    });
}

bool Likeness::ShapesAreEqual(ValueId ours, ValueId theirs) const {
  const std::optional<SymbolicShape>& left = a_.facts().ShapeOf(ours);
  const std::optional<SymbolicShape>& right = b_.facts().ShapeOf(theirs);
  if (!ShapesAgree(ours, theirs)) return false;
  // An optimiser drops a transposition that moves only axes of size one, and
  // the next reshape hides that the shapes differ.
  if (a_[ours].reshapes == b_[theirs].reshapes &&
      a_.Untransposed(ours).valid() == b_.Untransposed(theirs).valid()) {
    return true;
  }
  if (!left.has_value() || !right.has_value()) return false;
  const auto stands_for = [&](SymbolicSize size, SymbolicSize other) {
    const auto found = sizes_.find(size.polynomial());
    return size == other || (found != sizes_.end() && found->second == other);
  };
  size_t open = 0;
  for (size_t axis = 0; axis < left->size(); ++axis) {
    const SymbolicSize x = (*left)[axis];
    const SymbolicSize y = (*right)[axis];
    open += stands_for(x, y) || stands_for(y, x) ? 0 : 1;
  }
  return open <= 1;
}

void Likeness::LearnSizes(ValueId ours, ValueId theirs) {
  const std::optional<SymbolicShape>& left = a_.facts().ShapeOf(ours);
  const std::optional<SymbolicShape>& right = b_.facts().ShapeOf(theirs);
  if (!left.has_value() || !right.has_value() ||
      left->size() != right->size()) {
    return;
  }
  for (size_t axis = 0; axis < left->size(); ++axis) {
    for (const auto& [size, other] :
         {std::pair((*left)[axis], (*right)[axis]),
          std::pair((*right)[axis], (*left)[axis])}) {
      if (size.polynomial() != nullptr) {
        sizes_.try_emplace(size.polynomial(), other);
      }
    }
  }
}

bool Likeness::CountsAgree(ValueId ours, ValueId theirs) const {
  if (ShapesAgree(ours, theirs)) return true;
  const auto [left, left_open] = KnownCount(*a_.facts().ShapeOf(ours));
  const auto [right, right_open] = KnownCount(*b_.facts().ShapeOf(theirs));
  if (left_open == right_open || left == 0 || right == 0) return left == right;
  return left_open > right_open ? right % left == 0 : left % right == 0;
}

std::optional<double> Likeness::Distance(ValueId ours, ValueId theirs) const {
  const Expressions::Value x = a_[ours];
  const Expressions::Value y = b_[theirs];
  if (x.nature != Nature::kConstant || y.nature != Nature::kConstant) {
    return std::nullopt;
  }
  if (x.print == y.print) return 0;
  const auto [entry, is_new] = distances_.try_emplace({x.first, y.first});
  const RealValues* left = is_new ? a_.RealsOf(ours) : nullptr;
  const RealValues* right = is_new ? b_.RealsOf(theirs) : nullptr;
  if (left != nullptr && right != nullptr) {
    entry->second = normal::Distance(*left, *right);
  }
  return entry->second;
}

bool Likeness::AddOperands(ValueId ours, ValueId theirs, Fit& fit) const {
  if (!ours.valid() || !theirs.valid()) return ours.valid() == theirs.valid();
  const auto [low, high] = std::minmax({a_[ours].nature, b_[theirs].nature});
  fit.is_literal &= ShapesAgree(ours, theirs);
  if (high == Nature::kConstant) {
    if (const std::optional<double> distance = Distance(ours, theirs)) {
      fit.distance += *distance;
      if (a_[ours].print == b_[theirs].print ||
          a_.RealsOf(ours)->size == b_.RealsOf(theirs)->size) {
        fit.constants.emplace_back(ours, theirs);
      }
      return true;
    }
    const auto is_unknown = [](const Expressions& side, ValueId value) {
      return side.RealsOf(value) == nullptr && side.producer(value).valid();
    };
    fit.is_unsure = true;
    return (is_unknown(a_, ours) || is_unknown(b_, theirs)) &&
           CountsAgree(ours, theirs);
  }
  if (ArePartners(ours, theirs)) return true;
  // A shape has many spellings, and an optimiser may choose another.
  if (high == Nature::kOfShapes) return fit.is_unsure = true;
  fit.open.emplace_back(ours, theirs);
  return low == Nature::kVarying && CountsAgree(ours, theirs) &&
         bases_.AreFree(a_[ours].base, b_[theirs].base);
}

std::optional<Fit> Likeness::FitOf(Fit fit, const Values& ours,
                                   const Values& theirs) const {
  if (ours.size() != theirs.size()) return std::nullopt;
  for (size_t i = 0; i < ours.size(); ++i) {
    if (!AddOperands(ours[i], theirs[i], fit)) return std::nullopt;
  }
  return fit;
}

absl::InlinedVector<Fit, 2> Likeness::Fits(NodeId ours, NodeId theirs) const {
  absl::InlinedVector<Fit, 2> fits;
  if (!ours.valid() || !theirs.valid() ||
      a_[ours].outline != b_[theirs].outline) {
    return fits;
  }
  const absl::Span<const ValueId> our_results = a_.module().results(ours);
  const absl::Span<const ValueId> their_results = b_.module().results(theirs);
  for (size_t i = 0; i < std::min(our_results.size(), their_results.size());
       ++i) {
    const ValueId x = our_results[i];
    const ValueId y = their_results[i];
    if (x.valid() && y.valid() && !ArePartners(x, y) &&
        !(bases_.AreFree(a_[x].base, b_[y].base) && CountsAgree(x, y))) {
      return fits;
    }
  }
  Values left = RawReads(a_.module(), ours);
  Values right = RawReads(b_.module(), theirs);
  const dialects::Operator& row = a_.facts().RowOf(ours);
  const auto try_orders = [&](bool is_literal) {
    const bool commutes = left.size() == 2 && right.size() == 2 &&
                          row.NeutralOperand(0).has_value();
    for (int order = 0; order < (commutes ? 2 : 1); ++order) {
      Fit start;
      start.is_literal = is_literal;
      std::optional<Fit> fit =
          FitOf(start, left, order == 0 ? right : Values{right[1], right[0]});
      if (fit.has_value() && fit->is_literal == is_literal) {
        fits.push_back(*std::move(fit));
      }
    }
  };
  if (row.role == dialects::Role::kShapeQuery && !left.empty() &&
      !right.empty() && !ShapesAreEqual(left[0], right[0])) {
    return fits;
  }
  if (a_[ours].signature == b_[theirs].signature) {
    try_orders(/*is_literal=*/true);
  }
  if (!fits.empty()) return fits;
  const std::optional<Geometry> x = GeometryOf(a_.facts(), ours);
  const std::optional<Geometry> y = GeometryOf(b_.facts(), theirs);
  if (!x.has_value() || !y.has_value() || x->places != y->places) return fits;
  left.resize(std::min(left.size(), x->data_count));
  right.resize(std::min(right.size(), y->data_count));
  // A layer may do the padding that a node does for the other.
  const auto padding_of = [&](const Expressions& side, const Values& reads) {
    const NodeId node = row.role == dialects::Role::kLayer && !reads.empty()
                            ? side.producer(reads[0])
                            : NodeId();
    return side.facts().RowOf(node).role == dialects::Role::kPad
               ? side.facts().Operand(node, 0)
               : ValueId();
  };
  const ValueId our_source = padding_of(a_, left);
  const ValueId their_source = padding_of(b_, right);
  if (our_source.valid() != their_source.valid()) {
    (our_source.valid() ? left : right)[0] =
        our_source.valid() ? our_source : their_source;
  }
  try_orders(/*is_literal=*/false);
  return fits;
}

}  // namespace namekeep::matching
