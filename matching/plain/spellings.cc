#include "namekeep/matching/plain/spellings.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "namekeep/dialects/compounds.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/matching/plain/weights.h"

namespace namekeep::matching {
namespace {

constexpr std::string_view kVeil = "namekeep::veiled";

template <typename T>
ValueId AddNumber(Module& plain, ElementType element, T number) {
  return plain.AddInitializer(
      plain.main_graph(), "",
      plain.AddTensor(Tensor::Dense(
          plain.InternType(Type::Dense(element, {})),
          {reinterpret_cast<const char*>(&number), sizeof(number)})));
}

// 0 unless the value is one real.
double NumberIn(const Module& plain, ValueId value) {
  const Numbers numbers(plain, plain.data(value));
  return numbers.size() == 1 && numbers.shape().empty() &&
                 numbers.element() == ElementType::kFloat32
             ? numbers[0]
             : 0;
}

// Empty unless the value is a short list.
std::vector<int64_t> IntegersIn(const Module& plain, ValueId value) {
  constexpr size_t kMaxLength = 64;
  const Numbers numbers(plain, value.valid() ? plain.data(value) : TensorId());
  std::vector<int64_t> integers(numbers.size() <= kMaxLength ? numbers.size()
                                                             : 0);
  for (size_t i = 0; i < integers.size(); ++i) {
    integers[i] = std::llround(numbers[i]);
  }
  return integers;
}

bool IsFixed(const Module& plain, ValueId value) {
  return plain.data(value).valid() ||
         (plain.producer(value).valid() &&
          plain.kind(plain.producer(value)) == kVeil);
}

// Whether the value is a part of a split along `axis`, and all before it have
// size 1.
bool IsUnitPart(const Module& plain, ValueId value, int64_t axis) {
  const NodeId split = plain.producer(value);
  if (!split.valid() || plain.kind(split) != dialects::kSplit ||
      plain.operands(split).size() != 2) {
    return false;
  }
  const auto* along = std::get_if<int64_t>(plain.FindAttribute(split, "axis"));
  const std::vector<int64_t> sizes =
      IntegersIn(plain, plain.operands(split)[1]);
  const auto before = static_cast<ptrdiff_t>(plain.result_index(value));
  return (along != nullptr ? *along : 0) == axis &&
         plain.result_index(value) < sizes.size() &&
         std::count(sizes.begin(), sizes.begin() + before, 1) == before;
}

}  // namespace

bool HasOtherSpelling(const Module& module) {
  absl::flat_hash_set<KindId> seen;
  for (const NodeId node : module.nodes(module.main_graph())) {
    if (!seen.insert(module.kind_id(node)).second) continue;
    const dialects::Operator& facts = dialects::OperatorOf(module, node);
    if (facts.Rounds() || facts.Has(dialects::kCasts) ||
        facts.Has(dialects::kDivides) || facts.OperandRole(1) == "axes" ||
        facts.OperandRole(1) == "shape" ||
        !dialects::FormulaOf(module, node).empty()) {
      return true;
    }
  }
  return false;
}

NodeId AddInOneSpelling(Module& plain, std::string_view kind,
                        const Values& operands, size_t result_count) {
  const auto add = [&](std::string_view new_kind, const Values& reads) {
    return plain.AddNode(plain.main_graph(), new_kind, reads, result_count);
  };
  if (operands.size() != 2 || !operands[0].valid() || !operands[1].valid()) {
    return add(kind, operands);
  }
  const ValueId left = operands[0];
  const ValueId right = operands[1];
  const size_t split = kind.find("::");
  const dialects::Operator& facts = dialects::OperatorNamed(
      kind.substr(0, split), kind.substr(std::min(split + 2, kind.size())));
  if (facts.Has(dialects::kDivides)) {
    if (NumberIn(plain, left) == 1) return add(dialects::kReciprocal, {right});
    if (const auto divisor = static_cast<float>(NumberIn(plain, right));
        std::isnormal(divisor)) {
      return add(dialects::kMultiplication,
                 {left, AddScalar(plain, 1 / divisor)});
    }
  }
  if ((facts.Has(dialects::kAdds) || facts.Has(dialects::kMultiplies)) &&
      IsFixed(plain, left)) {
    return add(kind, {right, left});
  }
  if (facts.OperandRole(1) == "shape" && plain.data(right).valid()) {
    return add(kind, {left, Veiled(plain, right)});
  }
  std::vector<int64_t> axes;
  if (facts.OperandRole(1) == "axes") axes = IntegersIn(plain, right);
  if (axes.empty()) return add(kind, operands);
  if (kind == dialects::kSqueeze && axes.size() == 1 &&
      IsUnitPart(plain, left, axes[0])) {
    const ValueId index =
        AddNumber(plain, ElementType::kInt64,
                  static_cast<int64_t>(plain.result_index(left)));
    const NodeId gather = add(dialects::kGather,
                              {plain.operands(plain.producer(left))[0], index});
    plain.AppendAttribute(gather, "axis", axes[0]);
    return gather;
  }
  const NodeId node = add(kind, {left});
  plain.AppendAttribute(node, "axes", std::move(axes));
  return node;
}

ValueId AddScalar(Module& plain, double number) {
  return AddNumber(plain, ElementType::kFloat32, static_cast<float>(number));
}

ValueId Veiled(Module& plain, ValueId constant) {
  return plain.results(plain.AddNode(plain.main_graph(), kVeil, {constant}))[0];
}

}  // namespace namekeep::matching
