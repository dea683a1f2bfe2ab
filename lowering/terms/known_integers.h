#ifndef NAMEKEEP_LOWERING_TERMS_KNOWN_INTEGERS_H_
#define NAMEKEEP_LOWERING_TERMS_KNOWN_INTEGERS_H_

#include <cstddef>
#include <optional>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {

inline constexpr size_t kMaxKnownIntegers = 1 << 12;

// Whether `b` on the right of "Add", "Sub", "Mul" or "Div" changes nothing.
bool IsNeutral(std::string_view op, const Dim& b);

// One of those, or "Mod", "Min" or "Max". Unknown where it would overflow.
Dim Fold(std::string_view op, const Dim& a, const Dim& b);

// The elements of small integer tensors that follow from constants and shapes.
// An element may be a dynamic size, or unknown.
class KnownIntegers {
 public:
  explicit KnownIntegers(const Module& module) : module_(module) {}

  // Absent unless it is such a tensor, of a fixed shape.
  std::optional<Shape> Of(ValueId value) const;

  // Takes in a sound node of nn::, after those that it reads.
  void Evaluate(NodeId node);
  // Takes in that a region's input is always `source`.
  void Alias(ValueId input, ValueId source) {
    if (const auto elements = Of(source)) inputs_[input] = *elements;
  }

 private:
  std::optional<size_t> CountIn(ValueId value) const;
  std::optional<Shape> OfData(TensorId data) const;
  std::optional<Shape> Compute(NodeView& op, size_t count) const;

  const Module& module_;
  absl::flat_hash_map<NodeId, Shape> results_;
  absl::flat_hash_map<ValueId, Shape> inputs_;
};

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_TERMS_KNOWN_INTEGERS_H_
