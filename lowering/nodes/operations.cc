#include "namekeep/lowering/nodes/operations.h"

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "namekeep/lowering/nodes/rule_table.h"
#include "namekeep/lowering/nodes/shape_rules.h"

namespace namekeep::lowering {
namespace {

constexpr Elements kAny = Elements::kAny;
constexpr Elements kValues = Elements::kValues;
constexpr Elements kNumbers = Elements::kNumbers;
constexpr Elements kReals = Elements::kReals;

// clang-format off
constexpr Operation kOperations[] = {
    // Of each element.
    {{"Abs", "ABS"}, "T>T", kNumbers, SameShape},
    {{"Atan"}, "T>T", kReals, SameShape},
    {{"Cast"}, "T>A", kAny, SameShape},
    {{"Ceil", "CEIL"}, "T>T", kReals, SameShape},
    {{"Clamp"}, "T>T", kNumbers, ClampShape},
    {{"Cos", "COS"}, "T>T", kReals, SameShape},
    {{"Dequantize"}, "T>F", kAny, QuantizedShape},
    {{"Elu", "ELU"}, "T>T", kReals, SameShape},
    {{"Erf"}, "T>T", kReals, SameShape},
    {{"Exp", "EXP"}, "T>T", kReals, SameShape},
    {{"Floor", "FLOOR"}, "T>T", kReals, SameShape},
    {{"HardSwish", "HARD_SWISH"}, "T>T", kReals, SameShape},
    {{"Identity", "", "Forward"}, "T>T", kAny, SameShape},
    {{"LeakyRelu", "LEAKY_RELU", "LeakyReLU"}, "T>T", kReals, SameShape, "alpha"},
    {{"Log", "LOG"}, "T>T", kReals, SameShape},
    {{"Neg"}, "T>T", kNumbers, SameShape},
    {{"Not", "LOGICAL_NOT"}, "B>B", kAny, SameShape},
    {{"Quantize"}, "F>A", kAny, QuantizedShape},
    {{"Reciprocal"}, "T>T", kReals, SameShape},
    {{"Relu", "RELU", "ReLU"}, "T>T", kNumbers, SameShape},
    {{"Round", "ROUND"}, "T>T", kReals, SameShape},
    {{"Sigmoid", "LOGISTIC"}, "T>T", kReals, SameShape},
    {{"Sign", "SIGN"}, "T>T", kNumbers, SameShape},
    {{"Sin", "SIN"}, "T>T", kReals, SameShape},
    {{"Sqrt", "SQRT"}, "T>T", kReals, SameShape},
    {{"Tanh", "TANH"}, "T>T", kReals, SameShape},

    // Of several, which broadcast.
    {{"Add", "ADD", "EltwiseAdd"}, "TT>T", kNumbers, BroadcastShape},
    {{"And", "LOGICAL_AND"}, "BB>B", kAny, BroadcastShape},
    {{"BitwiseXor", "BITWISE_XOR"}, "TT>T", kNumbers, BroadcastShape, "", 18},
    {{"Div", "DIV", "EltwiseDiv"}, "TT>T", kNumbers, BroadcastShape},
    {{"Equal", "EQUAL"}, "TT>B", kValues, BroadcastShape},
    {{"Greater", "GREATER"}, "TT>B", kNumbers, BroadcastShape},
    {{"GreaterOrEqual", "GREATER_EQUAL"}, "TT>B", kNumbers, BroadcastShape},
    {{"Less", "LESS"}, "TT>B", kNumbers, BroadcastShape},
    {{"LessOrEqual", "LESS_EQUAL"}, "TT>B", kNumbers, BroadcastShape},
    {{"Max", "", "EltwiseMax"}, "TT>T", kNumbers, BroadcastShape},
    {{"Min"}, "TT>T", kNumbers, BroadcastShape},
    {{"Mod"}, "TT>T", kNumbers, BroadcastShape, "fmod"},
    {{"Mul", "MUL", "EltwiseMul"}, "TT>T", kNumbers, BroadcastShape},
    {{"Or", "LOGICAL_OR"}, "BB>B", kAny, BroadcastShape},
    {{"PRelu", "PRELU", "EltwisePReLU"}, "TT>T", kReals, BroadcastShape},
    {{"Pow", "POW"}, "TT>T", kNumbers, BroadcastShape},
    {{"Sub", "SUB", "EltwiseSub"}, "TT>T", kNumbers, BroadcastShape},
    {{"Where"}, "BTT>T", kValues, BroadcastShape},

    // Layers.
    {{"AveragePool2D", "", "AvgPool2D", "AveragePool"}, "T>T", kReals, PoolShape},
    {{"Conv2D"}, "TTt>T", kReals, ConvShape},
    {{"ConvND", "", "", "Conv"}, "TTt>T", kReals, SameRank, "strides dilations"},
    {{"DepthwiseConv2D"}, "TT>T", kReals, DepthwiseConvShape},
    {{"DFT"}, "T>T", kReals, SameRank, "onesided", 17},
    {{"FullyConnected", "", "MatMul"}, "TTt>T", kReals, FullyConnectedShape},
    {{"LRN"}, "T>T", kReals, SameShape, "size alpha beta bias"},
    {{"MatMul"}, "TT>T", kReals, MatMulShape},
    {{"MaxPool2D", "", "", "MaxPool"}, "T>T", kReals, PoolShape},
    {{"NonMaxSuppression"}, "FFIFF>I", kAny, OpenShape<2>},
    {{"ResizeBilinear"}, "Ti>T", kReals, ResizeShape},
    {{"ResizeNearest"}, "T>T", kValues, ResizeNearestShape},
    {{"TransposedConv2D"}, "TT>T", kReals, TransposedConvShape},

    // Along axes.
    {{"ArgMax"}, "T>I", kValues, ArgumentShape, "axis keepdims"},
    {{"ArgMin"}, "T>I", kValues, ArgumentShape, "axis keepdims"},
    {{"CumSum"}, "TI>T", kNumbers, SameShape, "exclusive reverse"},
    {{"LogSoftmax"}, "T>T", kReals, SameShape, "axis"},
    {{"Mean", "", "TensorReduce"}, "T>T", kNumbers, ReducedShape},
    {{"ReduceL2", "", "TensorReduce"}, "T>T", kReals, ReducedShape},
    {{"ReduceMax", "", "TensorReduce"}, "T>T", kValues, ReducedShape},
    {{"ReduceMin", "", "TensorReduce"}, "T>T", kValues, ReducedShape},
    {{"ReduceProd", "", "TensorReduce"}, "T>T", kNumbers, ReducedShape},
    {{"ReduceSum", "", "TensorReduce"}, "T>T", kNumbers, ReducedShape},
    {{"Softmax", "", "TensorSoftmax"}, "T>T", kReals, SameShape, "axis"},
    {{"TopK"}, "TI>TI", kNumbers, OpenAlongAxis, "axis"},
    {{"Unique"}, "T>TII", kNumbers, OpenShape<1>, "sorted"},

    // Moves by attributes.
    {{"Concat", "", "TensorConcat"}, "T*>T", kAny, ConcatShape, "axis"},
    {{"Pad", "", "TensorConstantPad"}, "T>T", kValues, PadShape},
    {{"Reshape", "", "FixedReshape"}, "T>T", kAny, ReshapeShape},
    {{"Slice", "", "TensorSlice"}, "T>T", kAny, SliceShape},
    {{"Squeeze"}, "T>T", kAny, SqueezeShape, "axes"},
    {{"Transpose", "", "TensorTranspose"}, "T>T", kAny, TransposeShape},
    {{"Unsqueeze"}, "T>T", kAny, UnsqueezeShape, "axes"},

    // Moves by operands.
    {{"Expand"}, "TI>T", kAny, RankOfSizes},
    {{"Gather"}, "TI>T", kAny, GatherShape, "axis"},
    {{"GatherND"}, "TI>T", kAny, GatherNdShape, "batch_dims"},
    {{"PadBy", "", "", "Pad"}, "TIt>T", kValues, SameRank, "mode"},
    {{"ReshapeTo", "", "", "Reshape"}, "TI>T", kAny, RankOfSizes, "allowzero"},
    {{"ReverseSequence"}, "TI>T", kAny, SameShape, "batch_axis time_axis"},
    {{"ScatterND"}, "TIT>T", kValues, SameShape, "reduction", 16},
    {{"SliceBy", "", "", "Slice"}, "TIIII>T", kAny, SameRank},
    {{"Split"}, "TI>T*", kAny, OpenAlongAxis, "axis"},
    {{"Tile"}, "TI>T", kAny, SameRank},

    // Sources.
    {{"Constant", "", "ConstGen"}, ">A", kAny, ConstantShape},
    {{"NonZero"}, "T>I", kValues, OpenShape<2>},
    {{"Range"}, "TTT>T", kNumbers, OpenShape<1>},
    {{"Shape", "", "TensorShape"}, "T>I", kAny, SizesShape},

    // Their regions give their types.
    {{"If"}, "", kAny, nullptr},
    {{"Loop"}, "", kAny, nullptr},
};
// clang-format on

char SortAt(std::string_view letters, size_t index) {
  if (absl::EndsWith(letters, "*")) index = std::min(index, letters.size() - 2);
  return index < letters.size() ? absl::ascii_toupper(letters[index]) : '\0';
}

using OperationTable = RuleTable<Operation>;

}  // namespace

char Operation::OperandSort(size_t index) const {
  return SortAt(signature.substr(0, signature.find('>')), index);
}

char Operation::ResultSort(size_t index) const {
  return SortAt(signature.substr(signature.find('>') + 1), index);
}

const Operation* FindNnOperation(std::string_view op) {
  static const auto* const kTable = new OperationTable(
      {kOperations}, [](const Operation& row) { return row.names.nn; });
  return kTable->Find(op);
}

const Operation* FindCanonOperation(std::string_view op) {
  static const auto* const kTable = new OperationTable(
      {kOperations}, [](const Operation& row) { return row.canon(); });
  return kTable->Find(op);
}

const Operation* FindOperationOfTfl(std::string_view op) {
  static const auto* const kTable = new OperationTable(
      {kOperations}, [](const Operation& row) { return row.names.tfl; });
  return kTable->Find(op);
}

}  // namespace namekeep::lowering
