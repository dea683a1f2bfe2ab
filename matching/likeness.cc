#include "namekeep/matching/likeness.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/matching/dependents.h"
#include "namekeep/matching/node_order.h"
#include "namekeep/matching/operator_facts.h"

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
  return x.empty() || y.empty() || x == y;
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
          AreAlike(a_.producer(ours), b_.producer(theirs)));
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
