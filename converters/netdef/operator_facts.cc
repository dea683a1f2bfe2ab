#include "namekeep/converters/netdef/operator_facts.h"

#include <algorithm>
#include <array>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_split.h"

namespace namekeep::netdef_format {
namespace {

constexpr std::string_view kPure =
    "Abs Add AffineChannel And ArgMax ArgMin AveragePool BatchGather "
    "BatchMatMul Cast Ceil ChannelShuffle Clip Concat ConstantFill Conv "
    "ConvTranspose Copy Cos Div Dropout EQ Elu Erf Exp ExpandDims FC Flatten "
    "Floor GE GT Gather GaussianFill Gelu GivenTensorFill GivenTensorInt64Fill "
    "GivenTensorIntFill GroupNorm HardSigmoid InstanceNorm LE LRN LT LayerNorm "
    "LeakyRelu Log MatMul Max MaxPool Mean Min Mul NCHW2NHWC NE NHWC2NCHW "
    "Negative Normalize Not Or PRelu PadImage Pow Reciprocal ReduceMax "
    "ReduceMean ReduceMin ReduceSum Relu Reshape ResizeNearest Rsqrt Scale "
    "Selu Shape Sigmoid Sign Sin Slice Softmax Softplus Softsign Split Sqr "
    "Sqrt Squeeze Sub Sum Swish Tanh Tile Transpose UniformFill XavierFill";

constexpr std::array<std::string_view, 9> kRecurrentLists = {
    "recurrent_states",       "alias_src",     "alias_dst",
    "link_internal",          "link_external", "backward_link_internal",
    "backward_link_external", "param_grads",   "recompute_blobs_on_backward"};

}  // namespace

bool IsPure(std::string_view type) {
  static const absl::NoDestructor<absl::flat_hash_set<std::string_view>> kTypes(
      absl::flat_hash_set<std::string_view>(absl::StrSplit(kPure, ' ')));
  return kTypes->contains(type);
}

bool RunsNetsInPlace(std::string_view type) {
  return type == "If" || type == "While";
}

ArgumentUse UseOfArgument(std::string_view type, std::string_view argument) {
  if (type == "Do") {
    return argument == "inner_blobs" ? ArgumentUse::kNamesBlobs
                                     : ArgumentUse::kNone;
  }
  if (type != kRecurrent && type != kRecurrentGradient) {
    return ArgumentUse::kNone;
  }
  if (argument == "timestep") return ArgumentUse::kNamesOneBlob;
  if (argument == "step_net" || argument == "backward_step_net") {
    return ArgumentUse::kNetAsText;
  }
  return std::count(kRecurrentLists.begin(), kRecurrentLists.end(), argument) >
                 0
             ? ArgumentUse::kNamesBlobs
             : ArgumentUse::kNone;
}

std::optional<KeyRule> KeyRuleOf(std::string_view type) {
  if (type == "Load") return KeyRule{true, "source_blob_names"};
  if (type == "Save" || type == "Checkpoint") {
    return KeyRule{false, "blob_name_overrides"};
  }
  return std::nullopt;
}

}  // namespace namekeep::netdef_format
