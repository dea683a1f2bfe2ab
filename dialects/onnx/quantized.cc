// Operators that make or read integers which stand for reals.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/numeric/bits.h"
#include "absl/strings/strip.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/indexing.h"
#include "namekeep/dialects/rules/layers.h"
#include "namekeep/dialects/rules/moves.h"

namespace namekeep::dialects {
namespace {

ValueId OperandAt(const NodeReader& op, size_t index) {
  return op.HasOperand(index) ? op.module().operands(op.node())[index]
                              : ValueId();
}

ValueId ResultAt(const Module& module, NodeId node, size_t index) {
  return node.valid() && index < module.results(node).size()
             ? module.results(node)[index]
             : ValueId();
}

// Its scale and zero point are the next two operands.
Scaling ScaledOperand(const NodeReader& op, size_t index, int64_t axis = -1) {
  return {OperandAt(op, index), OperandAt(op, index + 1),
          OperandAt(op, index + 2), axis};
}

// They are the operands from `scale` on.
Scaling ScaledResult(const NodeReader& op, size_t scale) {
  return {ResultAt(op.module(), op.node(), 0), OperandAt(op, scale),
          OperandAt(op, scale + 1)};
}

// Of a layer whose input and weights are the operands 0 and 3.
Scaling ScaledBias(const NodeReader& op, size_t index) {
  return {OperandAt(op, index), OperandAt(op, 4), ValueId(), 0, 0,
          Scaling::kBias,       OperandAt(op, 1)};
}

Scaling InBlocks(NodeReader& op, Scaling scaling) {
  scaling.axis = op.Int("axis", 1);
  scaling.block_size = op.Int("block_size", 0);
  return scaling;
}

Scalings OfQuantize(NodeReader& op) {
  return {InBlocks(op, ScaledResult(op, 1))};
}

Scalings OfDequantize(NodeReader& op) {
  return {InBlocks(op, ScaledOperand(op, 0))};
}

Scalings OfDynamicQuantize(NodeReader& op) {
  return {{ResultAt(op.module(), op.node(), 0),
           ResultAt(op.module(), op.node(), 1),
           ResultAt(op.module(), op.node(), 2)}};
}

// `kCount` scaled operands from `kFirst` on, and then the result's scale.
template <size_t kCount, size_t kFirst = 0>
Scalings OfOperands(NodeReader& op) {
  Scalings all;
  for (size_t i = 0; i < kCount; ++i) {
    all.push_back(ScaledOperand(op, kFirst + 3 * i));
  }
  all.push_back(ScaledResult(op, kFirst + 3 * kCount));
  return all;
}

Scalings OfLinearMatMul(NodeReader& op) {
  return {ScaledOperand(op, 0, -2), ScaledOperand(op, 3), ScaledResult(op, 6)};
}

Scalings OfLinearConv(NodeReader& op) {
  return {ScaledOperand(op, 0), ScaledOperand(op, 3, 0), ScaledBias(op, 8),
          ScaledResult(op, 6)};
}

Scalings OfLinearGemm(NodeReader& op) {
  Scalings all = {ScaledOperand(op, 0),
                  ScaledOperand(op, 3, op.Flag("transB") ? 0 : -1),
                  ScaledBias(op, 6)};
  if (op.HasOperand(7)) all.push_back(ScaledResult(op, 7));
  return all;
}

Scalings OfLinearConcat(NodeReader& op) {
  Scalings all;
  for (size_t i = 2; i < op.operand_count(); i += 3) {
    all.push_back(ScaledOperand(op, i));
  }
  all.push_back(ScaledResult(op, 0));
  return all;
}

// After a cast, the sums are multiplied by the product of both scales.
std::pair<ValueId, ValueId> ScalesOfFactors(const NodeReader& op) {
  const Module& module = op.module();
  const auto reader_of = [&](NodeId writer) {
    if (const ValueId value = ResultAt(module, writer, 0); value.valid()) {
      for (const UseId use : module.uses(value)) {
        if (module.kind(use) == UseKind::kOperand) return module.user(use);
      }
    }
    return NodeId();
  };
  const auto factors = [&](NodeId product) {
    return product.valid() && module.kind(product) == "onnx::Mul" &&
                   module.operands(product).size() == 2
               ? std::pair(module.operands(product)[0],
                           module.operands(product)[1])
               : std::pair<ValueId, ValueId>();
  };
  const ValueId both = factors(reader_of(reader_of(op.node()))).second;
  const auto [first, second] =
      factors(both.valid() ? module.producer(both) : NodeId());
  const bool is_swapped = ConstantData(module, first).valid() &&
                          !ConstantData(module, second).valid();
  return is_swapped ? std::pair(second, first) : std::pair(first, second);
}

template <int64_t kAxis>
Scalings OfFactors(NodeReader& op) {
  const auto [of_input, of_weights] = ScalesOfFactors(op);
  return {
      {OperandAt(op, 0), of_input, OperandAt(op, 2), 0, 0, Scaling::kFactor},
      {OperandAt(op, 1), of_weights, OperandAt(op, 3), kAxis, 0,
       Scaling::kFactor},
      {ResultAt(op.module(), op.node(), 0), of_weights, ValueId(),
       kAxis == 0 ? 1 : kAxis, 0, Scaling::kSums, of_input}};
}

// Two operands, whose scales and zero points come later in pairs.
template <size_t kScales, size_t kZeroPoints>
Scalings OfPair(NodeReader& op) {
  return {
      {OperandAt(op, 0), OperandAt(op, kScales), OperandAt(op, kZeroPoints)},
      {OperandAt(op, 1), OperandAt(op, kScales + 1),
       OperandAt(op, kZeroPoints + 1), -1}};
}

Scalings OfWeights(NodeReader& op) { return {ScaledOperand(op, 1)}; }

Scalings OfPackedWeights(NodeReader& op) {
  Scaling scaling = ScaledOperand(op, 1, 0);
  scaling.form = Scaling::kPacked;
  scaling.block_size = op.Int("block_size", 0);
  scaling.bits = op.Int("bits");
  // Its rows are then in another order than its blocks.
  if (op.HasOperand(4)) scaling.scale = ValueId();
  return {scaling};
}

Scalings OfPackedTable(NodeReader& op) {
  return {{OperandAt(op, 0), OperandAt(op, 2), OperandAt(op, 3),
           op.Int("quantize_axis"), op.Int("block_size"), Scaling::kPackedRows,
           ValueId(), op.Int("bits")}};
}

// With a scale for each direction, or for each direction and column.
Scalings OfRecurrentWeights(NodeReader& op) {
  Scalings all = {{OperandAt(op, 1), OperandAt(op, 8), OperandAt(op, 9)},
                  {OperandAt(op, 2), OperandAt(op, 10), OperandAt(op, 11)}};
  for (Scaling& each : all) {
    const TensorId scales = ConstantData(op.module(), each.scale);
    if (Numbers(op.module(), scales).shape().size() < 2) continue;
    each.axis = 1;
    each.block_size = kMaxSize;
  }
  return all;
}

Scalings OfEmbeddings(NodeReader& op) {
  Scalings all;
  for (size_t table = 2; table <= 6; ++table) {
    all.push_back({OperandAt(op, table), OperandAt(op, table + 6),
                   OperandAt(op, table + 11)});
  }
  return all;
}

// The plain operator with the same attributes, on those operands.
Formula Plainly(NodeReader& op, std::string_view plain,
                const std::vector<Formula>& operands) {
  if (op.Flag("channels_last")) return {};
  return ApplyWithAttributes(plain, operands);
}

// A QLinear operator is the one that the rest of its name gives.
template <size_t... kOperands>
Formula Unprefixed(NodeReader& op) {
  return Plainly(op, absl::StripPrefix(op.module().op(op.node()), "QLinear"),
                 {In(kOperands)...});
}

Formula IntegerConv(NodeReader& op) {
  return Plainly(op, "Conv", {In(0), In(1)});
}

Formula IntegerMatMul(NodeReader& /*op*/) {
  return Apply("MatMul", {In(0), In(1)});
}

template <size_t kBias>
Formula MatMulWithBias(NodeReader& op) {
  return Apply("Add", {IntegerMatMul(op), In(kBias)});
}

Formula LinearGemm(NodeReader& op) {
  // Its factor goes for the bias too.
  if (op.HasOperand(6) && op.Real("alpha", 1) != 1) return {};
  return Plainly(op, "Gemm", {In(0), In(3), In(6)});
}

Formula LinearConcat(NodeReader& op) {
  std::vector<Formula> parts;
  for (size_t i = 2; i < op.operand_count(); i += 3) parts.push_back(In(i));
  return Plainly(op, "Concat", parts);
}

ElementType QuantizedAs(NodeFacts& op, size_t /*result*/) {
  return op.HasOperand(2) ? op.In(2).element
                          : ElementIn(op, "output_dtype", ElementType::kUint8);
}

ElementType DequantizedAs(NodeFacts& op, size_t /*result*/) {
  return ElementIn(op, "output_dtype", op.In(1).element);
}

ElementType DynamicallyAs(NodeFacts& /*op*/, size_t result) {
  return result == 1 ? ElementType::kFloat32 : ElementType::kUint8;
}

ElementType OfQuantizedGemm(NodeFacts& op, size_t /*result*/) {
  return op.HasOperand(8) ? op.In(8).element : ElementType::kFloat32;
}

ElementType PackedAs(NodeFacts& op, size_t /*result*/) {
  return ElementIn(op, "output_type");
}

ElementType OfQuantizedEmbedding(NodeFacts& /*op*/, size_t result) {
  return result == 1 ? ElementType::kInt32 : ElementType::kFloat32;
}

void Rescales(NodeFacts& op) {
  SameShape(op);
  if (!op.HasRank(1) || op.RankOf(1) != 1 || op.Flag("block_size") ||
      op.ShapeOf(1)[0].number().value_or(1) == 1) {
    return;
  }
  op.Same(op.ShapeOf(0)[op.Axis(op.Int("axis", 1), op.RankOf(0))],
          op.ShapeOf(1)[0], 1, "number of scales");
}

void FindsScale(NodeFacts& op) {
  op.Out(0).shape = op.In(0).shape;
  op.Give({}, 1);
  op.Give({}, 2);
}

template <size_t kWeights>
void ConvolvesWith(NodeFacts& op) {
  Convolve(op, kWeights);
}

void MultipliesQuantized(NodeFacts& op) { MultiplyGenerally(op, 3, 6); }

void MultipliesPacked(NodeFacts& op) {
  const Sizes weights = {op.Int("K"), op.Int("N")};
  op.Give(MatrixProduct(
      op, op.ShapeOf(0),
      op.Int("transB", 1) != 0 ? weights : WithLastTwoSwapped(weights), 1));
}

template <size_t... kOthers>
void BroadcastsWith(NodeFacts& op) {
  Sizes shape = op.ShapeOf(0);
  for (const size_t other : {kOthers...}) {
    shape = op.Broadcast(shape, op.ShapeOf(other), other);
  }
  op.Give(std::move(shape));
}

void ConcatenatesScaled(NodeFacts& op) {
  Concatenate(op, op.Int("axis"), 2, 3);
}

void SoftensFromAxis(NodeFacts& op) {
  SameShape(op);
  op.Mixes(op.ShapeOf(0).Part(op.Axis(op.Int("axis"), op.RankOf(0))));
}

void AttendsQuantized(NodeFacts& op) { AttendsWithWeights(op, 8); }

void GathersPacked(NodeFacts& op) {
  Gather(op, 0, 1, op.Int("gather_axis"));
  const Sizes shape = op.Out(0).shape.value_or(Sizes());
  ForgetShape(op.Out(0));
  if (op.In(0).element == ElementType::kUnknown) op.GiveUp();
  const Size in_each =
      op.In(0).element == ElementType::kUint8 ? FloorDiv(8, op.Int("bits")) : 1;
  op.Give(shape.With(shape.size() - 1, shape.FromEnd(1) * in_each));
}

void HasStatedShape(NodeFacts& op) { op.Give(Sizes(op.Ints("shape"))); }

void Packs(NodeFacts& op) {
  AlongAxis(op);
  const Sizes& from = op.ShapeOf(0);
  const size_t axis = op.Axis(op.Int("axis"), from.size());
  Size bits = from[axis] * op.Int("bits", 0);
  if (!op.Has("bits")) {
    const int64_t group = op.Int("group_size");
    Size codes = 1;
    for (int64_t i = 0; i < std::min<int64_t>(group, kMaxRank); ++i) {
      codes = codes * op.Int("radix");
    }
    const auto largest = static_cast<uint64_t>(op.Number(codes - 1));
    bits = CeilDiv(from[axis], group) * absl::bit_width(largest);
  }
  op.Give(from.With(axis, CeilDiv(bits, ElementBits(op.Out(0).element))));
}

void Unpacks(NodeFacts& op) {
  AlongAxis(op);
  op.Give(
      op.ShapeOf(0).With(op.Axis(op.Int("axis"), op.RankOf(0)), op.Scalar(1)));
}

constexpr ElementRule kSums = Always<ElementType::kInt32>;

}  // namespace

void AddOnnxQuantization(Table& table) {
  table.Add("QuantizeLinear", Rescales)
      .Gives(QuantizedAs)
      .Is(kQuantizes)
      .Reads({"", "scale", "zero_point"})
      .Scales(OfQuantize)
      .Default("axis", 1)
      .Default("block_size", 0)
      .Default("output_dtype", 0)
      .Default("precision", 0)
      .Default("saturate", 1);
  table.Add("DequantizeLinear", Rescales)
      .Gives(DequantizedAs)
      .Is(kDequantizes)
      .Reads({"", "scale", "zero_point"})
      .Scales(OfDequantize)
      .Default("axis", 1)
      .Default("block_size", 0)
      .Default("output_dtype", 0);
  table.Add("DynamicQuantizeLinear", FindsScale)
      .Gives(DynamicallyAs)
      .Is(kQuantizes | kFindsOwnScale)
      .Reads({"", "scale", "zero_point"})
      .Scales(OfDynamicQuantize);
  table.Add("ConvInteger", ConvolvesWith<1>)
      .Gives(kSums)
      .Scales(OfFactors<0>)
      .Means(IntegerConv)
      .Default("auto_pad", "NOTSET")
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("MatMulInteger", Multiplies<1>)
      .Gives(kSums)
      .Scales(OfFactors<-1>)
      .Means(IntegerMatMul);
  table.Add("QLinearConv", ConvolvesWith<3>)
      .Gives(Like<7>)
      .Scales(OfLinearConv)
      .Means(Unprefixed<0, 3, 8>)
      .Default("auto_pad", "NOTSET")
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("QLinearMatMul", Multiplies<3>)
      .Gives(Like<7>)
      .Scales(OfLinearMatMul)
      .Means(Unprefixed<0, 3>);
  table.Add("DequantizePacked", HasStatedShape)
      .Gives(DequantizedAs)
      .Default("output_dtype", 1);
  table.Add("Pack", Packs)
      .Gives(PackedAs)
      .Default("axis", -1)
      .Default("output_type", 2);
  table.Add("Unpack", Unpacks)
      .Gives(Always<ElementType::kUint8>)
      .Default("axis", -1);
}

void AddMicrosoftQuantization(Table& table) {
  table.Add("QuantizeLinear", Rescales)
      .Gives(QuantizedAs)
      .Is(kQuantizes)
      .Reads({"", "scale", "zero_point"})
      .Scales(OfQuantize);
  table.Add("DequantizeLinear", Rescales)
      .Gives(DequantizedAs)
      .Is(kDequantizes)
      .Reads({"", "scale", "zero_point"})
      .Scales(OfDequantize);
  table.Add("QLinearAdd", BroadcastsWith<3>)
      .Scales(OfOperands<2>)
      .Means(Unprefixed<0, 3>);
  table.Add("QLinearMul", BroadcastsWith<3>)
      .Scales(OfOperands<2>)
      .Means(Unprefixed<0, 3>);
  table.Add("QLinearLeakyRelu", SameShape)
      .Scales(OfOperands<1>)
      .Means(Unprefixed<0>)
      .Default("alpha", 0.01F);
  table.Add("QLinearSigmoid", SameShape)
      .Scales(OfOperands<1>)
      .Means(Unprefixed<0>);
  table.Add("QLinearSoftmax", SoftensFromAxis)
      .Scales(OfOperands<1>)
      .Means(Unprefixed<0>)
      .Default("axis", -1);
  table.Add("QLinearAveragePool", Pools)
      .Scales(OfOperands<1>)
      .Means(Unprefixed<0>)
      .Default("auto_pad", "NOTSET")
      .Default("ceil_mode", 0)
      .Default("channels_last", 0)
      .Default("count_include_pad", 0)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("QLinearGlobalAveragePool", PoolsGlobally)
      .Scales(OfOperands<1>)
      .Means(Unprefixed<0>)
      .Default("channels_last", 0);
  table.Add("QLinearReduceMean").Gives(LikeFirst).Scales(OfOperands<1>);
  table.Add("QLinearWhere", BroadcastsWith<1, 4>)
      .Gives(Like<1>)
      .Scales(OfOperands<2, 1>)
      .Means(Unprefixed<0, 1, 4>);
  table.Add("QLinearConcat", ConcatenatesScaled)
      .Gives(Like<1>)
      .Scales(OfLinearConcat)
      .Means(LinearConcat);
  table.Add("QLinearConv", ConvolvesWith<3>)
      .Gives(Like<7>)
      .Scales(OfLinearConv)
      .Means(Unprefixed<0, 3, 8>)
      .Default("auto_pad", "NOTSET")
      .Default("channels_last", 0)
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("QGemm", MultipliesQuantized)
      .Gives(OfQuantizedGemm)
      .Scales(OfLinearGemm)
      .Means(LinearGemm)
      .Default("alpha", 1.0F)
      .Default("transA", 0)
      .Default("transB", 0);
  table.Add("DynamicQuantizeMatMul", Multiplies<1>)
      .Is(kFindsOwnScale)
      .Scales(OfWeights)
      .Means(MatMulWithBias<4>);
  table.Add("MatMulIntegerToFloat", Multiplies<1>)
      .Gives(Like<2>)
      .Scales(OfPair<2, 4>)
      .Means(MatMulWithBias<6>);
  table.Add("MatMulInteger16", Multiplies<1>).Gives(nullptr);
  table.Add("MatMulNBits", MultipliesPacked)
      .Is(Role::kMatrix)
      .Is(kMultipliesPacked)
      .Scales(OfPackedWeights)
      .Means(MatMulWithBias<5>)
      .Default("accuracy_level", 0)
      .Default("bits", 4)
      .Default("weight_prepacked", 0);
  table.Add("MatMulBnb4", MultipliesPacked)
      .Default("training_mode", 0)
      .Default("transB", 1);
  table.Add("GatherBlockQuantized", GathersPacked)
      .Gives(Like<2>)
      .Scales(OfPackedTable)
      .Default("bits", 4)
      .Default("block_size", 128)
      .Default("gather_axis", 0)
      .Default("quantize_axis", 1);
  table.Add("DynamicQuantizeLSTM", Recurs)
      .Is(kFindsOwnScale)
      .Scales(OfRecurrentWeights)
      .Default("direction", "forward")
      .Default("input_forget", 0);
  table.Add("QAttention", AttendsQuantized)
      .Gives(Like<3>)
      .Scales(OfPair<3, 6>)
      .Default("unidirectional", 0);
  table.Add("QEmbedLayerNormalization", EmbedsTokens)
      .Gives(OfQuantizedEmbedding)
      .Scales(OfEmbeddings)
      .Default("epsilon", 1e-12F);
}

}  // namespace namekeep::dialects
