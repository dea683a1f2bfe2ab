#include "namekeep/passes/constants.h"

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/ir/module_access.h"

namespace namekeep::internal {
namespace {

// Invalid unless the value's producer has exactly one attribute.
AttributeId OnlyAttribute(const Module& module, ValueId value) {
  const NodeId producer = module.producer(value);
  if (!producer.valid() || module.attributes(producer).size() != 1) return {};
  return module.attributes(producer).front();
}

TensorId TensorOf(const Module& module, ValueId value) {
  const AttributeId attribute = OnlyAttribute(module, value);
  if (!attribute.valid()) return module.data(value);
  const auto* tensor =
      std::get_if<TensorId>(&module.attribute_value(attribute));
  return tensor != nullptr ? *tensor : TensorId();
}

bool SameDense(const Module& module, TensorId a, TensorId b) {
  if (!a.valid() || !b.valid()) return a == b;
  if (module.tensor(a).type != module.tensor(b).type) return false;
  std::string storage_a;
  std::string storage_b;
  const auto bytes_a = module.TensorBytes(a, storage_a);
  const auto bytes_b = module.TensorBytes(b, storage_b);
  return bytes_a.ok() && bytes_b.ok() && *bytes_a == *bytes_b;
}

bool SameTensor(const Module& module, TensorId a, TensorId b) {
  const Tensor& first = module.tensor(a);
  const Tensor& second = module.tensor(b);
  if (!first.sparse_values.valid()) return SameDense(module, a, b);
  return first.type == second.type &&
         SameDense(module, first.sparse_values, second.sparse_values) &&
         SameDense(module, first.sparse_indices, second.sparse_indices);
}

// Absent unless the attribute holds floating-point numbers.
std::optional<std::string_view> BitsOf(const AttributeValue& value) {
  absl::Span<const double> numbers;
  if (const auto* number = std::get_if<double>(&value)) numbers = {number, 1};
  if (const auto* list = std::get_if<std::vector<double>>(&value)) {
    numbers = *list;
  }
  if (numbers.empty()) return std::nullopt;
  return std::string_view(reinterpret_cast<const char*>(numbers.data()),
                          numbers.size() * sizeof(double));
}

// By bits, since 0 and -0 give different results, and a NaN is the same as
// itself.
bool SameValue(const AttributeValue& a, const AttributeValue& b) {
  const std::optional<std::string_view> bits = BitsOf(a);
  return bits.has_value() ? a.index() == b.index() && bits == BitsOf(b)
                          : a == b;
}

}  // namespace

bool IsConstantNode(const Module& module, NodeId node) {
  const std::string& kind = ModuleAccess::conventions(module).constant_kind;
  return !kind.empty() && module.kind(node) == kind &&
         module.operands(node).empty() && module.regions(node).empty();
}

bool IsConstant(const Module& module, ValueId value) {
  const NodeId producer = module.producer(value);
  return producer.valid() ? IsConstantNode(module, producer)
                          : module.kind(value) == ValueKind::kInitializer;
}

bool HaveSameData(const Module& module, ValueId a, ValueId b) {
  const TensorId tensor_a = TensorOf(module, a);
  const TensorId tensor_b = TensorOf(module, b);
  if (tensor_a.valid() && tensor_b.valid()) {
    return SameTensor(module, tensor_a, tensor_b);
  }
  const AttributeId first = OnlyAttribute(module, a);
  const AttributeId second = OnlyAttribute(module, b);
  return first.valid() && second.valid() &&
         module.attribute_name(first) == module.attribute_name(second) &&
         SameValue(module.attribute_value(first),
                   module.attribute_value(second));
}

}  // namespace namekeep::internal
