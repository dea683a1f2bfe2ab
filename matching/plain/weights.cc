#include "namekeep/matching/plain/weights.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/base/casts.h"
#include "absl/strings/match.h"
#include "namekeep/dialects/compounds.h"
#include "namekeep/dialects/operators.h"

namespace namekeep::matching {
namespace {

using dialects::FormulaWord;

template <typename T>
T Stored(std::string_view bytes, size_t index) {
  T number;
  std::memcpy(&number, bytes.data() + index * sizeof(T), sizeof(T));
  return number;
}

double FromHalf(uint16_t bits) {
  const int exponent = bits >> 10 & 0x1F;
  const int fraction = bits & 0x3FF;
  const double size = exponent == 0x1F
                          ? std::numeric_limits<double>::infinity()
                          : std::ldexp(fraction + (exponent > 0 ? 0x400 : 0),
                                       std::max(exponent, 1) - 25);
  return bits >> 15 != 0 ? -size : size;
}

std::vector<double> AllOf(Contents& contents, ValueId constant) {
  const Numbers numbers(contents.module(), constant.valid()
                                               ? contents.TensorOf(constant)
                                               : TensorId());
  std::vector<double> all(numbers.size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = numbers[i];
  return all;
}

// Scales and zero points: one, one for each index of `axis`, or one for each
// block along it.
struct Grid {
  std::vector<double> scales;
  std::vector<double> zeros;
  int64_t axis = 0;
  int64_t block = 0;
  NodeId unpacker;  // If the weights are packed, it has their sizes.
};

class GridFinder {
 public:
  explicit GridFinder(Contents& contents)
      : contents_(contents), module_(contents.module()) {}

  // From the node that turns the integers into reals, which may come after a
  // few moves.
  Grid Find(ValueId integers, int moves = 3) {
    for (const UseId use : module_.uses(integers)) {
      if (module_.kind(use) != UseKind::kOperand) continue;
      const NodeId node = module_.user(use);
      const size_t slot = use.index() - module_.operand_use(node, 0).index();
      const dialects::Operator facts = dialects::OperatorOf(module_, node);
      if (slot == 0 && facts.Has(dialects::kDequantizes)) {
        return {Operand(node, 1),
                Operand(node, 2),
                Option(node, "axis", 1),
                Option(node, "block_size", 0),
                {}};
      }
      if (slot == 0 && facts.Has(dialects::kKeepsElements) && moves > 0 &&
          ResultOf(node).valid()) {
        return Find(ResultOf(node), moves - 1);
      }
      for (const FormulaWord& word : dialects::FormulaOf(module_, node)) {
        if (word.number == slot && word.is_integer_operand()) {
          return Within(node, word);
        }
      }
    }
    return {};
  }

  int64_t Option(NodeId node, std::string_view name, int64_t fallback) const {
    const auto* given = std::get_if<int64_t>(module_.FindAttribute(node, name));
    return given != nullptr ? *given : fallback;
  }

 private:
  std::vector<double> Operand(NodeId node, size_t slot) {
    return node.valid() && slot < module_.operands(node).size()
               ? AllOf(contents_, module_.operands(node)[slot])
               : std::vector<double>();
  }

  ValueId ResultOf(NodeId node) const {
    return node.valid() && !module_.results(node).empty()
               ? module_.results(node)[0]
               : ValueId();
  }

  Grid Within(NodeId node, const FormulaWord& word) {
    const bool by_rows = absl::StrContains(module_.op(node), "Conv") ||
                         Option(node, "transB", 0) != 0;
    Grid grid = {Operand(node, word.number + 1),
                 Operand(node, word.number + 2),
                 by_rows ? 0 : -1,
                 0,
                 {}};
    if (word.sort == FormulaWord::kPackedWeights) grid.unpacker = node;
    if (word.sort == FormulaWord::kBias) {
      const std::vector<double> of_input = Operand(node, 1);
      grid = {Operand(node, 4), {}, 0, 0, {}};
      for (double& scale : grid.scales) {
        scale *= of_input.empty() ? 0 : of_input[0];
      }
    }
    if (word.sort == FormulaWord::kFactor) {
      grid.scales =
          AllOf(contents_, dialects::ScaleOfSecondFactor(module_, node));
    }
    return grid;
  }

  Contents& contents_;
  const Module& module_;
};

// Each column is a run of blocks, with the low bits of a byte first.
std::optional<Weights> Unpacked(const Numbers& bytes, const Grid& grid,
                                const GridFinder& finder) {
  const auto option = [&](std::string_view name, int64_t fallback) {
    return static_cast<size_t>(std::clamp<int64_t>(
        finder.Option(grid.unpacker, name, fallback), 1, INT32_MAX));
  };
  const size_t rows = option("K", 0);
  const size_t columns = option("N", 0);
  const size_t bits = option("bits", 4);
  const size_t block = option("block_size", 0);
  const size_t blocks = (rows + block - 1) / block;
  if (8 % bits != 0 || grid.scales.size() != columns * blocks ||
      bytes.size() * (8 / bits) / block != grid.scales.size()) {
    return std::nullopt;
  }
  const size_t zeros_per_column = (blocks * bits + 7) / 8;
  if (!grid.zeros.empty() && grid.zeros.size() != columns * zeros_per_column) {
    return std::nullopt;
  }
  const auto field = [bits](const auto& from, size_t bit) {
    const double byte = from[bit / 8];
    return (byte >= 0 && byte <= 255 ? static_cast<int>(byte) : 0) >> bit % 8 &
           ((1 << bits) - 1);
  };
  const auto at = [=](size_t i) {
    const size_t row = i / columns;
    const size_t column = i % columns;
    const double scale = grid.scales[column * blocks + row / block];
    const int zero = grid.zeros.empty()
                         ? 1 << (bits - 1)
                         : field(grid.zeros, column * zeros_per_column * 8 +
                                                 row / block * bits);
    return Weights::Real{
        scale * (field(bytes, (column * blocks * block + row) * bits) - zero),
        std::abs(scale)};
  };
  return Weights{{static_cast<int64_t>(rows), static_cast<int64_t>(columns)},
                 rows * columns,
                 0,
                 at};
}

std::optional<Weights> Dequantized(const Numbers& integers, const Grid& grid) {
  const std::vector<int64_t>& shape = integers.shape();
  const auto axis = static_cast<size_t>(
      grid.axis < 0 ? grid.axis + static_cast<int64_t>(shape.size())
                    : grid.axis);
  if (grid.scales.size() > 1 && axis >= shape.size()) return std::nullopt;
  size_t inner = 1;
  const size_t length =
      axis < shape.size() ? static_cast<size_t>(shape[axis]) : 1;
  for (size_t i = std::min(axis, shape.size()) + 1; i < shape.size(); ++i) {
    inner *= static_cast<size_t>(shape[i]);
  }
  const auto block = static_cast<size_t>(std::max<int64_t>(grid.block, 0));
  const bool has_one_scale = grid.scales.size() == 1;
  const auto scale_index = [=](size_t i) -> size_t {
    if (has_one_scale) return 0;
    const size_t along = i / inner % length;
    if (block == 0) return along;
    return (i / inner / length * ((length + block - 1) / block) +
            along / block) *
               inner +
           i % inner;
  };
  // The last element has the last scale.
  if (scale_index(integers.size() - 1) >= grid.scales.size()) {
    return std::nullopt;
  }
  const auto at = [=](size_t i) {
    const size_t index = scale_index(i);
    const double zero =
        grid.zeros.empty() ? 0
                           : grid.zeros[std::min(index, grid.zeros.size() - 1)];
    return Weights::Real{grid.scales[index] * (integers[i] - zero),
                         std::abs(grid.scales[index])};
  };
  return Weights{shape, integers.size(), 0, at};
}

}  // namespace

Numbers::Numbers(const Module& module, TensorId data) {
  if (!data.valid() || !module.tensor(data).type.valid()) return;
  const Type& type = module.type_info(module.tensor(data).type);
  const bool is_whole = type.element >= ElementType::kInt4 &&
                        type.element <= ElementType::kUint16 &&
                        type.element != ElementType::kUint2;
  if (!type.shape.has_value() ||
      (!is_whole && PrecisionOf(type.element) == 0)) {
    return;
  }
  double count = 1;
  for (const Dim& dim : *type.shape) {
    count *= static_cast<double>(
        std::max<int64_t>(shape_.emplace_back(dim.size.value_or(0)), 0));
  }
  element_ = type.element;
  bytes_ = module.TensorBytes(data, *storage_).value_or("");
  if (std::ceil(count * ElementBits(element_) / 8) ==
      static_cast<double>(bytes_.size())) {
    size_ = static_cast<size_t>(count);
  }
}

double Numbers::operator[](size_t index) const {
  switch (element_) {
    case ElementType::kFloat32:
      return Stored<float>(bytes_, index);
    case ElementType::kFloat64:
      return Stored<double>(bytes_, index);
    case ElementType::kFloat16:
      return FromHalf(Stored<uint16_t>(bytes_, index));
    case ElementType::kBfloat16:
      return absl::bit_cast<float>(uint32_t{Stored<uint16_t>(bytes_, index)}
                                   << 16);
    case ElementType::kInt8:
      return Stored<int8_t>(bytes_, index);
    case ElementType::kUint8:
      return Stored<uint8_t>(bytes_, index);
    case ElementType::kInt16:
      return Stored<int16_t>(bytes_, index);
    case ElementType::kUint16:
      return Stored<uint16_t>(bytes_, index);
    case ElementType::kInt32:
      return Stored<int32_t>(bytes_, index);
    case ElementType::kInt64:
      return static_cast<double>(Stored<int64_t>(bytes_, index));
    default:
      const int nibble =
          Stored<uint8_t>(bytes_, index / 2) >> (index % 2 * 4) & 0xF;
      return element_ == ElementType::kInt4 && nibble >= 8 ? nibble - 16
                                                           : nibble;
  }
}

double PrecisionOf(ElementType element) {
  if (element == ElementType::kBfloat16) return 1.0 / (1 << 7);
  if (element == ElementType::kFloat16) return 1.0 / (1 << 10);
  // More than its last bit, since two exporters fold the same constants.
  return element == ElementType::kFloat32 || element == ElementType::kFloat64
             ? 1.0 / (1 << 19)
             : 0;
}

std::optional<Weights> WeightsOf(Contents& contents, ValueId constant) {
  const Module& module = contents.module();
  const Numbers numbers(module, contents.TensorOf(constant));
  if (numbers.size() == 0) return std::nullopt;
  if (PrecisionOf(numbers.element()) > 0) {
    return Weights{numbers.shape(), numbers.size(),
                   PrecisionOf(numbers.element()),
                   [numbers](size_t i) { return Weights::Real{numbers[i]}; }};
  }
  GridFinder finder(contents);
  Grid grid;
  if (const auto& own =
          module.type_info(contents.TypeOf(constant)).quantization) {
    grid = {{own->scales.begin(), own->scales.end()},
            {own->zero_points.begin(), own->zero_points.end()},
            numbers.shape().size() == 1 ? 0 : own->axis,
            0,
            {}};
  } else if (numbers.element() != ElementType::kInt64) {
    grid = finder.Find(constant);
  }
  if (grid.scales.empty()) return std::nullopt;
  return grid.unpacker.valid() ? Unpacked(numbers, grid, finder)
                               : Dequantized(numbers, grid);
}

}  // namespace namekeep::matching
