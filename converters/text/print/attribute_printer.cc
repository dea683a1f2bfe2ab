#include "namekeep/converters/text/print/attribute_printer.h"

#include <type_traits>
#include <variant>

#include "absl/types/span.h"
#include "namekeep/converters/text/quoting.h"
#include "namekeep/converters/text/tensor_literal.h"
#include "namekeep/converters/text/type_syntax.h"

namespace namekeep::text_format {
namespace {

template <typename T>
constexpr std::string_view WordFor() {
  if (std::is_same_v<T, int64_t>) return "int";
  if (std::is_same_v<T, double>) return "float";
  if (std::is_same_v<T, std::string_view>) return "str";
  if (std::is_same_v<T, TensorId>) return "Tensor";
  return std::is_same_v<T, TypeId> ? "type" : "value";
}

template <typename T>
void AppendEmptyList(std::string& out) {
  absl::StrAppend(&out, "annotate(List[", WordFor<T>(), "], [])");
}

}  // namespace

void AttributePrinter::Append(OpaqueAttribute opaque) {
  AppendString(out_.append("opaque("), opaque.bytes);
  out_ += ')';
}

void AttributePrinter::Append(TensorId tensor) {
  elided_tensors_ += AppendTensor(out_, module_, tensor) ? 0 : 1;
}

void AttributePrinter::Append(TypeId type) {
  absl::StrAppend(&out_, "type(", PrintType(module_, type), ")");
}

void AttributePrinter::Append(const std::vector<UseId>& uses) {
  if (uses.empty()) return AppendEmptyList<UseId>(out_);
  std::vector<ValueId> values;
  values.reserve(uses.size());
  for (const UseId use : uses) values.push_back(module_.value(use));
  values_.Mentions('[', values, ']');
}

template <typename T>
void AttributePrinter::Append(const std::vector<T>& items) {
  if (items.empty()) return AppendEmptyList<T>(out_);
  for (const T& item : items) {
    out_ += &item == items.data() ? "[" : ", ";
    Append(item);
  }
  out_ += ']';
}

void AttributePrinter::Print(const AttributeValue& value) {
  std::visit([&](const auto& alternative) { Append(alternative); }, value);
}

void AttributePrinter::PrintAll(NodeId node) {
  const absl::Span<const AttributeId> attributes = module_.attributes(node);
  for (const AttributeId& id : attributes) {
    out_ += &id == attributes.data() ? "[" : ", ";
    AppendAttributeName(out_, module_.attribute_name(id));
    out_ += '=';
    Print(module_.attribute_value(id));
  }
  if (!attributes.empty()) out_ += ']';
}

}  // namespace namekeep::text_format
