#include "namekeep/dialects/core/node_reader.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/core/operator.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::dialects {

ValueId NodeReader::Operand(size_t index) {
  if (HasOperand(index)) return module_.operands(node_)[index];
  Fail("it has no input ", index);
  return {};
}

int64_t NodeReader::opset() const {
  const std::string_view dialect = module_.dialect(node_);
  const std::optional<int64_t> own =
      module_.dialect_version(module_.graph(node_), dialect);
  return own.has_value()
             ? *own
             : module_.dialect_version(module_.main_graph(), dialect)
                   .value_or(INT64_MAX);
}

std::string NodeReader::Describe(ValueId value) const {
  if (!value.valid()) return "nothing";
  const std::string type = TypeText(module_, module_.type(value)) +
                           ShapeText(module_, module_.type(value));
  return module_.name_id(value).valid()
             ? absl::StrCat(Quote(module_.name(value)), " (", type, ")")
             : "a tensor of " + type;
}

const AttributeValue* NodeReader::FindGiven(std::string_view name) const {
  const AttributeValue* value = module_.FindAttribute(node_, name);
  for (const Call* call = call_; call != nullptr; call = call->outer) {
    const auto* opaque = std::get_if<OpaqueAttribute>(value);
    if (opaque == nullptr || module_.source() == nullptr) break;
    name = module_.source()->ReferenceIn(*opaque);
    if (name.empty()) break;
    value = module_.FindAttribute(call->node, name);
    if (value == nullptr) {
      return module_.source()->DefaultOf(call->function, name);
    }
  }
  return value;
}

const AttributeValue* NodeReader::Find(std::string_view name) const {
  const AttributeValue* given = FindGiven(name);
  if (given != nullptr || row_ == nullptr) return given;
  const AttributeDefault* usual =
      row_->DefaultOf(name, [&] { return opset(); });
  return usual != nullptr ? &usual->value : nullptr;
}

template <typename T>
T NodeReader::Attribute(std::string_view name, std::string_view what,
                        const std::optional<T>& fallback) {
  const AttributeValue* found = Find(name);
  if (const T* value = std::get_if<T>(found)) return *value;
  if (found != nullptr || !fallback.has_value()) {
    Fail("its attribute ", name, " must be ", what);
  }
  return fallback.value_or(T());
}

int64_t NodeReader::Int(std::string_view name,
                        std::optional<int64_t> fallback) {
  return Attribute(name, "a whole number", fallback);
}

double NodeReader::Real(std::string_view name, std::optional<double> fallback) {
  const auto* whole = std::get_if<int64_t>(Find(name));
  return whole != nullptr ? static_cast<double>(*whole)
                          : Attribute(name, "a number", fallback);
}

std::string_view NodeReader::Text(std::string_view name,
                                  std::optional<std::string_view> fallback) {
  return Attribute(name, "a string", fallback);
}

TensorId NodeReader::Data(std::string_view name) {
  const auto data = Attribute<TensorId>(name, "a tensor", std::nullopt);
  if (const absl::Status status = ok() ? CheckData(module_, data) : status_;
      !status.ok()) {
    Fail(status);
  }
  return data;
}

Integers NodeReader::Ints(std::string_view name) {
  return Attribute<Integers>(name, "a list of whole numbers", std::nullopt);
}

Integers NodeReader::Ints(std::string_view name, size_t count, int64_t least,
                          int64_t most) {
  const auto* each =
      FindGiven(name) == nullptr ? std::get_if<int64_t>(Find(name)) : nullptr;
  Integers numbers = each != nullptr ? Integers(count, *each) : Ints(name);
  const auto is_within = [&](int64_t number) {
    return number >= least && number <= most;
  };
  if (numbers.size() != count ||
      !std::all_of(numbers.begin(), numbers.end(), is_within)) {
    Fail("its ", name, " must be ", count, " numbers from ", least, " to ",
         most, ", not [",
         absl::StrJoin(absl::MakeConstSpan(numbers).subspan(0, kMaxRank), ","),
         "]");
    numbers.assign(count, 1);
  }
  return numbers;
}

size_t NodeReader::Axis(int64_t axis, size_t rank) {
  const auto count = static_cast<int64_t>(rank);
  if (axis >= -count && axis < count) {
    return static_cast<size_t>(axis < 0 ? axis + count : axis);
  }
  Fail("there is no axis ", axis, " in rank ", rank);
  return 0;
}

absl::Status CheckData(const Module& module, TensorId data) {
  const TypeId id = module.tensor(data).type;
  const std::optional<uint64_t> count =
      id.valid() ? ElementCount(module.type_info(id)) : std::nullopt;
  const ElementType element =
      count.has_value() ? module.type_info(id).element : ElementType::kUnknown;
  if (element == ElementType::kUnknown) {
    return absl::InvalidArgumentError(
        "a constant needs an element type and a fixed shape");
  }
  std::string storage;
  NK_ASSIGN_OR_RETURN(const std::string_view bytes,
                      module.TensorBytes(data, storage));
  const uint64_t needed = BytesFor(*count, element);
  if (bytes.size() == needed || element == ElementType::kString) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "it has ", bytes.size(), " bytes of data, but ", TypeText(module, id),
      ShapeText(module, id), " takes ", needed));
}

}  // namespace namekeep::dialects
