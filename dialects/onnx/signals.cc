// Fourier transforms, windows and decoders.

#include <cstddef>
#include <cstdint>
#include <optional>

#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/layers.h"

namespace namekeep::dialects {
namespace {

ElementType OfWindow(NodeFacts& op, size_t /*result*/) {
  return ElementIn(op, "output_datatype");
}

Size Bins(Size length) { return FloorDiv(length, 2) + 1; }

void MakesWindow(NodeFacts& op) { op.Give({op.Scalar(0)}); }

void MakesFilters(NodeFacts& op) {
  op.Give({Bins(op.Scalar(1)), op.Scalar(0)});
}

void Transforms(NodeFacts& op) {
  constexpr int64_t kFirstOpsetWithAxisOperand = 20;
  const Sizes& from = op.ShapeOf(0);
  const bool is_to_reals = op.Flag("onesided") && op.Flag("inverse");
  const Size parts = is_to_reals ? 1 : 2;
  const Size given = op.HasOperand(2) ? op.Scalar(2)
                     : op.opset() >= kFirstOpsetWithAxisOperand
                         ? -2
                         : op.Int("axis");
  if (!given.is_number()) {
    op.Mixes(from);
    const bool keeps_sizes = !op.HasOperand(1) && !op.Flag("onesided");
    return op.Give((keeps_sizes ? from : Sizes::Repeated(from.size()))
                       .With(from.size() - 1, parts));
  }
  const size_t axis = op.Axis(*given.number(), from.size());
  Size length = is_to_reals ? (from[axis] - 1) * 2 : from[axis];
  if (op.HasOperand(1)) length = op.Scalar(1);
  op.Mixes(from[axis]);
  op.Note({AxisUse::kResizes, from[axis], length});
  if (op.Flag("onesided") && !is_to_reals) length = Bins(length);
  op.Give(from.With(axis, length).With(from.size() - 1, parts));
}

void TransformsFrames(NodeFacts& op) {
  const Sizes& from = op.ShapeOf(0);
  const Size length = op.HasOperand(3)   ? op.Scalar(3)
                      : op.HasOperand(2) ? op.ShapeOf(2, 1)[0]
                                         : from[1];
  const std::optional<int64_t> step = op.Scalar(1).number();
  op.Mixes(from.Part(1));
  op.Give({from[0],
           step.has_value() ? Slide(op, from[1], {length, *step}) : Size(),
           op.Flag("onesided") ? Bins(length) : length, 2});
}

void DecodesImage(NodeFacts& op) {
  op.Give({Size(), Size(), op.Text("pixel_format") == "Grayscale" ? 1 : 3});
}

}  // namespace

void AddOnnxSignals(Table& table) {
  table.Add("BlackmanWindow", MakesWindow)
      .Gives(OfWindow)
      .Default("output_datatype", 1)
      .Default("periodic", 1);
  table.Add("HammingWindow", MakesWindow)
      .Gives(OfWindow)
      .Default("alpha", 0.54F)
      .Default("beta", 0.46F)
      .Default("output_datatype", 1)
      .Default("periodic", 1);
  table.Add("HannWindow", MakesWindow)
      .Gives(OfWindow)
      .Default("output_datatype", 1)
      .Default("periodic", 1);
  table.Add("MelWeightMatrix", MakesFilters)
      .Gives(OfWindow)
      .Default("output_datatype", 1);
  table.Add("DFT", Transforms)
      .Default("axis", 1)
      .Default("inverse", 0)
      .Default("onesided", 0);
  table.Add("STFT", TransformsFrames).Default("onesided", 1);
  table.Add("ImageDecoder", DecodesImage).Default("pixel_format", "RGB");
}

}  // namespace namekeep::dialects
