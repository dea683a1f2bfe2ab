#include "namekeep/dialects/quantization.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "namekeep/dialects/core/node_reader.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/dialects/quantization/scaled_values.h"

namespace namekeep {
namespace {

using dialects::Numbers;
using dialects::ScaledValue;
using dialects::Scaling;

std::vector<double> AllOf(const Numbers& numbers) {
  std::vector<double> all(numbers.size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = numbers[i];
  return all;
}

// Rows of narrow integers. Each starts at a byte, and fills it from its low
// bits.
struct PackedRows {
  bool Holds(size_t rows, size_t length) const {
    return bytes.element() == ElementType::kUint8 && bits > 0 &&
           8 % bits == 0 && rows > 0 && bytes.size() % rows == 0 &&
           bytes.size() / rows * (8 / bits) >= length;
  }
  double At(size_t rows, size_t row, size_t column) const {
    const size_t bit = column * bits;
    const int64_t byte = bytes.Whole(bytes.size() / rows * row + bit / 8);
    return static_cast<double>(byte >> bit % 8 & ((1 << bits) - 1));
  }

  Numbers bytes;
  size_t bits;
};

// A matrix of that shape, which is stored by rows or else by columns.
struct Layout {
  size_t size() const { return rows * columns; }
  size_t runs() const { return is_by_columns ? columns : rows; }
  size_t run_length() const { return is_by_columns ? rows : columns; }
  // The run that holds an element, and its place in that.
  std::pair<size_t, size_t> Find(size_t index) const {
    return is_by_columns ? std::pair(index % columns, index / columns)
                         : std::pair(index / columns, index % columns);
  }

  size_t rows = 0;
  size_t columns = 0;
  bool is_by_columns = false;
};

bool IsPacked(const Scaling& scaling, const Numbers& stored) {
  return scaling.form == Scaling::kPacked ||
         (scaling.form == Scaling::kPackedRows &&
          stored.element() == ElementType::kUint8);
}

// The shape that packed bytes stand for; empty if it cannot be told.
std::vector<int64_t> UnpackedShape(const Module& module,
                                   const ScaledValue& packed,
                                   const Numbers& stored) {
  if (packed.scaling.bits < 1 || packed.scaling.bits > 8) return {};
  std::vector<int64_t> shape = stored.shape();
  if (packed.scaling.form == Scaling::kPacked) {
    dialects::NodeReader op(module, packed.node);
    shape = {op.Int("K"), op.Int("N")};
  } else if (!shape.empty()) {
    shape.back() *= 8 / packed.scaling.bits;
  }
  const bool is_sound = absl::c_all_of(shape, [](int64_t size) {
    return size >= 1 && size <= dialects::kMaxSize;
  });
  return is_sound ? shape : std::vector<int64_t>();
}

Layout LayoutOf(const std::vector<int64_t>& shape, const Scaling& scaling) {
  Layout layout = {1, static_cast<size_t>(shape.back()),
                   scaling.form == Scaling::kPacked};
  for (size_t i = 0; i + 1 < shape.size(); ++i) {
    layout.rows *= static_cast<size_t>(shape[i]);
  }
  return layout;
}

// Puts the scales and zero points of packed weights in the order of their
// shape. Returns false if they do not fit it.
bool Unpack(const Scaling& scaling, std::vector<int64_t> shape,
            const Numbers& zeros, TensorScales& found) {
  const auto rank = static_cast<int64_t>(shape.size());
  if (found.block_size < 1 || found.axis < -rank || found.axis >= rank) {
    return false;
  }
  int64_t& blocks = shape[static_cast<size_t>((found.axis + rank) % rank)];
  blocks = (blocks - 1) / found.block_size + 1;
  const Layout layout = LayoutOf(shape, scaling);
  const PackedRows packed = {zeros, static_cast<size_t>(scaling.bits)};
  const bool are_packed = packed.Holds(layout.runs(), layout.run_length());
  if (found.scales.size() != layout.size() ||
      (zeros.size() != 0 && !are_packed && zeros.size() != layout.size())) {
    return false;
  }
  const std::vector<double> stored = found.scales;
  found.zero_points.assign(layout.size(), 1 << (scaling.bits - 1));
  for (size_t i = 0; i < layout.size(); ++i) {
    const auto [run, place] = layout.Find(i);
    found.scales[i] = stored[run * layout.run_length() + place];
    if (zeros.size() == 0) continue;
    found.zero_points[i] = are_packed
                               ? packed.At(layout.runs(), run, place)
                               : zeros[run * layout.run_length() + place];
  }
  return true;
}

TensorScales ScalesInType(const Module& module, const Type& type) {
  const Quantization& own = *type.quantization;
  TensorScales found;
  if (own.has_blocks()) {
    found.scales = AllOf(Numbers(module, own.block_scales));
    found.zero_points = AllOf(Numbers(module, own.block_zero_points));
    found.block_size = own.block_size;
  } else {
    found.scales.assign(own.scales.begin(), own.scales.end());
    found.zero_points.assign(own.zero_points.begin(), own.zero_points.end());
  }
  // Old files give a bias the axis of its weights.
  found.axis = type.shape.has_value() && type.shape->size() == 1 ? 0 : own.axis;
  return found;
}

TensorScales ScalesOnNode(const Module& module, ValueId value,
                          const ScaledValue& scaled) {
  const Scaling& scaling = scaled.scaling;
  const auto numbers_in = [&](ValueId constant) {
    return Numbers(module, dialects::ConstantData(module, constant));
  };
  const Numbers zeros = numbers_in(scaling.zero_point);
  TensorScales found = {AllOf(numbers_in(scaling.scale)),
                        AllOf(zeros),
                        scaling.axis,
                        scaling.block_size,
                        scaling.scale,
                        scaling.zero_point};
  bool is_known = !scaling.zero_point.valid() || zeros.size() > 0;
  if (scaling.form == Scaling::kBias || scaling.form == Scaling::kSums) {
    const Numbers of_input = numbers_in(scaling.input_scale);
    is_known = of_input.size() == 1;
    for (double& scale : found.scales) scale *= is_known ? of_input[0] : 0;
    found.scale = ValueId();
  } else if (scaling.bits != 0 && IsPacked(scaling, numbers_in(value))) {
    is_known &=
        Unpack(scaling, UnpackedShape(module, scaled, numbers_in(value)), zeros,
               found);
  }
  if (!is_known) found.scales.clear();
  return found;
}

// Which scale each element has. Null unless they fit the shape.
std::function<size_t(size_t)> IndexOfScale(const std::vector<int64_t>& shape,
                                           size_t size,
                                           const TensorScales& found) {
  if (found.scales.size() == 1) return [](size_t /*index*/) { return 0; };
  const auto axis = static_cast<size_t>(
      found.axis < 0 ? found.axis + static_cast<int64_t>(shape.size())
                     : found.axis);
  if (axis >= shape.size() || found.block_size < 0) return nullptr;
  size_t inner = 1;
  for (size_t i = axis + 1; i < shape.size(); ++i) {
    inner *= static_cast<size_t>(shape[i]);
  }
  const auto length = static_cast<size_t>(shape[axis]);
  const auto block = static_cast<size_t>(found.block_size);
  const auto index_of = [=](size_t i) {
    const size_t along = i / inner % length;
    if (block == 0) return along;
    const size_t blocks = (length - 1) / block + 1;
    return (i / inner / length * blocks + along / block) * inner + i % inner;
  };
  // The last element has the last scale.
  if (index_of(size - 1) + 1 != found.scales.size()) return nullptr;
  return index_of;
}

}  // namespace

struct QuantizationAnalysis::State {
  const Module& module;
  absl::flat_hash_map<ValueId, ScaledValue> scaled;
};

QuantizationAnalysis::QuantizationAnalysis(const Module& module)
    : state_(new State{module, dialects::FindScaledValues(module)}) {}

QuantizationAnalysis::QuantizationAnalysis(QuantizationAnalysis&&) noexcept =
    default;
QuantizationAnalysis& QuantizationAnalysis::operator=(
    QuantizationAnalysis&&) noexcept = default;
QuantizationAnalysis::~QuantizationAnalysis() = default;

std::optional<TensorScales> QuantizationAnalysis::ScalesOf(
    ValueId value) const {
  const Module& module = state_->module;
  const TensorId data = dialects::ConstantData(module, value);
  const TypeId type = module.type(value).valid() || !data.valid()
                          ? module.type(value)
                          : module.tensor(data).type;
  const auto scaled = state_->scaled.find(value);
  TensorScales found;
  if (type.valid() && module.type_info(type).quantization.has_value()) {
    found = ScalesInType(module, module.type_info(type));
  } else if (scaled != state_->scaled.end()) {
    found = ScalesOnNode(module, value, scaled->second);
  } else {
    return std::nullopt;
  }
  if (found.zero_points.size() <= 1) {
    found.zero_points.resize(found.scales.size(), found.zero_points.empty()
                                                      ? 0
                                                      : found.zero_points[0]);
  }
  if (found.zero_points.size() != found.scales.size()) {
    found.scales.clear();
    found.zero_points.clear();
  }
  return found;
}

std::optional<RealValues> QuantizationAnalysis::RealsOf(ValueId value) const {
  const Module& module = state_->module;
  const Numbers stored(module, dialects::ConstantData(module, value));
  if (stored.size() == 0) return std::nullopt;
  RealValues reals = {stored.shape(), stored.size(), [stored](size_t i) {
                        return RealValues::Real{stored[i]};
                      }};
  std::optional<TensorScales> found = ScalesOf(value);
  const bool are_reals = dialects::IsFloat(stored.element());
  // TFLite leaves scales on some tensors of reals.
  if (!found.has_value() || (are_reals && ElementBits(stored.element()) > 8)) {
    return are_reals ? std::optional(std::move(reals)) : std::nullopt;
  }
  if (found->scales.empty()) return std::nullopt;
  std::function<RealValues::Real(size_t)> unscaled = [stored](size_t i) {
    return RealValues::Real{stored[i], stored.StepAt(i)};
  };
  if (const auto scaled = state_->scaled.find(value);
      scaled != state_->scaled.end() &&
      IsPacked(scaled->second.scaling, stored)) {
    const Scaling& scaling = scaled->second.scaling;
    reals.shape = UnpackedShape(module, scaled->second, stored);
    if (reals.shape.empty()) return std::nullopt;
    const Layout layout = LayoutOf(reals.shape, scaling);
    const PackedRows packed = {stored, static_cast<size_t>(scaling.bits)};
    if (!packed.Holds(layout.runs(), layout.run_length())) return std::nullopt;
    reals.size = layout.size();
    unscaled = [layout, packed](size_t i) {
      const auto [run, place] = layout.Find(i);
      return RealValues::Real{packed.At(layout.runs(), run, place), 1};
    };
  }
  const auto index_of = IndexOfScale(reals.shape, reals.size, *found);
  if (index_of == nullptr) return std::nullopt;
  reals.at = [unscaled, index_of, grid = *std::move(found)](size_t i) {
    const size_t index = index_of(i);
    const RealValues::Real element = unscaled(i);
    return RealValues::Real{
        grid.scales[index] * (element.value - grid.zero_points[index]),
        std::abs(grid.scales[index]) * element.step};
  };
  return reals;
}

}  // namespace namekeep
