// What is known of operators. Each operator set has its table in this folder.

#ifndef NAMEKEEP_DIALECTS_OPERATORS_H_
#define NAMEKEEP_DIALECTS_OPERATORS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "namekeep/ir/module.h"

namespace namekeep::dialects {

// What an operator does to the values around it, and so what optimisers may do
// to it.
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

enum Trait : uint32_t {
  // Of the first result, from the first operand.
  kKeepsType = 1 << 0,
  kKeepsElements = 1 << 1,
  kGivesBooleans = 1 << 2,
  kGivesIndices = 1 << 3,
  kCasts = 1 << 4,  // To the element type in its attribute.
  // Of two operands.
  kAdds = 1 << 5,
  kSubtracts = 1 << 6,
  kMultiplies = 1 << 7,
  kDivides = 1 << 8,

  kHasFilters = 1 << 9,  // Folding scales each row of its weight as a whole.
  kTakesFlatInput = 1 << 10,  // Optimisers put a reshape before and after it.
  kBranches = 1 << 11,        // Its regions must not return one value twice.
  kNamesMembers = 1 << 12,    // Its strings, but for a "value", name a member.
  // It computes its results from its operands alone, into any blobs. Another
  // may read its output, share storage with its input, or work only in place.
  kTakesAnyBlobs = 1 << 13,
  kRunsNetsInPlace = 1 << 14,  // On the blobs of the net around them.
  // Its first result is its first operand, but for rounding: as integers whose
  // scale and zero point are its next operands or results, or as reals again.
  kQuantizes = 1 << 15,
  kDequantizes = 1 << 16,
  // A quantiser may leave that to the range of the integers.
  kClamps = 1 << 17,
};

struct Operator {
  bool Has(Trait trait) const { return (traits & trait) != 0; }
  bool Rounds() const { return Has(kQuantizes) || Has(kDequantizes); }
  // What that operand is called, for readable names; may be empty. A layer's
  // parameters are "weight" and "bias".
  std::string_view OperandRole(size_t index) const;
  // The constant with which that operand of two changes nothing, if there is
  // one.
  std::optional<float> NeutralOperand(size_t index) const;

  Role role = Role::kOther;
  uint32_t traits = 0;
  std::string_view operand_roles = "";  // NOLINT(*-redundant-string-init)
};

// Of an operator that no table has, nothing is known.
Operator OperatorNamed(std::string_view dialect, std::string_view op);
inline Operator OperatorOf(const Module& module, NodeId node) {
  return OperatorNamed(module.dialect(node), module.op(node));
}

// Whether the node may matter though nothing reads its results.
bool MayHaveEffects(const Module& module, NodeId node);

// The root graphs that the node calls by their numbers.
std::vector<GraphId> NumberedCallees(const Module& module, NodeId node);

// The axis of a layer's first operand whose size its weights fix, if any.
std::optional<size_t> ChannelAxis(const Module& module, NodeId node,
                                  size_t rank);

// Whether a runtime may have kernels of its own in it, and find them by name.
bool IsVendorsDialect(std::string_view dialect);

// Whether its kind was named by the model's author.
bool IsCustom(const Module& module, NodeId node);
// The same, or it may have been: plug-ins use the vendors' dialects too.
bool MayBeAuthors(const Module& module, NodeId node);
// Whether it is a known operator that allows no attributes but its own.
bool HasSchema(const Module& module, NodeId node);

// Whether a layer's attribute changes when the layer absorbs a Role::kPad.
inline bool IsPadding(std::string_view attribute) {
  return attribute == "pads" || attribute == "auto_pad" ||
         attribute == "padding" || attribute == "count_include_pad";
}

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_OPERATORS_H_
