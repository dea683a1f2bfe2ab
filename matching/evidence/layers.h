#ifndef NAMEKEEP_MATCHING_EVIDENCE_LAYERS_H_
#define NAMEKEEP_MATCHING_EVIDENCE_LAYERS_H_

#include <cstdint>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/matching/evidence/expressions.h"

namespace namekeep::matching {

// A node with all that an optimiser could fold into it: a Pad before it, and
// the run of arithmetic with constants after it. However much of that is
// folded, the layer's input and its last result stay the same tensors.
struct Layer {
  NodeId head;
  ValueId input;
  ValueId result;
  uint32_t length = 0;  // Of the run after the head.
  bool is_padded = false;
  // A product of matrices between two reshapes, which may once have been one of
  // tensors.
  bool is_flattened = false;
};

// The layers of a module. Every id stands for its class.
class Layers {
 public:
  explicit Layers(const Expressions& expressions);

  // Each is null if there is none.
  const Layer* EndingIn(ValueId value) const {
    return At(by_result_.GetOrDefault(value));
  }
  const Layer* StartingAt(NodeId node) const {
    return At(by_first_node_.GetOrDefault(node));
  }

 private:
  void AddFlattened(const Expressions& expressions, Layer layer);
  const Layer* At(uint32_t number) const {
    return number != 0 ? &layers_[number - 1] : nullptr;
  }

  std::vector<Layer> layers_;
  IdVector<ValueId, uint32_t> by_result_;  // These count from 1.
  IdVector<NodeId, uint32_t> by_first_node_;
};

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_LAYERS_H_
