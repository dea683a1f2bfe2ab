#include "namekeep/lowering/from_tflite/tfl_operators.h"

#include <cstdint>
#include <vector>

#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/from_tflite/tfl_layers.h"
#include "namekeep/lowering/from_tflite/tfl_movements.h"
#include "namekeep/lowering/nn_builder.h"
#include "namekeep/lowering/nodes/node_maker.h"
#include "namekeep/lowering/nodes/rule_table.h"

namespace namekeep::lowering {
namespace {

using Op = const TflOperator&;

constexpr int64_t kInt32Code = 2;
constexpr int64_t kInt64Code = 4;

template <ValueId (NnBuilder::*Build)(ValueId)>
ValueId Unary(Op op) {
  return (op.nn.*Build)(op.In(0));
}

template <ValueId (NnBuilder::*Build)(ValueId, ValueId)>
ValueId Binary(Op op) {
  return Activated(op, (op.nn.*Build)(op.In(0), op.In(1)));
}

ValueId Relu6(Op op) { return op.nn.Clamp(op.In(0), 0, 6); }

ValueId LeakyRelu(Op op) {
  return op.nn.LeakyRelu(op.In(0), op.view.Real("alpha", 0));
}

ValueId Rsqrt(Op op) { return op.nn.Reciprocal(op.nn.Sqrt(op.In(0))); }

ValueId SquaredDifference(Op op) {
  const ValueId difference = op.nn.Sub(op.In(0), op.In(1));
  return op.nn.Mul(difference, difference);
}

ValueId Softmax(Op op) {
  ValueId x = op.In(0);
  if (const double beta = op.view.Real("beta", 0); beta != 1) {
    x = op.nn.Mul(
        x, op.nn.Constant(AddScalar(op.module, op.view.ElementOf(x), beta)));
  }
  return op.nn.Softmax(x, -1);
}

ValueId Dequantize(Op op) {
  if (op.view.ElementOf(op.In(0)) != ElementType::kFloat16) {
    op.view.Fail(op.view.Describe(op.In(0)), " must be float16");
  }
  return op.nn.Cast(op.In(0), ElementType::kFloat32);
}

ValueId Concatenation(Op op) {
  const absl::Span<const ValueId> operands = op.module.operands(op.view.node());
  const std::vector<ValueId> parts(operands.begin(), operands.end());
  return Activated(op, parts.size() == 1
                           ? op.nn.Identity(parts[0])
                           : op.nn.Concat(parts, op.Option("axis")));
}

ValueId Mean(Op op) {
  return op.nn.Mean(op.In(0), op.Constants(1), op.Option("keep_dims") != 0);
}

ValueId SizesOfInput(Op op) {
  const int64_t code = op.Option("out_type");
  if (code != kInt32Code && code != kInt64Code) {
    op.view.Fail("its out_type must be INT32 or INT64");
  }
  const ValueId sizes = op.nn.Shape(op.In(0));
  return code == kInt64Code ? sizes : op.nn.Cast(sizes, ElementType::kInt32);
}

struct Rule {
  std::string_view op;
  LowerTflOperator lower;
};

constexpr Rule kRules[] = {
    {"ADD", Binary<&NnBuilder::Add>},
    {"AVERAGE_POOL_2D", LowerAveragePool},
    {"CONCATENATION", Concatenation},
    {"CONV_2D", LowerConv},
    {"DEPTHWISE_CONV_2D", LowerDepthwiseConv},
    {"DEQUANTIZE", Dequantize},
    {"DIV", Binary<&NnBuilder::Div>},
    {"FULLY_CONNECTED", LowerFullyConnected},
    {"HARD_SWISH", Unary<&NnBuilder::HardSwish>},
    {"LEAKY_RELU", LeakyRelu},
    {"LOGISTIC", Unary<&NnBuilder::Sigmoid>},
    {"MAXIMUM", Binary<&NnBuilder::Max>},
    {"MAX_POOL_2D", LowerMaxPool},
    {"MEAN", Mean},
    {"MUL", Binary<&NnBuilder::Mul>},
    {"PAD", LowerPad},
    {"PRELU", Binary<&NnBuilder::PRelu>},
    {"RELU", Unary<&NnBuilder::Relu>},
    {"RELU6", Relu6},
    {"RESHAPE", LowerReshape},
    {"RESIZE_BILINEAR", LowerResizeBilinear},
    {"RESIZE_NEAREST_NEIGHBOR", LowerResizeNearest},
    {"RSQRT", Rsqrt},
    {"SHAPE", SizesOfInput},
    {"SLICE", LowerSlice},
    {"SOFTMAX", Softmax},
    {"SQRT", Unary<&NnBuilder::Sqrt>},
    {"SQUARED_DIFFERENCE", SquaredDifference},
    {"SQUEEZE", LowerSqueeze},
    {"STRIDED_SLICE", LowerStridedSlice},
    {"SUB", Binary<&NnBuilder::Sub>},
    {"TANH", Unary<&NnBuilder::Tanh>},
    {"TRANSPOSE", LowerTranspose},
    {"TRANSPOSE_CONV", LowerTransposeConv},
};

}  // namespace

LowerTflOperator FindTflLowering(std::string_view kind) {
  const Rule* rule =
      absl::ConsumePrefix(&kind, "tfl::") ? FindRule(kRules, kind) : nullptr;
  return rule != nullptr ? rule->lower : nullptr;
}

}  // namespace namekeep::lowering
