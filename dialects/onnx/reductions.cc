// Reductions, losses and the other operators that work along axes.

#include <cstddef>
#include <cstdint>
#include <optional>

#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/indexing.h"

namespace namekeep::dialects {
namespace {

template <BinaryFold kFold = nullptr>
void Reduces(NodeFacts& op) {
  if (op.HasOperand(1) && op.Int("keepdims") != 0 &&
      (!op.HasRank(1) || !op.ShapeOf(1).Numbers().has_value())) {
    return Reduce(op, Sizes{Size()}, /*keeps_axes=*/true);
  }
  std::optional<Sizes> axes = op.List(1, "axes");
  if (!axes.has_value() || axes->empty()) {
    if (op.Flag("noop_with_empty_axes")) return SameShape(op);
    axes.reset();
  }
  Reduce(op, axes, op.Int("keepdims") != 0, kFold);
}

// Until opset 13 it worked on all axes from its own on.
void Normalizes(NodeFacts& op) {
  constexpr int64_t kFirstOpsetWithOneAxis = 13;
  AlongAxis(op);
  if (op.opset() >= kFirstOpsetWithOneAxis) return;
  op.Mixes(op.ShapeOf(0).Part(op.Axis(op.Int("axis"), op.RankOf(0))));
}

void NormalizesAlongAxes(NodeFacts& op) {
  SameShape(op);
  for (const int64_t axis : op.Ints("axes")) {
    op.Mixes(op.ShapeOf(0)[static_cast<size_t>(
        axis < 0 ? axis % (kMaxSize + 1) + static_cast<int64_t>(op.RankOf(0))
                 : axis)]);
  }
}

void IsLoss(NodeFacts& op) {
  const Sizes scores = op.HasRank(0) ? op.ShapeOf(0) : Sizes();
  if (op.HasRank(0)) op.Give(scores, 1);
  const bool is_total = op.Text("reduction") != "none";
  op.Mixes(is_total ? scores : scores.Part(1, 1));
  op.Give(is_total ? Sizes() : op.ShapeOf(0).Spliced(1, 1, {}));
}

}  // namespace

void AddOnnxReductions(Table& table) {
  table.Add("Hardmax", Normalizes).Default("axis", 1).Default("axis", -1, 13);
  table.Add("LogSoftmax", Normalizes)
      .Is(kWorksAlongAxes)
      .Default("axis", 1)
      .Default("axis", -1, 13);
  table.Add("Softmax", Normalizes)
      .Is(kWorksAlongAxes)
      .Default("axis", 1)
      .Default("axis", -1, 13);
  table.Add("LogCumSumExp", AlongAxis).Default("axis", 0);
  table.Add("LpNormalization", AlongAxis)
      .Is(kWorksAlongAxes)
      .Default("axis", -1)
      .Default("p", 2);
  table.Add("CumProd", AlongGivenAxis)
      .Default("exclusive", 0)
      .Default("reverse", 0);
  table.Add("CumSum", AlongGivenAxis)
      .Default("exclusive", 0)
      .Default("reverse", 0);
  table.Add("MeanVarianceNormalization", NormalizesAlongAxes)
      .DefaultList("axes", Integers{0, 2, 3})
      .Default("epsilon", 1e-09F);
  table.Add("ArgMax", FindsExtreme)
      .Is(kWorksAlongAxes)
      .Gives(kIndices)
      .Default("axis", 0)
      .Default("keepdims", 1)
      .Default("select_last_index", 0);
  table.Add("ArgMin", FindsExtreme)
      .Is(kWorksAlongAxes)
      .Gives(kIndices)
      .Default("axis", 0)
      .Default("keepdims", 1)
      .Default("select_last_index", 0);
  table.Add("ReduceL1", Reduces)
      .Is(kWorksAlongAxes)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceL2", Reduces)
      .Is(kWorksAlongAxes)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceMean", Reduces)
      .Is(kWorksAlongAxes)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceLogSum", Reduces)
      .Is(kWorksAlongAxes)
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceLogSumExp", Reduces)
      .Is(kWorksAlongAxes)
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceSumSquare", Reduces)
      .Is(kWorksAlongAxes)
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceMax", Reduces<fold::Greatest>)
      .Is(kWorksAlongAxes)
      .Is(kMoves)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceMin", Reduces<fold::Least>)
      .Is(kWorksAlongAxes)
      .Is(kMoves)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceProd", Reduces<fold::Product>)
      .Is(kWorksAlongAxes)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceSum", Reduces<fold::Sum>)
      .Is(kWorksAlongAxes)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("NegativeLogLikelihoodLoss", IsLoss).Default("reduction", "mean");
  table.Add("SoftmaxCrossEntropyLoss", IsLoss).Default("reduction", "mean");
}

}  // namespace namekeep::dialects
