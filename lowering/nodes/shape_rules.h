// Each rule checks a node of nn::, and gives the shape of its results.

#ifndef NAMEKEEP_LOWERING_NODES_SHAPE_RULES_H_
#define NAMEKEEP_LOWERING_NODES_SHAPE_RULES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {

// In the order of NnAlignment. They are ONNX's words too.
inline constexpr std::array<std::string_view, 3> kAlignments = {
    "asymmetric", "align_corners", "half_pixel"};

// Of a ResizeNearest's height and width, which may each need a table.
inline constexpr int64_t kMaxNearestSize = 1 << 16;

inline Shape SameShape(NodeView& op) { return op.ShapeOf(op.Operand(0)); }

// Where operands give the sizes, a result's declared type may say more.
inline Shape SameRank(NodeView& op) { return Shape(SameShape(op).size()); }
template <size_t kRank>
Shape OpenShape(NodeView& /*op*/) {
  return Shape(kRank);
}
Shape OpenAlongAxis(NodeView& op);
Shape RankOfSizes(NodeView& op);

Shape ClampShape(NodeView& op);
Shape QuantizedShape(NodeView& op);
Shape BroadcastShape(NodeView& op);
Shape ArgumentShape(NodeView& op);
Shape ReducedShape(NodeView& op);
Shape ConcatShape(NodeView& op);
Shape PadShape(NodeView& op);
Shape ReshapeShape(NodeView& op);
Shape SliceShape(NodeView& op);
Shape SqueezeShape(NodeView& op);
Shape UnsqueezeShape(NodeView& op);
Shape TransposeShape(NodeView& op);
Shape GatherShape(NodeView& op);
Shape GatherNdShape(NodeView& op);
Shape ConstantShape(NodeView& op);
Shape SizesShape(NodeView& op);

Shape ConvShape(NodeView& op);
Shape DepthwiseConvShape(NodeView& op);
Shape TransposedConvShape(NodeView& op);
Shape PoolShape(NodeView& op);
Shape FullyConnectedShape(NodeView& op);
Shape MatMulShape(NodeView& op);
Shape ResizeShape(NodeView& op);
Shape ResizeNearestShape(NodeView& op);

// These read attributes that canon:: has too.
ElementType CastTarget(NodeView& op);
std::string_view AlignmentOf(NodeView& op);
Integers DilationsOf(NodeView& op);
// From 0, ascending and each once.
Integers AxesOf(NodeView& op, size_t rank, std::string_view attribute = "axes");
// A Quantize's attribute "to". For a Dequantize, its attribute "as" if it has
// one, else its operand's type. It fails unless that has a known quantisation.
Type QuantizedType(NodeView& op);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_SHAPE_RULES_H_
