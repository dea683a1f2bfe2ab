#include "namekeep/converters/onnx/operand_roles.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace namekeep::onnx_format {
namespace {

// Operators, and then what their operands are called; "-" says nothing.
constexpr std::array<std::pair<std::string_view, std::string_view>, 23> kRoles =
    {{
        {"Conv ConvTranspose Gemm LayerNormalization InstanceNormalization "
         "GroupNormalization",
         "- weight bias"},
        {"MatMul MatMulInteger ConvInteger PRelu RMSNormalization", "- weight"},
        {"BatchNormalization", "- weight bias running_mean running_var"},
        {"LSTM GRU RNN", "- weight recurrent_weight bias lengths initial_h"},
        {"QuantizeLinear DequantizeLinear", "- scale zero_point"},
        {"Gather GatherElements GatherND", "data indices"},
        {"ScatterElements ScatterND", "data indices updates"},
        {"Reshape Expand", "- shape"},
        {"ConstantOfShape", "shape"},
        {"Squeeze Unsqueeze ReduceSum ReduceMean ReduceMax ReduceMin "
         "ReduceProd ReduceL1 ReduceL2",
         "- axes"},
        {"Slice", "- starts ends axes steps"},
        {"Split", "- sizes"},
        {"Pad", "- pads value axes"},
        {"Clip", "- min max"},
        {"Resize", "- roi scales sizes"},
        {"Tile", "- repeats"},
        {"Pow", "- exponent"},
        {"Div", "- divisor"},
        {"Range", "start limit delta"},
        {"TopK", "- k"},
        {"Dropout", "- ratio training_mode"},
        {"If Where", "condition"},
        {"Loop", "trip_count condition"},
    }};

}  // namespace

absl::flat_hash_map<std::string, std::vector<std::string>> OperandRoles() {
  absl::flat_hash_map<std::string, std::vector<std::string>> roles;
  for (const auto& [operators, operands] : kRoles) {
    std::vector<std::string> words = absl::StrSplit(operands, ' ');
    std::replace(words.begin(), words.end(), std::string("-"), std::string());
    for (const std::string_view op : absl::StrSplit(operators, ' ')) {
      roles[absl::StrCat("onnx::", op)] = words;
    }
  }
  return roles;
}

}  // namespace namekeep::onnx_format
