#include "namekeep/lowering/nodes/elements.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "absl/types/span.h"

namespace namekeep::lowering {
namespace {

template <typename T>
void AppendBytes(std::string& bytes, T number, size_t count = sizeof(T)) {
  bytes.append(reinterpret_cast<const char*>(&number), count);
}

// The greatest double that int64 holds.
constexpr double kMaxWhole = 9223372036854774784.0;

}  // namespace

bool IsReal(ElementType element) {
  return element == ElementType::kFloat16 || element == ElementType::kFloat32 ||
         element == ElementType::kFloat64;
}

Type TensorType(ElementType element, Shape shape) {
  Type type;
  type.element = element;
  type.shape = std::move(shape);
  return type;
}

TensorId AddNumbers(Module& module, ElementType element, const Integers& sizes,
                    absl::Span<const double> numbers) {
  const auto bits = static_cast<size_t>(ElementBits(element));
  if (IsReal(element) ? bits < 32
                      : !IsWhole(element) && element != ElementType::kBool) {
    return {};
  }
  const auto [least, most] = RangeOf(element);
  std::string bytes;
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (IsReal(element)) {
      bits == 32 ? AppendBytes(bytes, static_cast<float>(numbers[i]))
                 : AppendBytes(bytes, numbers[i]);
      continue;
    }
    const auto whole = static_cast<uint64_t>(static_cast<int64_t>(
        numbers[i] > least ? std::min({numbers[i], most, kMaxWhole}) : least));
    if (bits >= 8) {
      AppendBytes(bytes, whole, bits / 8);
      continue;
    }
    bytes.resize(i * bits / 8 + 1);
    bytes.back() = static_cast<char>(static_cast<uint8_t>(bytes.back()) |
                                     (whole % (1U << bits)) << (i * bits % 8));
  }
  return module.AddTensor(
      Tensor::Dense(module.InternType(Type::Dense(element, sizes)), bytes));
}

TensorId AddIntegers(Module& module, const Integers& numbers) {
  std::string bytes;
  for (const int64_t number : numbers) AppendBytes(bytes, number);
  const Type type =
      Type::Dense(ElementType::kInt64, {static_cast<int64_t>(numbers.size())});
  return module.AddTensor(Tensor::Dense(module.InternType(type), bytes));
}

}  // namespace namekeep::lowering
