#include "namekeep/converters/onnx/result_types.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/onnx/dialect.h"
#include "namekeep/converters/onnx/element_types.h"

namespace namekeep::onnx_format {
namespace {

// Each name stands between blanks.
constexpr std::string_view kKeepType =
    " Abs Acos Asin Atan BatchNormalization Ceil Clip Cos Dropout Elu Erf Exp "
    "Floor Gelu HardSigmoid HardSwish Identity LayerNormalization LeakyRelu "
    "Log LogSoftmax Neg Not Reciprocal Relu Round Selu Sigmoid Sign Sin "
    "Softmax Softplus Sqrt Tan Tanh ";
constexpr std::string_view kKeepElements =
    " Add AveragePool Concat Conv ConvTranspose Div Expand Flatten Gather Gemm "
    "GlobalAveragePool MatMul Max MaxPool Min Mul Pad Pow ReduceMax ReduceMean "
    "ReduceMin ReduceSum Reshape Resize Slice Split Squeeze Sub Sum Tile "
    "Transpose Unsqueeze ";
constexpr std::string_view kGiveBooleans =
    " And Equal Greater GreaterOrEqual IsInf IsNaN Less LessOrEqual Or Xor ";
constexpr std::string_view kGiveIndices = " ArgMax ArgMin NonZero Shape Size ";

}  // namespace

internal::KnownType ResultType(const Module& module, NodeId node,
                               internal::KnownType operand) {
  if (module.dialect(node) != kStandardDialect) return {};
  const std::string op = absl::StrCat(" ", module.op(node), " ");
  if (absl::StrContains(kKeepType, op)) return operand;
  if (absl::StrContains(kKeepElements, op)) return {operand.element, TypeId()};
  if (absl::StrContains(kGiveBooleans, op)) {
    return {ElementType::kBool, TypeId()};
  }
  if (absl::StrContains(kGiveIndices, op)) {
    return {ElementType::kInt64, TypeId()};
  }
  const auto* to = std::get_if<int64_t>(module.FindAttribute(node, "to"));
  if (op == " Cast " && to != nullptr) {
    return {ElementTypeOf(static_cast<uint64_t>(*to)), operand.shaped_like};
  }
  const auto* data = std::get_if<TensorId>(module.FindAttribute(node, "value"));
  if (op != " Constant " || data == nullptr ||
      !module.tensor(*data).type.valid()) {
    return {};
  }
  return {module.type_info(module.tensor(*data).type).element,
          module.tensor(*data).type};
}

}  // namespace namekeep::onnx_format
