#include "namekeep/matching/evidence/operator_facts.h"

#include <algorithm>
#include <utility>
#include <variant>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "namekeep/ir/attribute.h"

namespace namekeep::matching {
namespace {

constexpr std::pair<Role, std::string_view> kRoles[] = {
    {Role::kCopy, "onnx::Identity nn::Identity canon::Forward caffe2::Copy"},
    {Role::kConstant, "onnx::Constant nn::Constant canon::ConstGen"},
    {Role::kShapeQuery, "onnx::Shape onnx::Size tfl::SHAPE aten::size"},
    {Role::kReshape,
     "onnx::Reshape onnx::Flatten onnx::Squeeze onnx::Unsqueeze tfl::RESHAPE "
     "tfl::SQUEEZE tfl::EXPAND_DIMS"},
    {Role::kMayVanish,
     "onnx::Cast onnx::Dropout onnx::Expand onnx::Tile onnx::Slice tfl::CAST "
     "caffe2::Dropout aten::dropout"},
    {Role::kPad, "onnx::Pad tfl::PAD"},
    {Role::kLayer,
     "onnx::Conv onnx::ConvTranspose onnx::MaxPool onnx::AveragePool "
     "tfl::CONV_2D tfl::DEPTHWISE_CONV_2D "
     "tfl::TRANSPOSE_CONV tfl::FULLY_CONNECTED caffe2::Conv caffe2::FC"},
    {Role::kMatrix, "onnx::MatMul onnx::Gemm"},
    {Role::kAffine,
     "onnx::BatchNormalization onnx::Add onnx::Sub onnx::Mul onnx::Div "
     "tfl::ADD tfl::SUB tfl::MUL tfl::DIV "
     "caffe2::SpatialBN caffe2::AffineChannel caffe2::Add caffe2::Mul"},
    {Role::kInjective,
     "onnx::Sigmoid onnx::Tanh onnx::Erf onnx::Exp onnx::Log onnx::Sqrt "
     "onnx::Neg onnx::Concat onnx::Transpose"},
};

// ONNX's, beside those above.
constexpr std::string_view kKeepElementType =
    "Abs Ceil Clip Cos CumSum Floor Gather GatherND Gelu GlobalAveragePool "
    "HardSigmoid HardSwish InstanceNormalization LayerNormalization "
    "LeakyRelu Max Min PRelu Pow Range Reciprocal ReduceMax ReduceMean "
    "ReduceProd ReduceSum Relu Resize Sin Softmax Split Sum";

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

}  // namespace

Role RoleOf(std::string_view kind) {
  static const absl::NoDestructor<absl::flat_hash_map<std::string_view, Role>>
      kByKind([] {
        absl::flat_hash_map<std::string_view, Role> roles;
        for (const auto& [role, kinds] : kRoles) {
          for (const std::string_view each : absl::StrSplit(kinds, ' ')) {
            roles[each] = role;
          }
        }
        return roles;
      }());
  const auto found = kByKind->find(kind);
  return found != kByKind->end() ? found->second : Role::kOther;
}

std::optional<float> NeutralOperand(std::string_view kind, size_t slot) {
  if (kind == "onnx::Add" || (kind == "onnx::Sub" && slot == 1)) return 0;
  if (kind == "onnx::Mul" || (kind == "onnx::Div" && slot == 1)) return 1;
  return std::nullopt;
}

bool KeepsElementType(std::string_view kind) {
  static const absl::NoDestructor<absl::flat_hash_set<std::string_view>>
      kOthers(absl::flat_hash_set<std::string_view>(
          absl::StrSplit(kKeepElementType, ' ')));
  const Role role = RoleOf(kind);
  return absl::ConsumePrefix(&kind, "onnx::") && kind != "Cast" &&
         role != Role::kShapeQuery &&
         (role != Role::kOther || kOthers->contains(kind));
}

ElementType CastTarget(const Module& module, NodeId node) {
  constexpr std::pair<int64_t, ElementType> kCodes[] = {
      {1, ElementType::kFloat32},  {6, ElementType::kInt32},
      {7, ElementType::kInt64},    {9, ElementType::kBool},
      {10, ElementType::kFloat16}, {11, ElementType::kFloat64}};
  const auto* to = module.kind(node) == "onnx::Cast"
                       ? std::get_if<int64_t>(module.FindAttribute(node, "to"))
                       : nullptr;
  for (const auto& [code, element] : kCodes) {
    if (to != nullptr && *to == code) return element;
  }
  return ElementType::kUnknown;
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

}  // namespace namekeep::matching
