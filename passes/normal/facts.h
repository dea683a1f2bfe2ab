#ifndef NAMEKEEP_PASSES_NORMAL_FACTS_H_
#define NAMEKEEP_PASSES_NORMAL_FACTS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "namekeep/dialects/inference.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/dialects/quantization.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::normal {

using Ints = std::vector<int64_t>;

inline constexpr int64_t kFirstOpsetWithSoftmaxOfOneAxis = 13;

// What a value follows from. A result is as high in this order as its operands.
enum class Nature : uint8_t { kConstant, kOfShapes, kVarying };

// What the normalising passes and the matcher ask of a module. It may change
// meanwhile, as long as the types follow.
class Facts {
 public:
  Facts(const Module& module, const InferredTypes& types)
      : module_(module), types_(types) {}

  const Module& module() const { return module_; }
  const InferredTypes& types() const { return types_; }

  // For the invalid id, that of an unknown operator.
  const dialects::Operator& RowOf(NodeId node) const;
  // Each is invalid, or absent, if there is none.
  ValueId Operand(NodeId node, size_t index) const;
  const std::optional<SymbolicShape>& ShapeOf(ValueId value) const {
    return types_.Of(value).shape;
  }
  std::optional<int64_t> CountOf(ValueId value) const;

  // The first answer stands.
  Nature NatureOf(ValueId value) const { return NatureOf(value, 0); }
  bool IsFixed(ValueId value) const {
    return NatureOf(value) == Nature::kConstant;
  }
  // The elements of a fixed value, computed when they are asked for, so that no
  // weight is copied. Each step bounds what rounding may have done. Absent if
  // that takes other nodes than arithmetic, moves and dequantisers.
  std::optional<RealValues> RealsOf(ValueId value) const;
  // Whether it has only that number.
  bool IsAll(ValueId value, double number) const;

  // Known integers: the operand of that role, or else the attribute.
  std::optional<Ints> ListOf(NodeId node, std::string_view name) const;
  // Counted from 0: those that the node works along, or a transposition's.
  std::optional<Ints> AxesOf(NodeId node) const;

 private:
  Nature NatureOf(ValueId value, int depth) const;
  // Each node that is looked at spends one of the `budget`.
  std::optional<RealValues> RealsOf(ValueId value, int& budget) const;
  std::optional<RealValues> Compute(NodeId node, const Ints& shape,
                                    int& budget) const;

  const Module& module_;
  const InferredTypes& types_;
  mutable IdVector<KindId, const dialects::Operator*> rows_;
  mutable IdVector<ValueId, std::optional<Nature>> natures_;
};

// How far a real of that type may be from what it stands for, as a share of it.
// 0 for what is no real.
double PrecisionOf(ElementType element);

// `reals` with the rounding of their `element` type added to each step.
RealValues Rounded(RealValues reals, ElementType element);
RealValues Transposed(RealValues reals, const Ints& order);

// The sum of the differences of some evenly spread elements, in their order and
// whatever the shapes. Absent if they are more than rounding explains. A single
// element stands for any number of them.
std::optional<double> Distance(const RealValues& a, const RealValues& b);

// The order of axes that undoes `order`.
Ints Inverse(const Ints& order);

}  // namespace namekeep::normal

#endif  // NAMEKEEP_PASSES_NORMAL_FACTS_H_
