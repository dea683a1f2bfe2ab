#include "namekeep/matching/evidence/layers.h"

#include <cstddef>

#include "absl/types/span.h"
#include "namekeep/dialects/operators.h"

namespace namekeep::matching {
namespace {

// Invalid unless exactly one operand varies.
ValueId OnlyVarying(const Expressions& expressions, NodeId node) {
  ValueId only;
  for (const ValueId value : expressions.Reads(node)) {
    if (!expressions.IsVarying(value)) continue;
    if (only.valid()) return {};
    only = value;
  }
  return only;
}

bool HasOneReader(const Expressions& expressions, ValueId value) {
  size_t count = 0;
  for (const NodeId reader : expressions.readers(value)) {
    if (expressions.role(reader) != Role::kShapeQuery && ++count > 1) {
      return false;
    }
  }
  return !expressions.IsReturned(value);
}

}  // namespace

Layers::Layers(const Expressions& expressions) {
  for (const NodeId node : expressions.order()) {
    const Role role = expressions.role(node);
    if (expressions.Class(node) != node ||
        (role != Role::kLayer && role != Role::kMatrix &&
         role != Role::kAffine)) {
      continue;
    }
    const absl::Span<const ValueId> results =
        expressions.module().results(node);
    const ValueId input = OnlyVarying(expressions, node);
    if (!input.valid() || results.empty() || !results[0].valid()) continue;
    uint32_t number = by_result_.GetOrDefault(input);
    if (role == Role::kAffine && number != 0 &&
        HasOneReader(expressions, input)) {
      by_result_[input] = 0;
      ++layers_[number - 1].length;
    } else {
      Layer& layer = layers_.emplace_back();
      number = static_cast<uint32_t>(layers_.size());
      layer.head = node;
      layer.input = input;
      const NodeId before = expressions.producer(input);
      layer.is_padded = role == Role::kLayer &&
                        expressions.role(before) == Role::kPad &&
                        HasOneReader(expressions, input) &&
                        OnlyVarying(expressions, before).valid();
      if (layer.is_padded) layer.input = OnlyVarying(expressions, before);
      by_first_node_.Grow(layer.is_padded ? before : node) = number;
    }
    layers_[number - 1].result = results[0];
    by_result_.Grow(results[0]) = number;
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t i = 0, count = layers_.size(); i < count; ++i) {
    AddFlattened(expressions, layers_[i]);
  }
}

void Layers::AddFlattened(const Expressions& expressions, Layer layer) {
  const auto takes_flat_input = [&](NodeId node) {
    return dialects::OperatorOf(expressions.module(), node)
        .Has(dialects::kTakesFlatInput);
  };
  const NodeId before = expressions.producer(layer.input);
  if (!takes_flat_input(layer.head) ||
      expressions.role(before) != Role::kReshape ||
      !HasOneReader(expressions, layer.result) ||
      expressions.readers(layer.result).empty()) {
    return;
  }
  const NodeId after = expressions.readers(layer.result).front();
  const absl::Span<const ValueId> results = expressions.module().results(after);
  const bool is_own_reshape = HasOneReader(expressions, layer.input);
  layer.input = OnlyVarying(expressions, before);
  if (expressions.role(after) != Role::kReshape || !layer.input.valid() ||
      results.empty() || !results[0].valid()) {
    return;
  }
  // The last reshape may have become the next product's first.
  for (const NodeId reader : expressions.readers(results[0])) {
    if (takes_flat_input(reader)) return;
  }
  layer.result = results[0];
  layer.is_flattened = true;
  layers_.push_back(layer);
  by_result_.Grow(layer.result) = static_cast<uint32_t>(layers_.size());
  if (is_own_reshape) by_first_node_.Grow(before) = by_result_[layer.result];
}

}  // namespace namekeep::matching
