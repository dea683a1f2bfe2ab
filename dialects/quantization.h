#ifndef NAMEKEEP_DIALECTS_QUANTIZATION_H_
#define NAMEKEEP_DIALECTS_QUANTIZATION_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep {

// How a tensor's elements stand for reals: scale * (element - zero point).
struct TensorScales {
  // One for the whole tensor, or for each index along `axis`. With blocks they
  // have the tensor's shape, but one for each `block_size` along `axis`. Both
  // are empty where the model computes either, or its scheme is not known.
  std::vector<double> scales;
  std::vector<double> zero_points;
  int64_t axis = 0;  // A negative one counts from the end.
  int64_t block_size = 0;
  // The values that hold them. Invalid where a type does, or none.
  ValueId scale;
  ValueId zero_point;
};

// The reals that a constant stands for. They are read when asked for, so the
// module must outlive this.
struct RealValues {
  struct Real {
    double value = 0;
    double step = 0;  // To the next that it could hold, if it has a scale.
  };

  std::vector<int64_t> shape;  // For packed weights, that of the matrix.
  size_t size = 0;
  std::function<Real(size_t index)> at;  // In row-major order.
};

// The scale and zero point of any tensor, wherever the module has them: in its
// type, on the nodes that quantise or dequantise it, or among the operands of a
// quantised operator. One scale for a whole tensor also holds for what merely
// moves its elements, such as a Reshape's or a MaxPool's operand and result.
class QuantizationAnalysis {
 public:
  // Linear in the module, which must outlive this. Later edits are not seen.
  explicit QuantizationAnalysis(const Module& module);
  QuantizationAnalysis(QuantizationAnalysis&&) noexcept;
  QuantizationAnalysis& operator=(QuantizationAnalysis&&) noexcept;
  ~QuantizationAnalysis();

  // Absent unless the value is quantised.
  std::optional<TensorScales> ScalesOf(ValueId value) const;
  // Absent unless the value is a constant of reals, or one with known scales.
  std::optional<RealValues> RealsOf(ValueId value) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_DIALECTS_QUANTIZATION_H_
