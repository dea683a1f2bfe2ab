#include "namekeep/passes/analysis/constants.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/dialects/operators.h"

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

bool IsConstant(const Module& module, ValueId value) {
  const NodeId producer = module.producer(value);
  return producer.valid() ? dialects::IsConstantNode(module, producer)
                          : module.kind(value) == ValueKind::kInitializer;
}

bool DataComparer::SameDense(TensorId a, TensorId b) {
  if (!a.valid() || !b.valid()) return a == b;
  if (module_.tensor(a).type != module_.tensor(b).type) return false;
  std::string storage_a;
  std::string storage_b;
  const auto bytes_a = module_.TensorBytes(a, storage_a);
  const auto bytes_b = module_.TensorBytes(b, storage_b);
  if (!bytes_a.ok() || !bytes_b.ok() || bytes_a->size() != bytes_b->size()) {
    return false;
  }
  constexpr size_t kCheaperToCompareAgain = 256;
  if (bytes_a->size() <= kCheaperToCompareAgain || !storage_a.empty() ||
      !storage_b.empty()) {
    return *bytes_a == *bytes_b;
  }
  const auto [entry, is_new] = verdicts_.try_emplace(
      {bytes_a->data(), bytes_b->data(), bytes_a->size()});
  if (is_new) entry->second = *bytes_a == *bytes_b;
  return entry->second;
}

bool DataComparer::SameTensor(TensorId a, TensorId b) {
  const Tensor& first = module_.tensor(a);
  const Tensor& second = module_.tensor(b);
  if (!first.sparse_values.valid()) return SameDense(a, b);
  return first.type == second.type &&
         SameDense(first.sparse_values, second.sparse_values) &&
         SameDense(first.sparse_indices, second.sparse_indices);
}

bool DataComparer::Same(ValueId a, ValueId b) {
  const TensorId tensor_a = TensorOf(module_, a);
  const TensorId tensor_b = TensorOf(module_, b);
  if (tensor_a.valid() && tensor_b.valid()) {
    return SameTensor(tensor_a, tensor_b);
  }
  const AttributeId first = OnlyAttribute(module_, a);
  const AttributeId second = OnlyAttribute(module_, b);
  return first.valid() && second.valid() &&
         module_.attribute_name(first) == module_.attribute_name(second) &&
         SameValue(module_.attribute_value(first),
                   module_.attribute_value(second));
}

bool DataComparer::SameAttributes(NodeId a, NodeId b) {
  absl::flat_hash_map<std::string_view, const AttributeValue*> theirs;
  for (const AttributeId id : module_.attributes(b)) {
    theirs[module_.attribute_name(id)] = &module_.attribute_value(id);
  }
  const auto is_matched = [&](AttributeId id) {
    const AttributeValue* other = theirs[module_.attribute_name(id)];
    const auto* tensor = std::get_if<TensorId>(&module_.attribute_value(id));
    const auto* other_tensor = std::get_if<TensorId>(other);
    if (tensor != nullptr && other_tensor != nullptr) {
      return SameTensor(*tensor, *other_tensor);
    }
    return other != nullptr && SameValue(module_.attribute_value(id), *other);
  };
  const auto ours = module_.attributes(a);
  return ours.size() == module_.attributes(b).size() &&
         std::all_of(ours.begin(), ours.end(), is_matched);
}

}  // namespace namekeep::internal
