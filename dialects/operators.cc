#include "namekeep/dialects/operators.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/match.h"
#include "namekeep/dialects/core/node_facts.h"
#include "namekeep/dialects/nn/operations.h"
#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/sets/rows.h"
#include "namekeep/dialects/tfl/rows.h"

namespace namekeep::dialects {
namespace {

constexpr std::string_view kAten = "aten";
constexpr std::string_view kCaffe2 = "caffe2";
constexpr std::string_view kOnnx = "onnx";
constexpr std::string_view kPrim = "prim";
constexpr std::string_view kTfl = "tfl";

// It is filled when it is first asked for.
template <void (*... kParts)(Table&)>
const Table& TableFrom() {
  static const absl::NoDestructor<Table> kTable([] {
    Table table;
    (kParts(table), ...);
    return table;
  }());
  return *kTable;
}

struct Dialect {
  // Which of its operators may have effects, beside those whose rows say so.
  enum Effects : uint8_t { kNone, kUnknownOnes, kAll };

  std::string_view name;
  const Table& (*table)();
  Effects effects = kAll;
};

constexpr auto kOnnxTable =
    TableFrom<AddOnnxArithmetic, AddOnnxMoves, AddOnnxReductions,
              AddOnnxSources, AddOnnxTexts, AddOnnxWindows, AddOnnxProducts,
              AddOnnxNormalizations, AddOnnxRecurrences, AddOnnxAttention,
              AddOnnxQuantization, AddOnnxSignals, AddOnnxControl,
              AddOnnxExtras>;

constexpr Dialect kDialects[] = {
    {kOnnx, kOnnxTable, Dialect::kNone},
    {kTfl,
     TableFrom<AddTflArithmetic, AddTflMoves, AddTflLayers, AddTflControl>,
     Dialect::kUnknownOnes},
    {"nn", NnTable, Dialect::kNone},
    {"canon", TableFrom<AddCanon>, Dialect::kNone},
    {kCaffe2, TableFrom<AddCaffe2>},
    {kAten, TableFrom<AddAten>},
    {kPrim, TableFrom<AddPrim>},
    {"ai.onnx", kOnnxTable},
    {"ai.onnx.ml", TableFrom<AddOnnxMl>},
    {"ai.onnx.preview", TableFrom<AddOnnxPreview>},
    {"ai.onnx.preview.training", TableFrom<AddOnnxTraining>},
    {"ai.onnx.training", TableFrom<AddOnnxTraining>},
    {"com.microsoft",
     TableFrom<AddMicrosoftActivations, AddMicrosoftWindows,
               AddMicrosoftProducts, AddMicrosoftNormalizations,
               AddMicrosoftAttention, AddMicrosoftQuantization,
               AddMicrosoftOthers, AddMicrosoftDefaults>},
    {"com.microsoft.nchwc", TableFrom<AddMicrosoftNchwc>},
};

const Dialect* FindDialect(std::string_view name) {
  for (const Dialect& dialect : kDialects) {
    if (dialect.name == name) return &dialect;
  }
  return nullptr;
}

}  // namespace

const Table* TableOf(std::string_view dialect) {
  const Dialect* found = FindDialect(dialect);
  return found != nullptr ? &found->table() : nullptr;
}

const Operator* FindOperator(std::string_view dialect, std::string_view op) {
  const Table* table = TableOf(dialect);
  return table != nullptr ? table->Find(op) : nullptr;
}

const Operator& OperatorNamed(std::string_view dialect, std::string_view op) {
  static const absl::NoDestructor<Operator> kUnknown;
  const Operator* row = FindOperator(dialect, op);
  return row != nullptr ? *row : *kUnknown;
}

ElementType FirstResultElement(const Module& module, NodeId node,
                               ElementType operand) {
  const Operator& row = OperatorOf(module, node);
  if (row.elements == LikeFirst) return operand;
  if (row.elements == nullptr) return ElementType::kUnknown;
  InferredType first;
  first.element = operand;
  NodeFacts op(NodeReader(module, node, &row), nullptr, {&first});
  return row.elements(op, 0);
}

bool IsDefault(const Module& module, NodeId node, AttributeId attribute) {
  const AttributeDefault* usual =
      OperatorOf(module, node).DefaultOf(module.attribute_name(attribute), [&] {
        return NodeReader(module, node).opset();
      });
  if (usual == nullptr) return false;
  const auto is_usual = [&](int64_t number) {
    return usual->value == AttributeValue(number) ||
           usual->value == AttributeValue(static_cast<double>(number));
  };
  const AttributeValue& value = module.attribute_value(attribute);
  if (value == usual->value) return true;
  if (const auto* whole = std::get_if<int64_t>(&value)) return is_usual(*whole);
  const auto* list = std::get_if<std::vector<int64_t>>(&value);
  return list != nullptr && std::holds_alternative<int64_t>(usual->value) &&
         std::all_of(list->begin(), list->end(), is_usual);
}

bool IsConstantNode(const Module& module, NodeId node) {
  return module.operands(node).empty() && module.regions(node).empty() &&
         OperatorOf(module, node).role == Role::kConstant;
}

TensorId ConstantData(const Module& module, ValueId value) {
  if (!value.valid()) return {};
  const NodeId node = module.producer(value);
  if (!node.valid() || !IsConstantNode(module, node)) return module.data(value);
  const auto* data = std::get_if<TensorId>(module.FindAttribute(node, "value"));
  return data != nullptr ? *data : TensorId();
}

bool MayHaveEffects(const Module& module, NodeId node) {
  if (!module.rules().runs_every_node) return false;
  // Every blob stays in the workspace.
  if (module.rules().namesakes_are_versions) return true;
  const Dialect* dialect = FindDialect(module.dialect(node));
  if (dialect == nullptr || dialect->effects == Dialect::kAll) return true;
  const Operator* row = dialect->table().Find(module.op(node));
  return row != nullptr ? row->Has(kHasEffects)
                        : dialect->effects == Dialect::kUnknownOnes;
}

std::vector<GraphId> NumberedCallees(const Module& module, NodeId node) {
  std::vector<GraphId> callees;
  if (module.dialect(node) != kTfl) return callees;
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

std::string_view CopyKindFor(const Module& module, GraphId graph,
                             ValueId value) {
  constexpr std::array<std::pair<TypeKind, int64_t>, 3> kSince = {
      {{TypeKind::kTensor, 1},
       {TypeKind::kSequence, 14},
       {TypeKind::kOptional, 16}}};
  const TypeId type = module.type(value);
  const TypeKind wanted =
      type.valid() ? module.type_info(type).kind : TypeKind::kTensor;
  // A function that has no other use for the dialect takes the model's.
  const int64_t opset =
      module.dialect_version(graph, kOnnx)
          .value_or(
              module.dialect_version(module.main_graph(), kOnnx).value_or(0));
  for (const auto& [kind, since] : kSince) {
    if (kind == wanted && opset >= since) return "onnx::Identity";
  }
  return "";
}

bool IsVendorsDialect(std::string_view dialect) {
  if (dialect == kOnnx || dialect == kAten || dialect == kPrim) return true;
  return dialect == "com.microsoft.experimental" ||
         dialect == "com.microsoft.mlfeaturizers" ||
         (absl::StrContains(dialect, '.') && FindDialect(dialect) != nullptr);
}

bool HasSchema(const Module& module, NodeId node) {
  const std::string_view dialect = module.dialect(node);
  if (!IsVendorsDialect(dialect) || dialect == kAten || dialect == kPrim) {
    return dialect == kTfl;
  }
  const Operator* row = FindOperator(dialect, module.op(node));
  return row != nullptr && !row->Has(kIsForeign);
}

bool MayBeAuthors(const Module& module, NodeId node) {
  const std::string_view dialect = module.dialect(node);
  if (dialect == kCaffe2) {
    return FindOperator(dialect, module.op(node)) == nullptr;
  }
  // PyTorch lets no one add to its own.
  if (dialect == kAten || dialect == kPrim) return false;
  return IsVendorsDialect(dialect) ? !HasSchema(module, node)
                                   : IsCustom(module, node);
}

bool IsCustom(const Module& module, NodeId node) {
  const std::string_view dialect = module.dialect(node);
  return absl::StartsWith(module.op(node), "CUSTOM:") ||
         !(IsVendorsDialect(dialect) || dialect == kTfl || dialect == kCaffe2 ||
           absl::StartsWith(dialect, "^"));
}

bool HasPlaceholderShapes(std::string_view dialect) { return dialect == kTfl; }

}  // namespace namekeep::dialects
