#include "namekeep/converters/text/parse/attribute_parser.h"

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <system_error>
#include <utility>
#include <variant>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "namekeep/converters/text/parse/value_scope.h"
#include "namekeep/converters/text/scanner.h"
#include "namekeep/converters/text/tensor_literal.h"

namespace namekeep::text_format {
namespace {

template <typename T>
bool Parses(std::string_view text, T& number) {
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

// Adds `item` to a list of its own type, which the first item chooses.
template <typename T>
bool AddIf(const AttributeValue& item, bool is_first, AttributeValue& list) {
  const T* value = std::get_if<T>(&item);
  if (value == nullptr) return false;
  if (is_first) list = std::vector<T>();
  auto* items = std::get_if<std::vector<T>>(&list);
  if (items != nullptr) items->push_back(*value);
  return items != nullptr;
}

bool Add(AttributeValue item, bool is_first, AttributeValue& list) {
  // Whole numbers beside others are all real.
  if (const auto* whole = std::get_if<std::vector<int64_t>>(&list);
      whole != nullptr && std::holds_alternative<double>(item)) {
    list = std::vector<double>(whole->begin(), whole->end());
  }
  if (const auto* whole = std::get_if<int64_t>(&item);
      whole != nullptr && std::holds_alternative<std::vector<double>>(list)) {
    item = static_cast<double>(*whole);
  }
  return AddIf<int64_t>(item, is_first, list) ||
         AddIf<double>(item, is_first, list) ||
         AddIf<std::string_view>(item, is_first, list) ||
         AddIf<TensorId>(item, is_first, list) ||
         AddIf<TypeId>(item, is_first, list);
}

}  // namespace

bool AttributeParser::TakeCall(std::string_view function) {
  const size_t start = scanner_.NextPosition();
  if (scanner_.TakeWord(function) && scanner_.TakeOnLine("(")) return true;
  scanner_.Rewind(start);
  return false;
}

std::optional<AttributeValue> AttributeParser::TakeNumber() {
  const std::string_view text = scanner_.TakeBalanced(",]");
  if (text.find_first_not_of("-0123456789") == std::string_view::npos) {
    if (int64_t number = 0; Parses(text, number)) return number;
  } else if (double number = 0; Parses(text, number)) {
    return number;
  }
  return std::nullopt;
}

std::optional<AttributeValue> AttributeParser::TakeItem() {
  if (scanner_.AtString()) return scanner_.TakeString();
  if (TakeCall("tensor")) return TakeTensor(scanner_, types_, graph_, module_);
  AttributeValue value;
  if (TakeCall("type")) {
    value = types_.Take(scanner_, ")", graph_);
  } else if (TakeCall("opaque")) {
    value = OpaqueAttribute{scanner_.TakeString()};
  } else {
    return TakeNumber();
  }
  scanner_.Expect(')');
  return value;
}

std::optional<AttributeValue> AttributeParser::TakeList(
    std::vector<Mention>& mentions) {
  const size_t start = scanner_.NextPosition();
  if (scanner_.Peek() == '%' || scanner_.TakeWord("_") || TakeCall("later")) {
    scanner_.Rewind(start);
    scanner_.TakeList(']', [&] { mentions.push_back(scope_.TakeMention()); });
    return std::vector<UseId>();
  }
  AttributeValue list = std::vector<int64_t>();
  for (bool is_first = true; !scanner_.Take(']'); is_first = false) {
    std::optional<AttributeValue> item = TakeItem();
    if (!item.has_value() || !Add(*std::move(item), is_first, list) ||
        (!scanner_.Take(',') && scanner_.Peek() != ']')) {
      return std::nullopt;
    }
  }
  return list;
}

std::optional<AttributeValue> AttributeParser::TakeEmptyList() {
  if (!scanner_.Take("List[")) return std::nullopt;
  const std::string_view item = scanner_.TakeWord();
  if (!scanner_.Take(']') || !scanner_.Take(',') || !scanner_.Take("[]") ||
      !scanner_.Take(')')) {
    return std::nullopt;
  }
  if (item == "int") return std::vector<int64_t>();
  if (item == "float") return std::vector<double>();
  if (item == "str") return std::vector<std::string_view>();
  if (item == "Tensor") return std::vector<TensorId>();
  if (item == "type") return std::vector<TypeId>();
  if (item == "value") return std::vector<UseId>();
  return std::nullopt;
}

AttributeValue AttributeParser::TakeText() {
  const size_t start = scanner_.position();
  const std::string_view text = scanner_.TakeBalanced(",]");
  if (absl::StripAsciiWhitespace(text).empty()) {
    scanner_.FailExpecting("the attribute's value");
  }
  // Only the slices of PyTorch's tensors have one, as in "(1,.,.) = 1 2".
  Scanner inner(text);
  if (const std::string_view head = inner.TakeBalanced("=");
      !inner.AtEnd() && !absl::EndsWith(head, ".)")) {
    scanner_.FailAt(start, "a \",\" is missing after this attribute's value");
  }
  return TextAttribute{text};
}

ParsedAttribute AttributeParser::Take(GraphId graph) {
  graph_ = graph;
  ParsedAttribute attribute;
  const bool is_quoted = scanner_.AtString();
  attribute.name = is_quoted ? scanner_.TakeString() : scanner_.TakeWord();
  if (!is_quoted && attribute.name.empty()) {
    scanner_.FailExpecting("an attribute's name");
  }
  scanner_.Expect('=');

  const size_t start =
      scanner_.AtLineEnd() ? scanner_.NextPosition() : scanner_.position();
  std::optional<AttributeValue> value = scanner_.Take('[')
                                            ? TakeList(attribute.mentions)
                                        : TakeCall("annotate") ? TakeEmptyList()
                                                               : TakeItem();
  if (value.has_value() && (scanner_.Peek() == ',' || scanner_.Peek() == ']')) {
    attribute.value = *std::move(value);
  } else {
    scanner_.Rewind(start);
    attribute.value = TakeText();
  }
  return attribute;
}

}  // namespace namekeep::text_format
