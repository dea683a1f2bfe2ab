// What optimisers do to operators, as far as matching must know it.

#ifndef NAMEKEEP_MATCHING_EVIDENCE_OPERATOR_FACTS_H_
#define NAMEKEEP_MATCHING_EVIDENCE_OPERATOR_FACTS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"

namespace namekeep::matching {

enum class Role : uint8_t {
  kOther,
  kCopy,        // Its first result is its first operand.
  kConstant,    // Its result is its attribute.
  kShapeQuery,  // It reads only its operand's shape.
  kReshape,     // It keeps the bytes, and may vanish into its neighbours.
  kMayVanish,   // It is removed where it does nothing.
  kPad,         // As that, and may vanish into the layer after it.
  kLayer,       // Has weights or a window, and may absorb its neighbours.
  kMatrix,      // A layer that may turn into another of its sort.
  kAffine,      // With constants, it may vanish into the layer before it.
  kInjective,   // Equal results mean equal operands.
};

Role RoleOf(std::string_view kind);

// The constant with which that operand of two changes nothing, if there is one.
std::optional<float> NeutralOperand(std::string_view kind, size_t slot);

// Whether its first result has the element type of its first operand.
bool KeepsElementType(std::string_view kind);

// The element type that a Cast gives, if it is one of the usual; else kUnknown.
ElementType CastTarget(const Module& module, NodeId node);

// Whether the attribute only says what its absence would.
bool IsDefault(const Module& module, NodeId node, AttributeId attribute);

// Whether a layer's attribute changes when the layer absorbs a kPad.
inline bool IsPadding(std::string_view attribute) {
  return attribute == "pads" || attribute == "auto_pad" ||
         attribute == "padding" || attribute == "count_include_pad";
}

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_OPERATOR_FACTS_H_
