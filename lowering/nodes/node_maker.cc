#include "namekeep/lowering/nodes/node_maker.h"

#include <cstdint>
#include <limits>
#include <string>

#include "absl/strings/str_cat.h"

namespace namekeep::lowering {
namespace {

template <typename T>
std::string BytesOf(double number) {
  using Limits = std::numeric_limits<T>;
  T value = Limits::lowest();
  if (number >= static_cast<double>(Limits::max())) {
    value = Limits::max();
  } else if (number > static_cast<double>(value)) {
    value = static_cast<T>(number);
  }
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

}  // namespace

NodeId NodeMaker::AddNode(std::string_view op,
                          absl::Span<const ValueId> operands,
                          Attributes attributes, size_t result_count) {
  const std::string kind = absl::StrCat(dialect_, op);
  const NodeId node =
      anchor_.valid()
          ? module_.InsertNodeBefore(anchor_, kind, operands, result_count)
          : module_.AddNode(graph_, kind, operands, result_count);
  for (auto& [name, value] : attributes) {
    module_.SetAttribute(node, name, std::move(value));
  }
  return node;
}

Type TensorType(ElementType element, Shape shape) {
  Type type;
  type.element = element;
  type.shape = std::move(shape);
  return type;
}

TensorId AddScalar(Module& module, ElementType element, double number) {
  std::string bytes;
  if (element == ElementType::kFloat32) bytes = BytesOf<float>(number);
  if (element == ElementType::kFloat64) bytes = BytesOf<double>(number);
  if (element == ElementType::kInt32) bytes = BytesOf<int32_t>(number);
  if (element == ElementType::kInt64) bytes = BytesOf<int64_t>(number);
  if (bytes.empty()) return {};
  return module.AddTensor(
      Tensor::Dense(module.InternType(Type::Dense(element, {})), bytes));
}

}  // namespace namekeep::lowering
