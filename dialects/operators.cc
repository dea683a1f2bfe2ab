#include "namekeep/dialects/operators.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "namekeep/dialects/onnx_types.h"
#include "namekeep/dialects/table.h"

namespace namekeep::dialects {
namespace {

constexpr std::array kDialects = {&kOnnx, &kTfl, &kCaffe2, &kAten,
                                  &kPrim, &kNn,  &kCanon};

// By the place of the dialect, and then by operator.
using Index = std::array<absl::flat_hash_map<std::string_view, Operator>,
                         kDialects.size()>;

Index IndexOperators() {
  Index index;
  for (size_t i = 0; i < kDialects.size(); ++i) {
    for (const Row& row : kDialects[i]->rows) {
      for (const std::string_view op : absl::StrSplit(row.operators, ' ')) {
        [[maybe_unused]] const bool is_new =
            index[i].try_emplace(op, row.facts).second;
        assert(is_new);
      }
    }
  }
  return index;
}

const Operator* FindRow(std::string_view dialect, std::string_view op) {
  static const absl::NoDestructor<Index> kIndex(IndexOperators());
  for (size_t i = 0; i < kDialects.size(); ++i) {
    if (kDialects[i]->name != dialect) continue;
    const auto found = (*kIndex)[i].find(op);
    return found != (*kIndex)[i].end() ? &found->second : nullptr;
  }
  return nullptr;
}

}  // namespace

std::string_view Operator::OperandRole(size_t index) const {
  if (operand_roles.empty()) return "";
  for (const std::string_view word : absl::StrSplit(operand_roles, ' ')) {
    if (index-- == 0) return word == "-" ? "" : word;
  }
  return "";
}

std::optional<float> Operator::NeutralOperand(size_t index) const {
  if (Has(kAdds) || (Has(kSubtracts) && index == 1)) return 0;
  if (Has(kMultiplies) || (Has(kDivides) && index == 1)) return 1;
  return std::nullopt;
}

Operator OperatorNamed(std::string_view dialect, std::string_view op) {
  const Operator* facts = FindRow(dialect, op);
  return facts != nullptr ? *facts : Operator();
}

bool MayHaveEffects(const Module& module, NodeId node) {
  if (!module.rules().runs_every_node) return false;
  // Every blob stays in the workspace.
  if (module.rules().namesakes_are_versions) return true;
  for (const Dialect* dialect : kDialects) {
    if (dialect->name != module.dialect(node)) continue;
    for (const std::string_view start :
         absl::StrSplit(dialect->with_effects, ' ', absl::SkipEmpty())) {
      if (start == "*" || absl::StartsWith(module.op(node), start)) return true;
    }
    return false;
  }
  return true;
}

std::vector<GraphId> NumberedCallees(const Module& module, NodeId node) {
  std::vector<GraphId> callees;
  if (module.dialect(node) != kTfl.name) return callees;
  const auto add = [&](int64_t number) {
    if (static_cast<size_t>(number) < module.root_graphs().size()) {
      callees.push_back(module.root_graphs()[static_cast<size_t>(number)]);
    }
  };
  for (const AttributeId id : module.attributes(node)) {
    const std::string_view name = module.attribute_name(id);
    if (!absl::StrContains(name, "subgraph") && name != "called_computations") {
      continue;
    }
    const AttributeValue& value = module.attribute_value(id);
    if (const auto* one = std::get_if<int64_t>(&value)) add(*one);
    if (const auto* many = std::get_if<std::vector<int64_t>>(&value)) {
      std::for_each(many->begin(), many->end(), add);
    }
  }
  return callees;
}

std::optional<size_t> ChannelAxis(const Module& module, NodeId node,
                                  size_t rank) {
  const Operator facts = OperatorOf(module, node);
  const auto operands = module.operands(node);
  if (facts.OperandRole(1) != "weight" ||
      (facts.role != Role::kLayer && facts.role != Role::kMatrix) ||
      operands.size() < 2 || !operands[1].valid() ||
      !module.data(operands[1]).valid() || rank == 0) {
    return std::nullopt;
  }
  const bool has_channels_first =
      facts.role == Role::kLayer && module.dialect(node) == kOnnx.name;
  return has_channels_first ? 1 : rank - 1;
}

bool IsVendorsDialect(std::string_view dialect) {
  constexpr std::array<std::string_view, 9> kFurther = {
      "ai.onnx",
      "ai.onnx.ml",
      "ai.onnx.preview",
      "ai.onnx.preview.training",
      "ai.onnx.training",
      "com.microsoft",
      "com.microsoft.experimental",
      "com.microsoft.mlfeaturizers",
      "com.microsoft.nchwc"};
  return dialect == kOnnx.name || dialect == kAten.name ||
         dialect == kPrim.name ||
         std::count(kFurther.begin(), kFurther.end(), dialect) > 0;
}

bool HasSchema(const Module& module, NodeId node) {
  const std::string_view dialect = module.dialect(node);
  return dialect == kTfl.name ||
         (IsVendorsDialect(dialect) && dialect != kAten.name &&
          dialect != kPrim.name &&
          (FindRow(kOnnx.name, module.op(node)) != nullptr ||
           HasTypeRule(module, node)));
}

bool MayBeAuthors(const Module& module, NodeId node) {
  const std::string_view dialect = module.dialect(node);
  if (dialect == kCaffe2.name) {
    return FindRow(dialect, module.op(node)) == nullptr;
  }
  // PyTorch lets no one add to its own.
  if (dialect == kAten.name || dialect == kPrim.name) return false;
  return IsVendorsDialect(dialect) ? !HasSchema(module, node)
                                   : IsCustom(module, node);
}

bool IsCustom(const Module& module, NodeId node) {
  const std::string_view dialect = module.dialect(node);
  return absl::StartsWith(module.op(node), "CUSTOM:") ||
         !(IsVendorsDialect(dialect) || dialect == kTfl.name ||
           dialect == kCaffe2.name || absl::StartsWith(dialect, "^"));
}

}  // namespace namekeep::dialects
