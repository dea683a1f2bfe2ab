// The row of one operator.

#ifndef NAMEKEEP_DIALECTS_CORE_OPERATOR_H_
#define NAMEKEEP_DIALECTS_CORE_OPERATOR_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/functional/function_ref.h"
#include "namekeep/dialects/core/formula.h"
#include "namekeep/dialects/core/scaling.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/types.h"

namespace namekeep::dialects {

class NodeFacts;
class NodeReader;
struct NnOperation;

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
  // It only moves or picks elements of its first operand, into its first
  // result. So integers keep their scale.
  kMoves = 1 << 0,
  kJoins = 1 << 1,   // The same, from all its operands.
  kSplits = 1 << 2,  // The same, into all its results.
  kCasts = 1 << 3,   // To the element type in its attribute.
  // Of its second operand it reads only the element type.
  kImitatesType = 1 << 4,
  // Of two operands.
  kAdds = 1 << 5,
  kSubtracts = 1 << 6,
  kMultiplies = 1 << 7,
  kDivides = 1 << 8,

  kHasFilters = 1 << 9,  // Folding scales each row of its weight as a whole.
  // Each element of its result follows from those at that place, broadcast.
  kPointwise = 1 << 10,
  kBranches = 1 << 11,      // Its regions must not return one value twice.
  kNamesMembers = 1 << 12,  // Its strings, but for a "value", name a member.
  // It computes its results from its operands alone, into any blobs. Another
  // may read its output, share storage with its input, or work only in place.
  kTakesAnyBlobs = 1 << 13,
  kRunsNetsInPlace = 1 << 14,  // On the blobs of the net around them.
  // Its first result is its first operand, but for rounding: as integers, or as
  // reals again.
  kQuantizes = 1 << 15,
  kDequantizes = 1 << 16,
  // A quantiser may leave that to the range of the integers.
  kClamps = 1 << 17,
  // It may matter though nothing reads its results.
  kHasEffects = 1 << 18,
  // Its attributes hold what a compiler or a plug-in made.
  kIsForeign = 1 << 19,
  // It rounds its first operand by a scale that it finds for all of it.
  kFindsOwnScale = 1 << 20,
  // It treats alike all axes but those in its "axis" or "axes".
  kWorksAlongAxes = 1 << 21,
  kTransposes = 1 << 22,        // By its attribute "perm".
  kMultipliesPacked = 1 << 23,  // A MatMul, whose weights are packed in bytes.
};

struct AttributeDefault {
  std::string_view name;
  // One number stands for each item of a list.
  AttributeValue value;
  int64_t first_opset = 0;
};

// Gives the node's results their shapes, and any elements that follow.
using ShapeRule = void (*)(NodeFacts&);
using ElementRule = ElementType (*)(NodeFacts&, size_t result);

// The element type of the first operand.
ElementType LikeFirst(NodeFacts& op, size_t result);

struct Operator {
  bool Has(Trait trait) const { return (traits & trait) != 0; }
  bool Rounds() const { return Has(kQuantizes) || Has(kDequantizes); }
  // What that operand is called, for readable names; may be empty. A layer's
  // parameters are "weight" and "bias".
  std::string_view OperandRole(size_t index) const {
    return index < operand_roles.size() ? operand_roles[index] : "";
  }
  // The constant with which that operand of two changes nothing, if there is
  // one.
  std::optional<float> NeutralOperand(size_t index) const;
  // Null if there is none. `opset` is called only where it matters.
  const AttributeDefault* DefaultOf(std::string_view attribute,
                                    absl::FunctionRef<int64_t()> opset) const;

  // These fill in a row, and return it.
  Operator& Is(Role new_role);
  Operator& Is(uint32_t new_traits);
  Operator& Gives(ElementRule rule);
  Operator& Reads(std::initializer_list<std::string_view> roles);
  // A later default takes the place of an earlier one from its opset on.
  Operator& Default(std::string_view name, int value, int first_opset = 0);
  Operator& Default(std::string_view name, float value, int first_opset = 0);
  Operator& Default(std::string_view name, const char* value,
                    int first_opset = 0);
  Operator& DefaultList(std::string_view name, AttributeValue list);
  Operator& Scales(Scalings (*find)(NodeReader&));
  Operator& Means(Formula (*spell)(NodeReader&));

  Role role = Role::kOther;
  uint32_t traits = 0;
  // Any of these may be null, where nothing is known.
  ShapeRule shapes = nullptr;
  ElementRule elements = nullptr;
  Scalings (*scalings)(NodeReader&) = nullptr;
  // Gives an empty formula for a node to which none applies.
  Formula (*formula)(NodeReader&) = nullptr;
  const NnOperation* nn = nullptr;
  std::vector<std::string_view> operand_roles;
  std::vector<AttributeDefault> defaults;
};

// The rows of one operator set.
class Table {
 public:
  // With a rule, the results have the first operand's element type, unless the
  // row goes on to say otherwise.
  Operator& Add(std::string_view op, ShapeRule shapes = nullptr);
  // The same for each, with those traits.
  void AddEach(std::initializer_list<std::string_view> ops,
               ShapeRule shapes = nullptr, uint32_t traits = 0);

  // Null if there is none.
  const Operator* Find(std::string_view op) const;
  const absl::node_hash_map<std::string_view, Operator>& rows() const {
    return rows_;
  }

 private:
  absl::node_hash_map<std::string_view, Operator> rows_;
};

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_CORE_OPERATOR_H_
