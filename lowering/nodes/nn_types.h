// The checks and the shape inference of the nn:: dialect.

#ifndef NAMEKEEP_LOWERING_NODES_NN_TYPES_H_
#define NAMEKEEP_LOWERING_NODES_NN_TYPES_H_

#include <array>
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

// The type of the node's result. Fails the view if the node is no sound
// operation of the dialect.
Type InferNnType(NodeView& op);

// These read attributes that canon:: has too.
ElementType CastTarget(NodeView& op);
std::string_view AlignmentOf(NodeView& op);
Integers DilationsOf(NodeView& op);

// A Mean's, from 0, ascending and each once.
Integers MeanAxes(NodeView& op);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_NN_TYPES_H_
