#include "namekeep/matching/evidence/likeness.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/types/span.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/matching/matcher/dependents.h"
#include "namekeep/matching/matcher/node_order.h"

namespace namekeep::matching {
namespace {

// Layers that an optimiser may turn into one another count as one.
std::set<uint64_t> ReaderSignatures(const Expressions& expressions,
                                    const Layers& layers, ValueId value) {
  enum : uint8_t { kReturned, kLayer };
  std::set<uint64_t> signatures;
  if (expressions.IsReturned(value)) signatures.insert(kReturned);
  for (const NodeId reader :
       expressions.readers(value).subspan(0, kMaxSiblings)) {
    const Role role = expressions.role(reader);
    if (role == Role::kShapeQuery) continue;
    const bool is_layer =
        role == Role::kMatrix ||
        (role != Role::kAffine && layers.StartingAt(reader) != nullptr);
    signatures.insert(is_layer ? uint64_t{kLayer}
                               : expressions.signature(reader));
  }
  return signatures;
}

bool MovesData(const Expressions& expressions, NodeId node) {
  return node.valid() &&
         (expressions.role(node) == Role::kReshape ||
          absl::EqualsIgnoreCase(expressions.module().op(node), "transpose"));
}

// Optimisers move these past other nodes, which then see other data.
bool IsMovedAbout(const Expressions& expressions, NodeId node) {
  return node.valid() &&
         (absl::EqualsIgnoreCase(expressions.module().op(node), "transpose") ||
          expressions.module().op(node) == "DequantizeLinear");
}

// Folding scales each output channel by one factor.
bool AreInProportion(const std::vector<float>& ours,
                     const std::vector<float>& theirs) {
  constexpr double kTolerance = 1e-3;
  for (size_t i = 1; i < std::min(ours.size(), theirs.size()); ++i) {
    const double left = double{ours[0]} * theirs[i];
    const double right = double{ours[i]} * theirs[0];
    if (std::abs(left - right) > kTolerance * std::abs(left)) return false;
  }
  return true;
}

bool IsReshaped(const Expressions& expressions, ValueId value) {
  const absl::Span<const NodeId> readers =
      expressions.readers(value).subspan(0, kMaxSiblings);
  return std::any_of(readers.begin(), readers.end(), [&](NodeId reader) {
    return expressions.role(reader) == Role::kReshape;
  });
}

// Sorted, since a matrix may have been transposed. Empty if they are not known.
std::vector<int64_t> SizesOf(const Module& module, ValueId value) {
  std::vector<int64_t> sizes;
  if (!module.type(value).valid() ||
      !module.type_info(module.type(value)).shape.has_value()) {
    return sizes;
  }
  for (const Dim& dim : *module.type_info(module.type(value)).shape) {
    sizes.push_back(dim.size.value_or(-1));
  }
  std::sort(sizes.begin(), sizes.end());
  return sizes;
}

}  // namespace

bool Likeness::MayPair(ValueId ours, ValueId theirs) const {
  if (!values_.AreFree(ours, theirs)) return false;
  const ElementType left = a_.element(ours);
  const ElementType right = b_.element(theirs);
  return (left == right || left == ElementType::kUnknown ||
          right == ElementType::kUnknown) &&
         TypesAgree(a_.module(), a_.module().type(ours), b_.module(),
                    b_.module().type(theirs));
}

bool Likeness::MayBeSameConstant(ValueId ours, ValueId theirs) const {
  if (values_.ArePartners(ours, theirs)) return true;
  if (!ours.valid() || !theirs.valid() || a_.IsVarying(ours) ||
      b_.IsVarying(theirs) ||
      (a_.nature(ours) == Nature::kConstant &&
       b_.nature(theirs) == Nature::kConstant)) {
    return false;
  }
  const uint64_t left = a_.BytesOf(ours);
  const uint64_t right = b_.BytesOf(theirs);
  return left == 0 || right == 0 || left == right;
}

bool Likeness::AreAlike(NodeId ours, NodeId theirs) const {
  if (!ours.valid() || !theirs.valid() ||
      a_.signature(ours) != b_.signature(theirs)) {
    return false;
  }
  const Values left = a_.Reads(ours);
  const Values right = b_.Reads(theirs);
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [&](ValueId x, ValueId y) {
                      return (a_.IsVarying(x) && b_.IsVarying(y)) ||
                             MayBeSameConstant(x, y);
                    });
}

