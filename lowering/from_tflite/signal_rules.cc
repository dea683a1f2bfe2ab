// Spectra. onnxruntime has no complex tensors, so one becomes float32 with a
// further axis for its two parts.

#include <cstddef>
#include <cstdint>

#include "absl/types/span.h"
#include "namekeep/lowering/from_tflite/tfl_rules.h"

namespace namekeep::lowering {
namespace {

// `x` is [rows, length, 1 or 2]: every opset transforms the middle axis of
// that.
Term Transformed(const Term& x, int64_t bins, bool is_onesided) {
  return x.Apply("DFT", {{"onesided", is_onesided ? 1 : 0}})
      .Having({x.size(0).dim(), Dim::Fixed(bins), Dim::Fixed(2)});
}

Results RealFourierTransform(TflOperator& op) {
  Term x = op.In(0);
  const Integers lengths = op.Constants(1, 2);
  if (x.rank() < 2 || lengths[0] < 1 || lengths[1] < 1) {
    op.Fail("it needs two axes, and two lengths from 1");
    return {};
  }
  const size_t axis = x.rank() - 2;
  const Sizes batch = x.sizes().Part(0, axis);
  const Sizes none = Sizes::Repeated(axis, 0);
  const int64_t bins = lengths[1] / 2 + 1;
  x = x.Pad(
      Join({none, {0, 0}}),
      Join({none, {lengths[0] - x.size(axis), lengths[1] - x.size(axis + 1)}}));
  x = Transformed(x.Reshape({-1, lengths[1], 1}), bins, true);
  if (lengths[0] > 1) {
    x = x.Reshape({-1, lengths[0], bins, 2})
            .MoveAxis(1, 2)
            .Reshape({-1, lengths[0], 2});
    x = Transformed(x, lengths[0], false)
            .Reshape({-1, bins, lengths[0], 2})
            .MoveAxis(2, 1);
  }
  return x.Reshape(Join({batch, {lengths[0], bins, 2}}));
}

template <int kPart>
Results ComplexPart(TflOperator& op) {
  const Term x = op.In(0);
  return x.Gather(op.Scalar(kPart), x.rank() - 1);
}

Results Magnitude(TflOperator& op) {
  return op.In(0).Reduce("ReduceL2", {-1}, false);
}

constexpr TflRule kSignalRules[] = {
    {"COMPLEX_ABS", Magnitude},
    {"IMAG", ComplexPart<1>},
    {"REAL", ComplexPart<0>},
    {"RFFT2D", RealFourierTransform},
};

}  // namespace

absl::Span<const TflRule> SignalRules() { return kSignalRules; }

}  // namespace namekeep::lowering
