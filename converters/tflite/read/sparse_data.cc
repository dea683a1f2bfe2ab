#include "namekeep/converters/tflite/read/sparse_data.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/tflite/schema/fields.h"

namespace namekeep::tflite_format {
namespace {

constexpr size_t kMaxLevels = 16;
constexpr size_t kMaxSparsity = 1000;  // Elements for each one that is stored.

// An axis of blocks, or an axis within a block.
struct Level {
  size_t size = 0;
  size_t stride = 0;  // In the dense tensor.
};

// A vector of one of three widths, as the union's tag says.
class IndexVector {
 public:
  IndexVector(Table level, size_t slot)
      : tag_(level.Tag(slot)),
        table_(tag_ >= 1 && tag_ <= 3 ? level.Child(slot) : Table("", 0)) {}

  size_t size() const { return table_.List<uint8_t>(0).size(); }
  size_t operator[](size_t i) const {
    return tag_ == 1   ? table_.List<uint32_t>(0)[i]
           : tag_ == 2 ? table_.List<uint16_t>(0)[i]
                       : table_.List<uint8_t>(0)[i];
  }

 private:
  uint8_t tag_;
  Table table_;
};

// In the order of traversal. Empty if the description is unsound.
std::vector<Level> LevelsOf(Items<int32_t> shape, Table sparsity) {
  const auto order = sparsity.List<uint32_t>(SparsityTable::kOrder);
  const auto block_axes = sparsity.List<uint32_t>(SparsityTable::kBlockAxes);
  const auto stated = sparsity.List<Table>(SparsityTable::kLevels);
  const size_t rank = shape.size();
  if (order.size() != rank + block_axes.size() || order.size() > kMaxLevels ||
      stated.size() != order.size()) {
    return {};
  }
  std::vector<Level> axes(order.size());
  for (size_t axis = rank, stride = 1; axis-- > 0;) {
    axes[axis] = {static_cast<size_t>(shape[axis]), stride};
    stride *= axes[axis].size;
  }
  for (size_t i = 0; i < order.size(); ++i) {
    if (order[i] >= axes.size()) return {};
    if (order[i] < rank) continue;
    const uint32_t axis = block_axes[order[i] - rank];
    const auto size = stated[i].Number<uint32_t>(SparseLevelTable::kDenseSize);
    if (axis >= rank || size == 0 || axes[axis].size % size != 0) return {};
    axes[order[i]] = {size, axes[axis].stride};
    axes[axis] = {axes[axis].size / size, axes[axis].stride * size};
  }
  std::vector<Level> levels;
  for (const uint32_t axis : order) {
    levels.push_back(std::exchange(axes[axis], {}));
    if (levels.back().size == 0) return {};
  }
  return levels;
}

// From the offsets of the entries of one level to those of the next.
std::optional<std::vector<size_t>> Descend(const std::vector<size_t>& offsets,
                                           Level level, Table stated) {
  const bool is_sparse =
      stated.Number<uint8_t>(SparseLevelTable::kIsSparse) != 0;
  const IndexVector segments(stated, SparseLevelTable::kSegments);
  const IndexVector indices(stated, SparseLevelTable::kIndices);
  if (is_sparse && segments.size() <= offsets.size()) return std::nullopt;
  std::vector<size_t> inner;
  for (size_t entry = 0; entry < offsets.size(); ++entry) {
    const size_t begin = is_sparse ? segments[entry] : 0;
    const size_t end = is_sparse ? segments[entry + 1] : level.size;
    if (end - begin > level.size || (is_sparse && end > indices.size())) {
      return std::nullopt;
    }
    for (size_t i = begin; i < end; ++i) {
      const size_t index = is_sparse ? indices[i] : i;
      if (index >= level.size) return std::nullopt;
      inner.push_back(offsets[entry] + index * level.stride);
    }
  }
  return inner;
}

}  // namespace

absl::StatusOr<std::string> Densify(Table tensor, size_t element_bytes,
                                    std::string_view stored) {
  const auto unsound = [] {
    return absl::UnimplementedError(
        "the tensor's sparsity does not fit its shape and data");
  };
  if (element_bytes == 0) return unsound();
  const auto shape = tensor.List<int32_t>(TensorTable::kShape);
  const size_t most =
      std::min<size_t>(kMaxSparsity * stored.size(), kMaxFlatBufferBytes);
  size_t bytes = element_bytes;
  for (const int32_t size : shape) {
    if (size <= 0) return unsound();
    bytes *= static_cast<size_t>(size);
    if (bytes > most) {
      return absl::UnimplementedError(
          absl::StrCat("the sparse tensor unfolds to over 2 GiB, or over ",
                       kMaxSparsity, " times its data"));
    }
  }
  const Table sparsity = tensor.Child(TensorTable::kSparsity);
  const std::vector<Level> levels = LevelsOf(shape, sparsity);
  std::optional<std::vector<size_t>> offsets = std::vector<size_t>{0};
  for (size_t i = 0; i < levels.size() && offsets.has_value(); ++i) {
    offsets = Descend(*offsets, levels[i],
                      sparsity.List<Table>(SparsityTable::kLevels)[i]);
  }
  if (levels.empty() || !offsets.has_value() ||
      offsets->size() * element_bytes != stored.size()) {
    return unsound();
  }
  std::string dense(bytes, '\0');
  for (size_t i = 0; i < offsets->size(); ++i) {
    stored.copy(&dense[(*offsets)[i] * element_bytes], element_bytes,
                i * element_bytes);
  }
  return dense;
}

}  // namespace namekeep::tflite_format