bool Likeness::HaveAlikeWeights(NodeId ours, NodeId theirs) const {
  const Values left = a_.Reads(ours);
  const Values right = b_.Reads(theirs);
  if (left.size() < 2 || right.size() < 2) return left.size() == right.size();
  if (values_.ArePartners(left[1], right[1])) return true;
  if (!values_.AreFree(left[1], right[1]) || a_.IsVarying(left[1]) ||
      b_.IsVarying(right[1])) {
    return false;
  }
  const std::vector<int64_t> x = SizesOf(a_.module(), left[1]);
  const std::vector<int64_t> y = SizesOf(b_.module(), right[1]);
  const bool are_filters =
      dialects::OperatorOf(a_.module(), ours).Has(dialects::kHasFilters) &&
      a_.nature(left[1]) == Nature::kConstant &&
      b_.nature(right[1]) == Nature::kConstant;
  return (x.empty() || y.empty() || x == y) &&
         (!are_filters ||
          AreInProportion(a_.contents().StartOfFirstRow(left[1]),
                          b_.contents().StartOfFirstRow(right[1])));
}

bool Likeness::AreFusedAlike(const Layer* ours, const Layer* theirs) const {
  if (ours == nullptr || theirs == nullptr ||
      a_.role(ours->head) != b_.role(theirs->head) ||
      (ours->length == theirs->length &&
       ours->is_padded == theirs->is_padded)) {
    return false;
  }
  const Role role = a_.role(ours->head);
  const bool is_same_kind =
      a_.module().kind(ours->head) == b_.module().kind(theirs->head);
  if (is_same_kind && (ours->is_flattened || theirs->is_flattened)) {
    return false;
  }
  if (role == Role::kAffine) return true;
  const bool is_same_operation =
      role == Role::kMatrix ||
      (ours->is_padded == theirs->is_padded
           ? a_.signature(ours->head) == b_.signature(theirs->head)
           : a_.contents().WithoutPadding(ours->head) ==
                 b_.contents().WithoutPadding(theirs->head));
  return is_same_operation && HaveAlikeWeights(ours->head, theirs->head);
}

bool Likeness::HaveAlikeProducers(ValueId ours, ValueId theirs) const {
  if (!a_.producer(ours).valid() || !b_.producer(theirs).valid()) {
    return a_.module().kind(ours) == b_.module().kind(theirs);
  }
  return AreFusedAlike(layers_a_.EndingIn(ours), layers_b_.EndingIn(theirs)) ||
         (a_.module().result_index(ours) == b_.module().result_index(theirs) &&
          AreAlike(a_.producer(ours), b_.producer(theirs)) &&
          !ReadOtherData(a_.producer(ours), b_.producer(theirs)));
}

bool Likeness::ReadOtherData(NodeId ours, NodeId theirs) const {
  constexpr size_t kMaxNodes = 8;
  std::vector<std::pair<NodeId, NodeId>> way = {{ours, theirs}};
  for (size_t i = 0; i < std::min(way.size(), kMaxNodes); ++i) {
    // Its weights fix the layout of what it reads.
    if (a_.role(way[i].first) == Role::kLayer ||
        a_.role(way[i].first) == Role::kMatrix) {
      continue;
    }
    const Values left = a_.Reads(way[i].first);
    const Values right = b_.Reads(way[i].second);
    for (size_t slot = 0; slot < std::min(left.size(), kMaxSiblings); ++slot) {
      if (!a_.IsVarying(left[slot]) ||
          values_.ArePartners(left[slot], right[slot])) {
        continue;
      }
      const NodeId x = a_.producer(left[slot]);
      const NodeId y = b_.producer(right[slot]);
      if (AreAlike(x, y) && values_.AreFree(left[slot], right[slot])) {
        way.emplace_back(x, y);
      } else if (IsMovedAbout(a_, x) || IsMovedAbout(b_, y) ||
                 (!values_.AreFree(left[slot], right[slot]) &&
                  a_.role(way[i].first) != Role::kReshape)) {
        return true;
      }
    }
  }
  return false;
}

bool Likeness::HaveAlikeFarReaders(ValueId ours, ValueId theirs) const {
  // Scaling can be folded into a layer from there.
  const auto is_scaled_later = [](const Expressions& side, ValueId value) {
    for (int step = 0;
         step < 4 && value.valid() && side.readers(value).size() == 1; ++step) {
      const NodeId reader = side.readers(value).front();
      if (!MovesData(side, reader) || side.module().results(reader).empty()) {
        return step > 0 && side.role(reader) == Role::kAffine;
      }
      value = side.module().results(reader)[0];
    }
    return false;
  };
  return is_scaled_later(a_, ours) == is_scaled_later(b_, theirs);
}

bool Likeness::HaveAlikeReaders(ValueId ours, ValueId theirs) const {
  // A reshape hides what shape it was given.
  const bool is_shape_open = a_.role(a_.producer(ours)) == Role::kReshape ||
                             b_.role(b_.producer(theirs)) == Role::kReshape;
  return !(is_shape_open && (IsReshaped(a_, ours) || IsReshaped(b_, theirs))) &&
         ReaderSignatures(a_, layers_a_, ours) ==
             ReaderSignatures(b_, layers_b_, theirs);
}

}  // namespace namekeep::matching
