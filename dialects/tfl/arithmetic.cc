// Operators on single elements, reductions, and those that make tensors.

#include <cstdint>

#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/indexing.h"
#include "namekeep/dialects/rules/moves.h"
#include "namekeep/dialects/tfl/rows.h"

namespace namekeep::dialects {
namespace {

// The activation would change the elements.
template <BinaryFold kFold>
void CombinesAndActivates(NodeFacts& op) {
  op.Flag("fused_activation_function") ? Broadcasts(op) : Combine(op, kFold);
}

// A vector of conditions may choose whole rows.
void SelectsRows(NodeFacts& op) {
  if (op.RankOf(0) != 1 || op.RankOf(1) < 2) return Selects(op);
  const Sizes shape = op.Broadcast(op.ShapeOf(1), op.ShapeOf(2), 2);
  op.Give(shape.With(0, op.Same(op.ShapeOf(0)[0], shape[0], 1, "rows")));
}

template <BinaryFold kFold = nullptr>
void ReducesListed(NodeFacts& op) {
  Reduce(op, op.List(1), op.Flag("keep_dims"), kFold);
}

void FindsExtremeAlongOperand(NodeFacts& op) {
  Reduce(op, Sizes{op.Scalar(1)}, /*keeps_axes=*/false);
}

void CountsAxes(NodeFacts& op) {
  op.Give({});
  const auto rank = static_cast<int64_t>(op.RankOf(0));
  op.Generate([&](const Index& /*index*/) { return Element{rank, {}}; });
}

void FillsWithOperand(NodeFacts& op) { Fill(op, op.At(1, {})); }
void FillsAtRandom(NodeFacts& op) { Fill(op, Element()); }

void FillsWithZeros(NodeFacts& op) {
  SameShape(op);
  op.Generate([](const Index& /*index*/) { return Element{0, {}}; });
}

void BroadcastsLists(NodeFacts& op) {
  GiveList(op, op.Broadcast(Lengths(op.List(0)), Lengths(op.List(1)), 1));
}

void DrawsSamples(NodeFacts& op) {
  op.Give({op.ShapeOf(0, 2)[0], op.Scalar(1)});
}

void Reinterprets(NodeFacts& op) {
  const int from = ElementBits(op.In(0).element);
  const int to = ElementBits(op.Out(0).element);
  if (from == 0 || to == 0) return op.GiveUp();
  const Sizes& shape = op.ShapeOf(0);
  op.Give(from > to ? shape.Then({from / to})
                    : shape.WithoutLast(from < to ? 1 : 0));
}

void TransformsLastTwo(NodeFacts& op) {
  const Sizes& from = op.ShapeOf(0);
  const Sizes lengths = op.List(1);
  op.Mixes({from.FromEnd(2), from.FromEnd(1)});
  op.Give(from.WithoutLast(2).Then({lengths[0], FloorDiv(lengths[1], 2) + 1}));
}

void SumsSegments(NodeFacts& op) {
  const Sizes& from = op.ShapeOf(0);
  op.Mixes(from.Part(0, op.RankOf(1)));
  op.Give(from.Spliced(0, op.RankOf(1),
                       {op.HasOperand(2) ? op.Scalar(2) : Size()}));
}

}  // namespace

void AddTflArithmetic(Table& table) {
  table.AddEach(
      {"BUCKETIZE",    "COMPLEX_ABS", "COS",      "DENSIFY",    "ELU",
       "EXP",          "FAKE_QUANT",  "GELU",     "HARD_SWISH", "IMAG",
       "LEAKY_RELU",   "LOG",         "LOGISTIC", "REAL",       "RELU_0_TO_1",
       "RELU_N1_TO_1", "ROUND",       "RSQRT",    "SIGN",       "SIN",
       "SQRT",         "SQUARE",      "TANH"},
      SameShape);
  table.AddEach({"RELU", "RELU6"}, SameShape, kClamps);
  table.Add("ABS", Maps<fold::Magnitude>);
  table.Add("CEIL", Maps<fold::Ceiling>);
  table.Add("FLOOR", Maps<fold::Floor>);
  table.Add("LOGICAL_NOT", Maps<fold::Opposite>);
  table.Add("NEG", Maps<fold::Negative>);
  table.Add("CAST", Converts).Is(Role::kMayVanish);
  table.Add("BITCAST", Reinterprets);
  table.Add("QUANTIZE", SameShape).Is(kQuantizes);
  table.Add("DEQUANTIZE", SameShape).Is(kDequantizes);

  table.Add("ADD", CombinesAndActivates<fold::Sum>).Is(Role::kAffine).Is(kAdds);
  table.Add("SUB", CombinesAndActivates<fold::Difference>).Is(Role::kAffine);
  table.Add("MUL", CombinesAndActivates<fold::Product>).Is(Role::kAffine);
  table.Add("DIV", CombinesAndActivates<fold::Quotient>).Is(Role::kAffine);
  table.Add("ADD_N", Combines<fold::Sum>);
  table.Add("FLOOR_DIV", Combines<fold::FlooredQuotient>);
  table.Add("FLOOR_MOD", Combines<fold::FlooredRemainder>);
  table.Add("POW", Combines<fold::Power>);
  table.AddEach({"LOGICAL_OR", "MAXIMUM"}, Combines<fold::Greatest>);
  table.AddEach({"LOGICAL_AND", "MINIMUM"}, Combines<fold::Least>);
  table.Add("EQUAL", Combines<fold::IsEqual>);
  table.Add("NOT_EQUAL", Combines<fold::IsUnequal>);
  table.Add("GREATER", Combines<fold::IsGreater>);
  table.Add("GREATER_EQUAL", Combines<fold::IsGreaterOrEqual>);
  table.Add("LESS", Combines<fold::IsLess>);
  table.Add("LESS_EQUAL", Combines<fold::IsLessOrEqual>);
  table.AddEach({"ATAN2", "BITWISE_XOR", "RIGHT_SHIFT", "SQUARED_DIFFERENCE"},
                Broadcasts);
  table.Add("PRELU", Broadcasts).Reads({"", "weight"});
  table.Add("SELECT", SelectsRows);
  table.Add("SELECT_V2", Selects);
  table.AddEach(
      {"STABLEHLO_ABS",         "STABLEHLO_ADD",        "STABLEHLO_AND",
       "STABLEHLO_CBRT",        "STABLEHLO_CLAMP",      "STABLEHLO_COMPARE",
       "STABLEHLO_CONVERT",     "STABLEHLO_COSINE",     "STABLEHLO_DIVIDE",
       "STABLEHLO_EXPONENTIAL", "STABLEHLO_FLOOR",      "STABLEHLO_LOG",
       "STABLEHLO_LOGISTIC",    "STABLEHLO_MAXIMUM",    "STABLEHLO_MINIMUM",
       "STABLEHLO_MULTIPLY",    "STABLEHLO_NEGATE",     "STABLEHLO_OR",
       "STABLEHLO_POWER",       "STABLEHLO_REMAINDER",  "STABLEHLO_RSQRT",
       "STABLEHLO_SELECT",      "STABLEHLO_SHIFT_LEFT", "STABLEHLO_SUBTRACT",
       "STABLEHLO_TANH"},
      Broadcasts);

  table.AddEach({"L2_NORMALIZATION", "LOCAL_RESPONSE_NORMALIZATION",
                 "LOG_SOFTMAX", "RMS_NORM", "SOFTMAX"},
                AlongLastAxis);
  table.Add("INSTANCE_NORM", WithinSamples);
  table.Add("CUMSUM", AlongGivenAxis);
  table.Add("MEAN", ReducesListed).Reads({"", "axes"});
  table.Add("SUM", ReducesListed<fold::Sum>).Reads({"", "axes"});
  table.Add("REDUCE_PROD", ReducesListed<fold::Product>);
  table.AddEach({"REDUCE_ANY", "REDUCE_MAX"}, ReducesListed<fold::Greatest>);
  table.AddEach({"REDUCE_ALL", "REDUCE_MIN"}, ReducesListed<fold::Least>);
  table.AddEach({"ARG_MAX", "ARG_MIN"}, FindsExtremeAlongOperand);
  table.AddEach({"SEGMENT_SUM", "UNSORTED_SEGMENT_MAX", "UNSORTED_SEGMENT_MIN",
                 "UNSORTED_SEGMENT_PROD", "UNSORTED_SEGMENT_SUM"},
                SumsSegments);
  table.Add("RFFT2D", TransformsLastTwo);

  table.Add("SHAPE", ListsSizes).Is(Role::kShapeQuery);
  table.Add("RANK", CountsAxes).Is(Role::kShapeQuery);
  table.Add("ZEROS_LIKE", FillsWithZeros).Is(Role::kShapeQuery);
  table.Add("BROADCAST_ARGS", BroadcastsLists);
  table.Add("RANGE", Counts);
  table.Add("FILL", FillsWithOperand);
  table.AddEach({"RANDOM_STANDARD_NORMAL", "RANDOM_UNIFORM"}, FillsAtRandom);
  table.Add("MULTINOMIAL", DrawsSamples);
}

}  // namespace namekeep::dialects
