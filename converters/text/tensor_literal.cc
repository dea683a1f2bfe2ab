#include "namekeep/converters/text/tensor_literal.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <system_error>
#include <type_traits>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/text/quoting.h"
#include "namekeep/converters/text/scanner.h"
#include "namekeep/converters/text/source.h"
#include "namekeep/converters/text/syntax.h"
#include "namekeep/converters/text/type_syntax.h"
#include "namekeep/ir/types.h"

namespace namekeep::text_format {
namespace {

constexpr int64_t kMaxElements = 64;
constexpr size_t kMaxBytes = 1024;

bool IsSmall(const Module& module, TypeId type) {
  if (!type.valid() || !module.type_info(type).shape.has_value()) return false;
  int64_t count = 1;
  for (const Dim& dim : *module.type_info(type).shape) {
    const int64_t size = dim.size.value_or(-1);
    if (size < 0) return false;
    count =
        std::min(count * std::min(size, kMaxElements + 1), kMaxElements + 1);
  }
  return count <= kMaxElements;
}

// Calls `visit` with a number of the element's C++ type, if it has one.
template <typename Visit>
bool VisitNumberType(ElementType element, const Visit& visit) {
  switch (element) {
    case ElementType::kFloat32:
      return visit(float{});
    case ElementType::kFloat64:
      return visit(double{});
    case ElementType::kInt8:
      return visit(int8_t{});
    case ElementType::kInt16:
      return visit(int16_t{});
    case ElementType::kInt32:
      return visit(int32_t{});
    case ElementType::kInt64:
      return visit(int64_t{});
    case ElementType::kBool:
    case ElementType::kUint8:
      return visit(uint8_t{});
    case ElementType::kUint16:
      return visit(uint16_t{});
    case ElementType::kUint32:
      return visit(uint32_t{});
    case ElementType::kUint64:
      return visit(uint64_t{});
    default:
      return false;
  }
}

// Fails on a NaN, whose bits no number says.
bool AppendNumbers(std::string& out, ElementType element,
                   std::string_view bytes) {
  return VisitNumberType(element, [&](auto number) {
    using Number = decltype(number);
    if (bytes.size() % sizeof(number) != 0) return false;
    std::string list;
    for (size_t at = 0; at < bytes.size(); at += sizeof(number)) {
      std::memcpy(&number, bytes.data() + at, sizeof(number));
      if (at > 0) list += ", ";
      if constexpr (std::is_integral_v<Number>) {
        absl::StrAppend(&list, +number);
      } else {
        if (std::isnan(number)) return false;
        std::is_same_v<Number, float>
            ? AppendFloat(list, static_cast<float>(number))
            : AppendDouble(list, number);
      }
    }
    absl::StrAppend(&out, "[", list, "]");
    return true;
  });
}

void TakeElement(Scanner& scanner, ElementType element, std::string& bytes) {
  const size_t start = scanner.NextPosition();
  const std::string_view text = scanner.TakeBalanced(",]");
  const char* const first = text.data();
  const char* const last = first + text.size();
  const bool is_number = VisitNumberType(element, [&](auto number) {
    const auto [end, error] = std::from_chars(first, last, number);
    bytes.append(reinterpret_cast<const char*>(&number), sizeof(number));
    return error == std::errc() && end == last;
  });
  if (!is_number) {
    scanner.FailAt(start, absl::StrCat("this is no number of the type ",
                                       ElementTypeName(element)));
  }
}

}  // namespace

bool AppendTensor(std::string& out, const Module& module, TensorId id) {
  const TypeId type = module.tensor(id).type;
  absl::StrAppend(&out, "tensor(", PrintType(module, type), ", ");
  std::string storage;
  // What text has spelled out may be stored nowhere else.
  const bool is_own = TextSource::Of(module) != nullptr;
  const absl::StatusOr<std::string_view> bytes =
      is_own || IsSmall(module, type) ? module.TensorBytes(id, storage)
                                      : absl::OutOfRangeError("");
  const bool is_shown = bytes.ok() && (is_own || bytes->size() <= kMaxBytes);
  if (!is_shown) {
    out += kElided;
  } else if (!AppendNumbers(out, module.type_info(type).element, *bytes)) {
    AppendString(out, *bytes);
  }
  if (module.name_id(id).valid()) {
    AppendString(out.append(", "), module.name(id));
  }
  out += ')';
  return is_shown;
}

TensorId TakeTensor(Scanner& scanner, TypeParser& types, GraphId graph,
                    Module& module) {
  Tensor tensor;
  tensor.type = types.Take(scanner, ",", graph);
  scanner.Expect(',');
  std::string bytes;
  if (scanner.Take('[')) {
    scanner.TakeList(']', [&] {
      TakeElement(scanner, module.type_info(tensor.type).element, bytes);
    });
    tensor.bytes = bytes;
  } else if (!scanner.Take(kElided)) {
    tensor.bytes = scanner.TakeString();
  }
  const TensorId id = module.AddTensor(tensor);
  if (scanner.Take(',')) module.SetName(id, scanner.TakeString());
  scanner.Expect(')');
  return id;
}

}  // namespace namekeep::text_format
