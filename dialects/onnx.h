// What is known of ONNX's operators beyond their rows.

#ifndef NAMEKEEP_DIALECTS_ONNX_H_
#define NAMEKEEP_DIALECTS_ONNX_H_

#include <cstdint>
#include <string_view>

#include "namekeep/ir/module.h"

namespace namekeep::dialects {

// ONNX's numbers for element types. kUnknown for one that is newer than this
// program.
ElementType OnnxElementType(uint64_t code);
uint32_t OnnxCodeOf(ElementType type);

// What can be told of a tensor's type.
struct KnownType {
  ElementType element = ElementType::kUnknown;
  TypeId shaped_like;
};

// The type of a node's first result, from that of its first operand, where the
// rule takes no arithmetic.
KnownType ResultType(const Module& module, NodeId node, KnownType operand);

// The kind of node that can pass `value` on inside `graph`, by the module's
// operator sets. Empty if there is none.
std::string_view CopyKindFor(const Module& module, GraphId graph,
                             ValueId value);

// Whether the attribute only says what its absence would.
bool IsDefault(const Module& module, NodeId node, AttributeId attribute);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_ONNX_H_
