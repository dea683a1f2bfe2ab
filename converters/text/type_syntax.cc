#include "namekeep/converters/text/type_syntax.h"

#include <array>
#include <charconv>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "namekeep/converters/text/quoting.h"
#include "namekeep/converters/text/scanner.h"
#include "namekeep/converters/text/tensor_literal.h"
#include "namekeep/ir/size_limits.h"

namespace namekeep::text_format {
namespace {

constexpr std::string_view kTensor = "Tensor";

// PyTorch's words. Other elements go by ElementTypeName.
constexpr std::array<std::pair<ElementType, std::string_view>, 16>
    kElementWords = {{{ElementType::kUnknown, kTensor},
                      {ElementType::kFloat32, "Float"},
                      {ElementType::kFloat64, "Double"},
                      {ElementType::kFloat16, "Half"},
                      {ElementType::kBfloat16, "BFloat16"},
                      {ElementType::kInt64, "Long"},
                      {ElementType::kInt32, "Int"},
                      {ElementType::kInt16, "Short"},
                      {ElementType::kInt8, "Char"},
                      {ElementType::kUint8, "Byte"},
                      {ElementType::kBool, "Bool"},
                      {ElementType::kUint16, "UInt16"},
                      {ElementType::kUint32, "UInt32"},
                      {ElementType::kUint64, "UInt64"},
                      {ElementType::kComplex64, "ComplexFloat"},
                      {ElementType::kComplex128, "ComplexDouble"}}};

std::string_view WordFor(ElementType element) {
  for (const auto& [known, word] : kElementWords) {
    if (known == element) return word;
  }
  return ElementTypeName(element);
}

std::optional<ElementType> ElementNamed(std::string_view word) {
  for (int number = 0; number <= static_cast<int>(ElementType::kComplex128);
       ++number) {
    if (WordFor(static_cast<ElementType>(number)) == word) {
      return static_cast<ElementType>(number);
    }
  }
  return std::nullopt;
}

std::string PrintTensorType(const Module& module, const Type& type) {
  std::string text(WordFor(type.element));
  if (!type.shape.has_value()) {
    return text == kTensor ? text : text.append(kTensor);
  }
  const auto append = [&](std::string* out, const Dim& dim) {
    if (dim.size.has_value()) {
      absl::StrAppend(out, *dim.size);
    } else if (dim.symbol.valid()) {
      AppendString(*out, module.name(dim.symbol));
    } else {
      *out += '*';
    }
  };
  return absl::StrCat(text, "(", absl::StrJoin(*type.shape, ", ", append), ")");
}

std::string PrintQuantization(const Module& module, const Type& type) {
  if (!type.quantization.has_value()) return "";
  const Quantization& given = *type.quantization;
  if (!given.is_known()) return "{scale=?}";
  std::string text = "{scale=";
  if (given.has_blocks()) {
    AppendTensor(text, module, given.block_scales);
    if (given.block_zero_points.valid()) {
      AppendTensor(text.append(", zero_point="), module,
                   given.block_zero_points);
    }
    return absl::StrCat(text, ", axis=", given.axis,
                        ", block_size=", given.block_size, "}");
  }
  const std::string scales = absl::StrJoin(
      given.scales, ", ",
      [](std::string* out, float scale) { AppendFloat(*out, scale); });
  const std::string zero_points = absl::StrJoin(given.zero_points, ", ");
  return given.scales.size() == 1
             ? absl::StrCat(text, scales, ", zero_point=", zero_points, "}")
             : absl::StrCat(text, "[", scales, "], zero_point=[", zero_points,
                            "], axis=", given.axis, "}");
}

// One number, or a list of them.
template <typename Number>
std::vector<Number> TakeNumbers(Scanner& scanner) {
  std::vector<Number> numbers;
  const auto take = [&] {
    const size_t start = scanner.NextPosition();
    const std::string_view text = scanner.TakeBalanced(",]}");
    const char* const first = text.data();
    const char* const last = first + text.size();
    const auto [end, error] =
        std::from_chars(first, last, numbers.emplace_back());
    if (error != std::errc() || end != last) {
      scanner.FailAt(start, std::is_integral_v<Number>
                                ? "expected a whole number"
                                : "expected a number");
    }
  };
  scanner.Take('[') ? scanner.TakeList(']', take) : take();
  return numbers;
}

Type Holding(TypeKind kind, TypeId inner) {
  Type type;
  type.kind = kind;
  type.inner = inner;
  return type;
}

}  // namespace

std::string PrintType(const Module& module, TypeId type) {
  std::string before;
  std::string after;
  for (; type.valid(); type = module.type_info(type).inner) {
    const Type& info = module.type_info(type);
    if (!info.spelling.empty()) {
      std::string text = before;
      AppendVerbatim(text, info.spelling);
      return text + after;
    }
    if (info.kind == TypeKind::kTensor) {
      return absl::StrCat(before, PrintTensorType(module, info),
                          PrintQuantization(module, info), after);
    }
    if (info.kind == TypeKind::kSparseTensor) {
      return absl::StrCat(before, "Sparse(", PrintTensorType(module, info), ")",
                          after);
    }
    if (info.kind == TypeKind::kOpaque) break;
    if (info.kind == TypeKind::kMap) {
      absl::StrAppend(&before, "Map(", WordFor(info.element), ", ");
    }
    after.insert(0, info.kind == TypeKind::kMap        ? ")"
                    : info.kind == TypeKind::kSequence ? "[]"
                                                       : "?");
  }
  return absl::StrCat(before, "Any", after);
}

bool TypeParser::ParseDims(Scanner& scanner, std::vector<Dim>& shape) {
  for (bool is_first = true; !scanner.Take(')'); is_first = false) {
    if (!is_first && !scanner.Take(',')) return false;
    if (scanner.AtString()) {
      const std::string_view name = scanner.TakeString();
      if (name.size() > kMaxNameBytes) return false;
      DimId& dim = dims_[name];
      if (!dim.valid()) dim = module_.AddDim(root_, name);
      shape.push_back(Dim::Symbolic(dim));
      has_symbol_ = true;
      continue;
    }
    const std::string_view item = scanner.TakeBalanced(",)");
    if (int64_t size = 0; absl::SimpleAtoi(item, &size)) {
      shape.push_back(Dim::Fixed(size));
    } else if (item == "*" || absl::StartsWith(item, "SS(")) {
      shape.emplace_back();
      says_more_ |= item != "*";
    } else if (absl::StrContains(item, '=')) {
      says_more_ = true;  // Strides, a device and their like.
    } else {
      return false;
    }
  }
  return true;
}

std::optional<Type> TypeParser::ParseTensor(Scanner& scanner,
                                            std::string_view word) {
  const bool has_no_rank =
      word != kTensor && absl::ConsumeSuffix(&word, kTensor);
  const std::optional<ElementType> element = ElementNamed(word);
  if (!element.has_value()) return std::nullopt;
  Type type;
  type.element = *element;
  if (has_no_rank) return type;
  if (scanner.Take('(') ? ParseDims(scanner, type.shape.emplace())
                        : word == kTensor) {
    return type;
  }
  return std::nullopt;
}

Quantization TypeParser::TakeQuantization(Scanner& scanner) {
  const size_t start = scanner.NextPosition();
  Quantization given;
  bool is_custom = false;
  const auto take_tensor = [&](TensorId& tensor) {
    if (!scanner.TakeWord("tensor")) return false;
    scanner.Expect('(');
    TypeParser types(module_);
    types.may_be_quantized_ = false;
    tensor = TakeTensor(scanner, types, root_, module_);
    return true;
  };
  scanner.TakeList('}', [&] {
    const size_t at = scanner.NextPosition();
    const std::string_view key = scanner.TakeWord();
    scanner.Expect('=');
    if (key == "scale") {
      is_custom = scanner.Take('?');
      if (!is_custom && !take_tensor(given.block_scales)) {
        given.scales = TakeNumbers<float>(scanner);
      }
    } else if (key == "zero_point") {
      if (!take_tensor(given.block_zero_points)) {
        given.zero_points = TakeNumbers<int64_t>(scanner);
      }
    } else if (scanner.Peek() != '[' &&
               (key == "axis" || key == "block_size")) {
      (key == "axis" ? given.axis : given.block_size) =
          TakeNumbers<int64_t>(scanner)[0];
    } else {
      scanner.FailAt(
          at, "expected scale, zero_point, or a single axis or block_size");
    }
  });
  if (is_custom) return {};
  if (given.zero_points.empty()) given.zero_points.resize(given.scales.size());
  if (given.scales.size() == 1) given.axis = 0;
  const bool is_whole = given.has_blocks()
                            ? given.scales.empty()
                            : !given.scales.empty() && given.block_size == 0 &&
                                  !given.block_zero_points.valid();
  if (!is_whole || given.zero_points.size() != given.scales.size()) {
    scanner.FailAt(start,
                   "quantisation has as many zero points as scales, and has "
                   "them as tensors where it has blocks");
  }
  return given;
}

std::optional<Type> TypeParser::Parse(Scanner& scanner, int depth) {
  if (depth > kMaxNesting) return std::nullopt;
  const std::string_view word = scanner.TakeWord();
  std::optional<Type> type;
  if (word == "Any") {
    type = Holding(TypeKind::kOpaque, TypeId());
  } else if (word == "Sparse" && scanner.Take('(')) {
    type = ParseTensor(scanner, scanner.TakeWord());
    if (!type.has_value() || !scanner.Take(')')) return std::nullopt;
    type->kind = TypeKind::kSparseTensor;
  } else if (word == "Map" && scanner.Take('(')) {
    const std::optional<ElementType> key = ElementNamed(scanner.TakeWord());
    if (key.has_value() && scanner.Take(',')) type = Parse(scanner, depth + 1);
    if (!type.has_value() || !scanner.Take(')')) return std::nullopt;
    type = Holding(TypeKind::kMap, module_.InternType(*type));
    type->element = *key;
  } else {
    type = ParseTensor(scanner, word);
  }
  for (; type.has_value() && (scanner.Peek() == '?' || scanner.Peek() == '[');
       ++depth) {
    const bool is_optional = scanner.Take('?');
    if (depth >= kMaxNesting || (!is_optional && !scanner.Take("[]"))) {
      return std::nullopt;
    }
    type = Holding(is_optional ? TypeKind::kOptional : TypeKind::kSequence,
                   module_.InternType(*type));
  }
  return type;
}

TypeId TypeParser::Take(Scanner& scanner, std::string_view stops,
                        GraphId graph) {
  if (const GraphId root = module_.root_graph(graph);
      std::exchange(root_, root) != root) {
    types_.clear();
    dims_.clear();
  }
  scanner.Peek();
  const size_t start = scanner.position();
  const std::string_view text = scanner.TakeBalanced(stops);
  if (text.empty()) scanner.FailExpecting("a type");
  TypeId& known = types_[text];
  if (known.valid()) return known;

  says_more_ = has_symbol_ = false;
  Scanner inner(text);
  std::optional<Type> type = Parse(inner, 0);
  const bool has_braces = inner.Take('{');
  if (has_braces && may_be_quantized_ && type.has_value() &&
      type->kind == TypeKind::kTensor && !says_more_) {
    // From the whole text, so that an error has its line.

    scanner.Rewind(start);
    Parse(scanner, 0);
    scanner.Expect('{');
    type->quantization = TakeQuantization(scanner);

    if (!scanner.TakeBalanced(stops).empty()) {
      scanner.FailAt(start, "a type ends with its quantisation");
    }
    return known = module_.InternType(*type);
  }
  // A spelling would go on showing a dimension's old name.
  const bool is_modelled = type.has_value() && !has_braces && inner.AtEnd() &&
                           inner.ok() && !(says_more_ && has_symbol_);
  if (!is_modelled) type = Holding(TypeKind::kOpaque, TypeId());
  if (!is_modelled || says_more_) type->spelling = text;
  return known = module_.InternType(*type);
}

}  // namespace namekeep::text_format
