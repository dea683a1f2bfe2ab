#include "namekeep/dialects/onnx.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "namekeep/dialects/table.h"

namespace namekeep::dialects {
namespace {

constexpr Row kOnnxRows[] = {
    {"Identity", {Role::kCopy, kKeepsType}},
    {"Constant", {Role::kConstant}},
    {"Shape Size", {Role::kShapeQuery, kGivesIndices}},
    {"Flatten", {Role::kReshape, kKeepsElements}},
    {"Squeeze Unsqueeze", {Role::kReshape, kKeepsElements, "- axes"}},
    {"Reshape", {Role::kReshape, kKeepsElements, "- shape"}},
    {"Cast", {Role::kMayVanish, kCasts}},
    {"Tile", {Role::kMayVanish, kKeepsElements, "- repeats"}},
    {"Expand", {Role::kMayVanish, kKeepsElements, "- shape"}},
    {"Slice", {Role::kMayVanish, kKeepsElements, "- starts ends axes steps"}},
    {"Dropout", {Role::kMayVanish, kKeepsType, "- ratio training_mode"}},
    {"Pad", {Role::kPad, kKeepsElements, "- pads value axes"}},
    {"Conv", {Role::kLayer, kHasFilters | kKeepsElements, "- weight bias"}},
    {"AveragePool MaxPool", {Role::kLayer, kKeepsElements}},
    {"ConvTranspose", {Role::kLayer, kKeepsElements, "- weight bias"}},
    {"MatMul", {Role::kMatrix, kKeepsElements, "- weight"}},
    {"Gemm",
     {Role::kMatrix, kKeepsElements | kTakesFlatInput, "- weight bias"}},
    {"Add", {Role::kAffine, kAdds | kKeepsElements}},
    {"Div", {Role::kAffine, kDivides | kKeepsElements, "- divisor"}},
    {"Mul", {Role::kAffine, kKeepsElements | kMultiplies}},
    {"Sub", {Role::kAffine, kKeepsElements | kSubtracts}},
    {"BatchNormalization",
     {Role::kAffine, kKeepsType, "- weight bias running_mean running_var"}},
    {"Concat Transpose", {Role::kInjective, kKeepsElements}},
    {"Erf Exp Log Neg Sigmoid Sqrt Tanh", {Role::kInjective, kKeepsType}},
    {"ReduceL1 ReduceL2", {Role::kOther, 0, "- axes"}},
    {"TopK", {Role::kOther, 0, "- k"}},
    {"DynamicQuantizeLinear QuantizeLinear",
     {Role::kOther, kQuantizes, "- scale zero_point"}},
    {"DequantizeLinear", {Role::kOther, kDequantizes, "- scale zero_point"}},
    {"Relu", {Role::kOther, kKeepsType | kClamps}},
    {"RMSNormalization", {Role::kOther, 0, "- weight"}},
    {"GroupNormalization", {Role::kOther, 0, "- weight bias"}},
    {"GRU LSTM RNN",
     {Role::kOther, 0, "- weight recurrent_weight bias lengths initial_h"}},
    {"Where", {Role::kOther, 0, "condition"}},
    {"GatherElements", {Role::kOther, 0, "data indices"}},
    {"ScatterElements ScatterND", {Role::kOther, 0, "data indices updates"}},
    {"ConstantOfShape", {Role::kOther, 0, "shape"}},
    {"Loop", {Role::kOther, 0, "trip_count condition"}},
    {"If", {Role::kOther, kBranches, "condition"}},
    {"And Equal Greater GreaterOrEqual IsInf IsNaN Less LessOrEqual Or Xor",
     {Role::kOther, kGivesBooleans}},
    {"ArgMax ArgMin NonZero", {Role::kOther, kGivesIndices}},
    {"CumSum GlobalAveragePool Max Min Sum", {Role::kOther, kKeepsElements}},
    {"ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum",
     {Role::kOther, kKeepsElements, "- axes"}},
    {"Pow", {Role::kOther, kKeepsElements, "- exponent"}},
    {"Resize", {Role::kOther, kKeepsElements, "- roi scales sizes"}},
    {"Split", {Role::kOther, kKeepsElements, "- sizes"}},
    {"PRelu", {Role::kOther, kKeepsElements, "- weight"}},
    {"InstanceNormalization", {Role::kOther, kKeepsElements, "- weight bias"}},
    {"Gather GatherND", {Role::kOther, kKeepsElements, "data indices"}},
    {"Range", {Role::kOther, kKeepsElements, "start limit delta"}},
    {"Abs Acos Asin Atan Ceil Cos Elu Floor Gelu HardSigmoid HardSwish "
     "LeakyRelu LogSoftmax Not Reciprocal Round Selu Sign Sin Softmax "
     "Softplus Tan",
     {Role::kOther, kKeepsType}},
    {"Clip", {Role::kOther, kKeepsType | kClamps, "- min max"}},
    {"LayerNormalization", {Role::kOther, kKeepsType, "- weight bias"}},
    // Of these it is only known that they are standard, in some domain.
    {"Adagrad Adam ArrayFeatureExtractor Binarizer BitCast CastMap "
     "CategoryMapper CausalConvWithState DequantizePacked DictVectorizer "
     "Expm1 FeatureVectorizer FlexAttention GeGLU Gradient GroupedMatMul "
     "ImageDecoder Imputer LabelEncoder LinearAttention LinearClassifier "
     "LinearRegressor Log1p LogCumSumExp MaxRoiPool Momentum Normalizer "
     "OneHotEncoder Optional OptionalGetElement Pack SVMClassifier "
     "SVMRegressor Scaler Scan SequenceMap SwiGLU TreeEnsemble "
     "TreeEnsembleClassifier TreeEnsembleRegressor Unpack ZipMap",
     {Role::kOther}},
};

// Of ONNX's standard operators: ATTRIBUTE=VALUE for all that have it, else with
// OPERATOR. before it. A list is a default if each of its items is.
constexpr std::string_view kDefaults =
    "align_corners=0 allowzero=0 antialias=0 approximate=none auto_pad=NOTSET "
    "batch_dims=0 block_size=0 broadcast=0 "
    "ceil_mode=0 center_point_box=0 coordinate_transformation_mode=half_pixel "
    "count_include_pad=0 cubic_coeff_a=-0.75 "
    "detect_negative=1 detect_positive=1 dilations=1 direction=forward "
    "epsilon=1e-05 exclude_outside=0 exclusive=0 "
    "extrapolation_value=0 fmod=0 group=1 input_forget=0 is_test=0 "
    "keep_aspect_ratio_policy=stretch keepdims=1 largest=1 "
    "layout=0 linear_before_reset=0 momentum=0.9 "
    "nearest_mode=round_prefer_floor new_axis=0 noop_with_empty_axes=0 "
    "output_dtype=0 output_padding=0 output_sequence=0 padding_mode=zeros "
    "pads=0 precision=0 ratio=0.5 reverse=0 "
    "round_mode=up saturate=1 select_last_index=0 sorted=1 spatial=1 start=0 "
    "stash_type=1 storage_order=0 strides=1 "
    "training_mode=0 transA=0 transB=0 upper=1 "
    "ArgMax.axis=0 ArgMin.axis=0 Celu.alpha=1 DepthToSpace.mode=DCR "
    "DequantizeLinear.axis=1 Elu.alpha=1 Flatten.axis=1 "
    "Gather.axis=0 GatherElements.axis=0 Gemm.alpha=1 Gemm.beta=1 "
    "HardSigmoid.alpha=0.2 HardSigmoid.beta=0.5 LRN.alpha=0.0001 "
    "LRN.beta=0.75 LRN.bias=1 LayerNormalization.axis=-1 LeakyRelu.alpha=0.01 "
    "OneHot.axis=-1 Pad.mode=constant Pad.value=0 "
    "QuantizeLinear.axis=1 Resize.mode=nearest ScatterElements.axis=0 "
    "ScatterElements.reduction=none ScatterND.reduction=none "
    "Split.axis=0 SplitToSequence.axis=0 TopK.axis=-1 Upsample.mode=nearest "
    "interleaved=0 inverse=0 is_case_sensitive=0 is_causal=0 offset_group=1 "
    "output_datatype=1 output_height=1 output_width=1 periodic=1 "
    "pixel_format=RGB qk_matmul_output_mode=0 rotary_embedding_dim=0 "
    "sample_size=1 sampling_ratio=0 softcap=0 spatial_scale=1 batch_axis=1 "
    "time_axis=0 "
    "case_change_action=NONE high=1 low=0 mean=0 lambd=0.5 DFT.onesided=0 "
    "EyeLike.k=0 GlobalLpPool.p=2 GridSample.mode=linear "
    "LpNormalization.axis=-1 "
    "LpNormalization.p=2 LpPool.p=2 Multinomial.dtype=6 "
    "NegativeLogLikelihoodLoss.reduction=mean RMSNormalization.axis=-1 "
    "RandomNormal.dtype=1 RandomNormal.scale=1 "
    "RandomNormalLike.scale=1 RandomUniform.dtype=1 RoiAlign.mode=avg "
    "STFT.onesided=1 Scatter.axis=0 Selu.alpha=1.6732632 Selu.gamma=1.050701 "
    "Shrink.bias=0 "
    "SoftmaxCrossEntropyLoss.reduction=mean Swish.alpha=1 "
    "TensorScatter.axis=-2 TensorScatter.mode=linear ThresholdedRelu.alpha=1";

struct Default {
  std::string_view text;
  std::optional<float> number;
};

// By operator, which is empty for all, and attribute.
using Defaults =
    absl::flat_hash_map<std::pair<std::string_view, std::string_view>, Default>;

Defaults ParseDefaults() {
  Defaults defaults;
  for (const std::string_view entry : absl::StrSplit(kDefaults, ' ')) {
    const std::pair<std::string_view, std::string_view> sides =
        absl::StrSplit(entry, '=');
    const size_t dot = sides.first.find('.');
    Default& value = defaults[{
        sides.first.substr(0, dot != std::string_view::npos ? dot : 0),
        sides.first.substr(dot + 1)}];
    value.text = sides.second;
    if (float number = 0; absl::SimpleAtof(value.text, &number)) {
      value.number = number;
    }
  }
  return defaults;
}

using E = ElementType;

constexpr std::array<ElementType, 29> kByCode = {
    E::kUnknown,        E::kFloat32,      E::kUint8,          E::kInt8,
    E::kUint16,         E::kInt16,        E::kInt32,          E::kInt64,
    E::kString,         E::kBool,         E::kFloat16,        E::kFloat64,
    E::kUint32,         E::kUint64,       E::kComplex64,      E::kComplex128,
    E::kBfloat16,       E::kFloat8E4M3Fn, E::kFloat8E4M3Fnuz, E::kFloat8E5M2,
    E::kFloat8E5M2Fnuz, E::kUint4,        E::kInt4,           E::kFloat4E2M1,
    E::kFloat8E8M0,     E::kUint2,        E::kInt2,           E::kFloat6E2M3,
    E::kFloat6E3M2,
};

}  // namespace

const Dialect kOnnx = {"onnx", kOnnxRows, ""};

ElementType OnnxElementType(uint64_t code) {
  // The field is an int32, so protobuf drops the upper bits.
  const auto low_bits = static_cast<uint32_t>(code);
  return low_bits < kByCode.size() ? kByCode[low_bits] : E::kUnknown;
}

uint32_t OnnxCodeOf(ElementType type) {
  for (uint32_t code = 0; code < kByCode.size(); ++code) {
    if (kByCode[code] == type) return code;
  }
  return 0;
}

KnownType ResultType(const Module& module, NodeId node, KnownType operand) {
  const Operator facts = OperatorOf(module, node);
  if (facts.Has(kKeepsType)) return operand;
  if (facts.Has(kKeepsElements)) return {operand.element, TypeId()};
  if (facts.Has(kGivesBooleans)) return {ElementType::kBool, TypeId()};
  if (facts.Has(kGivesIndices)) return {ElementType::kInt64, TypeId()};
  if (facts.Has(kCasts)) {
    const auto* to = std::get_if<int64_t>(module.FindAttribute(node, "to"));
    if (to != nullptr) {
      return {OnnxElementType(static_cast<uint64_t>(*to)), operand.shaped_like};
    }
  }
  if (facts.role != Role::kConstant) return {};
  const auto* data = std::get_if<TensorId>(module.FindAttribute(node, "value"));
  const TypeId type = data != nullptr ? module.tensor(*data).type : TypeId();
  return type.valid() ? KnownType{module.type_info(type).element, type}
                      : KnownType();
}

std::string_view CopyKindFor(const Module& module, GraphId graph,
                             ValueId value) {
  constexpr std::array<std::pair<TypeKind, int64_t>, 3> kSince = {
      {{TypeKind::kTensor, 1},
       {TypeKind::kSequence, 14},
       {TypeKind::kOptional, 16}}};
  const TypeId type = module.type(value);
  const TypeKind wanted =
      type.valid() ? module.type_info(type).kind : TypeKind::kTensor;
  // A function that has no other use for the dialect takes the model's.
  const int64_t opset =
      module.dialect_version(graph, kOnnx.name)
          .value_or(module.dialect_version(module.main_graph(), kOnnx.name)
                        .value_or(0));
  for (const auto& [kind, since] : kSince) {
    if (kind == wanted && opset >= since) return "onnx::Identity";
  }
  return "";
}

bool IsDefault(const Module& module, NodeId node, AttributeId attribute) {
  constexpr int64_t kFirstOpsetWithLastAxis = 13;
  static const absl::NoDestructor<Defaults> kByName(ParseDefaults());
  if (module.dialect(node) != "onnx") return false;
  const std::string_view op = module.op(node);
  const std::string_view name = module.attribute_name(attribute);
  const AttributeValue& value = module.attribute_value(attribute);
  if (name == "axis" &&
      (op == "Softmax" || op == "LogSoftmax" || op == "Hardmax")) {
    const std::optional<int64_t> opset =
        module.dialect_version(module.graph(node), "onnx");
    return opset.has_value() &&
           value == AttributeValue(
                        int64_t{*opset >= kFirstOpsetWithLastAxis ? -1 : 1});
  }
  auto found = kByName->find(std::pair(std::string_view(), name));
  if (found == kByName->end()) found = kByName->find(std::pair(op, name));
  if (found == kByName->end()) return false;
  const Default& usual = found->second;
  const auto is_usual = [&](auto number) {
    return usual.number.has_value() &&
           static_cast<double>(number) == *usual.number;
  };
  if (const auto* whole = std::get_if<int64_t>(&value)) return is_usual(*whole);
  if (const auto* real = std::get_if<double>(&value)) return is_usual(*real);
  if (const auto* list = std::get_if<std::vector<int64_t>>(&value)) {
    return std::all_of(list->begin(), list->end(), is_usual);
  }
  return value == AttributeValue(usual.text);
}

}  // namespace namekeep::dialects
