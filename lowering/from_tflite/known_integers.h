#ifndef NAMEKEEP_LOWERING_FROM_TFLITE_KNOWN_INTEGERS_H_
#define NAMEKEEP_LOWERING_FROM_TFLITE_KNOWN_INTEGERS_H_

#include <optional>

#include "absl/container/flat_hash_map.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {

// Works out the small integer tensors of an nn:: graph that its input data does
// not affect: constants, and arithmetic on shapes.
class KnownIntegers {
 public:
  explicit KnownIntegers(const Module& module) : module_(module) {}

  // Call it for each sound node, in order.
  void Evaluate(NodeId node);

  // The elements, of which some may be dynamic sizes. Absent if none is known.
  std::optional<Shape> Of(ValueId value) const;

 private:
  std::optional<Shape> OfData(TensorId data) const;
  std::optional<Shape> Compute(NodeView& op) const;

  const Module& module_;
  absl::flat_hash_map<NodeId, Shape> results_;
};

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_FROM_TFLITE_KNOWN_INTEGERS_H_
