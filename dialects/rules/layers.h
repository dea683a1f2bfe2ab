// What operators with weights or a window have in common.

#ifndef NAMEKEEP_DIALECTS_RULES_LAYERS_H_
#define NAMEKEEP_DIALECTS_RULES_LAYERS_H_

#include <cstddef>
#include <cstdint>

#include "namekeep/dialects/core/node_facts.h"

namespace namekeep::dialects {

// A window along one axis.
struct Window {
  Size size;
  int64_t stride = 1;
  int64_t dilation = 1;
  // Before and after. Not used where it is padded to keep the size.
  Size before = 0;
  Size after = 0;
  bool keeps_size = false;
  bool rounds_up = false;
  bool is_pool = false;
};

// How many places the window takes on an axis of the first operand.
Size Slide(NodeFacts& op, Size size, const Window& window);

// As NumPy's matmul of the first operand and the `other`, as which they count.
Sizes MatrixProduct(NodeFacts& op, const Sizes& left, const Sizes& right,
                    size_t other);

inline Sizes WithLastTwoSwapped(const Sizes& shape) {
  if (shape.size() < 2) return shape;
  return shape.WithoutLast(2).Then({shape.FromEnd(1), shape.FromEnd(2)});
}

// The right factor is that operand.
template <size_t kRight>
void Multiplies(NodeFacts& op) {
  op.Give(MatrixProduct(op, op.ShapeOf(0), op.ShapeOf(kRight), kRight));
}

// The quotient, where the node needs `divisor` to divide a size of its first
// operand.
Size Divided(NodeFacts& op, Size size, Size divisor);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_RULES_LAYERS_H_
