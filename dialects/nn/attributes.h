// The attributes that nn:: and canon:: share. Each fails the node if it is
// malformed.

#ifndef NAMEKEEP_DIALECTS_NN_ATTRIBUTES_H_
#define NAMEKEEP_DIALECTS_NN_ATTRIBUTES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "namekeep/dialects/core/node_reader.h"
#include "namekeep/ir/types.h"

namespace namekeep::dialects {

// In the order of NnAlignment. They are ONNX's words too.
inline constexpr std::array<std::string_view, 3> kAlignments = {
    "asymmetric", "align_corners", "half_pixel"};

// Of a ResizeNearest's height and width, which may each need a table.
inline constexpr int64_t kMaxNearestSize = 1 << 16;

ElementType CastTarget(NodeReader& op);
std::string_view AlignmentOf(NodeReader& op);
Integers DilationsOf(NodeReader& op);
// From 0, ascending and each once.
Integers AxesOf(NodeReader& op, size_t rank,
                std::string_view attribute = "axes");
// A Quantize's attribute "to". For a Dequantize, its attribute "as" if it has
// one, else its operand's type. It fails unless that has a known quantisation.
Type QuantizedType(NodeReader& op);

// Between the layout that the attribute "layout" gives and another.
Integers OrderTo(NodeReader& op, std::string_view layout);
Integers OrderFrom(NodeReader& op, std::string_view layout);

// The order that leads from one layout to another, as from "NHWC" to "NCHW".
// Absent unless both have the same letters.
std::optional<Integers> OrderBetween(std::string_view from,
                                     std::string_view to);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_NN_ATTRIBUTES_H_
