#include "namekeep/dialects/compounds.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "namekeep/dialects/operators.h"

namespace namekeep::dialects {
namespace {

// An operand's number may have a letter for its sort: q scaled, b bias, i
// factor, p packed. OP:N applies an operator, with "*" to the node's
// attributes; "@" is the one that the attribute "activation" names, and "$" the
// attribute "alpha". =N, =i and >N are the three sorts of result.
constexpr std::pair<std::string_view, std::string_view> kFormulas[] = {
    {"onnx::ConvInteger", "0i 1i Conv:2* =i"},
    {"onnx::MatMulInteger", "0i 1i MatMul:2 =i"},
    {"onnx::QLinearConv", "0q 3q 8b Conv:3* =6"},
    {"onnx::QLinearMatMul", "0q 3q MatMul:2 =6"},
    {"com.microsoft::BiasGelu", "0 1 Add:2 Gelu:1"},
    {"com.microsoft::DynamicQuantizeMatMul", "0 1q MatMul:2 4 Add:2"},
    {"com.microsoft::FusedConv", "0 1 2 Conv:3* 3 Add:2 @:1"},
    {"com.microsoft::FusedGemm", "0 1 2 Gemm:3* @:1"},
    {"com.microsoft::FusedMatMul", "0 1 MatMul:2 $ Mul:2"},
    {"com.microsoft::Gelu", "0 Gelu:1"},
    {"com.microsoft::MatMulNBits", "0 1p MatMul:2 5 Add:2"},
    {"com.microsoft::QGemm", "0q 3q 6b Gemm:3* =7"},
    {"com.microsoft::QLinearAdd", "0q 3q Add:2 =6"},
    {"com.microsoft::QLinearAveragePool", "0q AveragePool:1* =3"},
    {"com.microsoft::QLinearConcat", "Concat:0* =0"},
    {"com.microsoft::QLinearGlobalAveragePool", "0q GlobalAveragePool:1 =3"},
    {"com.microsoft::QLinearLeakyRelu", "0q LeakyRelu:1* =3"},
    {"com.microsoft::QLinearMul", "0q 3q Mul:2 =6"},
    {"com.microsoft::QLinearSigmoid", "0q Sigmoid:1 =3"},
    {"com.microsoft::QLinearSoftmax", "0q Softmax:1* =3"},
    {"com.microsoft::QLinearWhere", "0 1q 4q Where:3 =7"},
    {"com.microsoft::QuickGelu", "0 0 $ Mul:2 Sigmoid:1 Mul:2"},
    {"com.microsoft::SkipLayerNormalization",
     "0 4 Add:2 1 Add:2 >3 2 3 LayerNormalization:3*"},
};

FormulaWord ParseWord(std::string_view text) {
  const auto digit = [](char c) { return static_cast<size_t>(c - '0'); };
  if (const size_t colon = text.find(':'); colon != std::string_view::npos) {
    return {FormulaWord::kOperator, digit(text[colon + 1]),
            text.substr(0, colon), text.back() == '*'};
  }
  if (text == "$") return {FormulaWord::kAlpha, 0, ""};
  if (text == "=i") return {FormulaWord::kUnscaledResult, 0, ""};
  if (text[0] == '=' || text[0] == '>') {
    return {text[0] == '=' ? FormulaWord::kScaledResult
                           : FormulaWord::kFurtherResult,
            digit(text[1]), ""};
  }
  const size_t letter = std::string_view("qbip").find(text.back());
  return {static_cast<FormulaWord::Sort>(letter + 1), digit(text[0]), ""};
}

// Whether its formula would not hold.
bool IsUnusual(const Module& module, NodeId node) {
  const auto is_set = [&](std::string_view attribute) {
    const auto* flag =
        std::get_if<int64_t>(module.FindAttribute(node, attribute));
    return flag != nullptr && *flag != 0;
  };
  if (module.op(node) != "FusedMatMul") return is_set("channels_last");
  // With weights, the factor may have come from before the layer.
  const auto operands = module.operands(node);
  return is_set("transA") || is_set("transB") || is_set("transBatchA") ||
         is_set("transBatchB") || operands.size() != 2 ||
         !operands[1].valid() || module.data(operands[1]).valid();
}

}  // namespace

std::vector<FormulaWord> FormulaOf(const Module& module, NodeId node) {
  static const absl::NoDestructor<
      absl::flat_hash_map<std::string_view, std::string_view>>
      kByKind(std::begin(kFormulas), std::end(kFormulas));
  const auto found = kByKind->find(module.kind(node));
  std::vector<FormulaWord> words;
  if (found == kByKind->end() || IsUnusual(module, node)) return words;
  for (const std::string_view text : absl::StrSplit(found->second, ' ')) {
    FormulaWord word = ParseWord(text);
    if (word.op == "@") {
      const auto* named = std::get_if<std::string_view>(
          module.FindAttribute(node, "activation"));
      if (named == nullptr) continue;
      word.op = *named;
    }
    // Any number of scaled operands follow the result's scale and zero point.
    for (size_t i = 2; text == "Concat:0*" && i < module.operands(node).size();
         i += 3, ++word.number) {
      words.push_back({FormulaWord::kScaledOperand, i, ""});
    }
    words.push_back(word);
  }
  return words;
}

std::string_view FirstOperator(const std::vector<FormulaWord>& formula) {
  for (const FormulaWord& word : formula) {
    if (word.sort == FormulaWord::kOperator) return word.op;
  }
  return "";
}

std::string_view OperandRole(const std::vector<FormulaWord>& formula,
                             size_t index) {
  for (size_t i = 0;
       i < formula.size() && formula[i].sort < FormulaWord::kOperator; ++i) {
    if (formula[i].number == index) {
      return OperatorNamed("onnx", FirstOperator(formula)).OperandRole(i);
    }
  }
  return "";
}

// After a cast, the sums are multiplied by the product of both scales.
ValueId ScaleOfSecondFactor(const Module& module, NodeId node) {
  const auto reader_of = [&](NodeId writer) {
    if (writer.valid() && !module.results(writer).empty() &&
        module.results(writer)[0].valid()) {
      for (const UseId use : module.uses(module.results(writer)[0])) {
        if (module.kind(use) == UseKind::kOperand) return module.user(use);
      }
    }
    return NodeId();
  };
  const auto second_factor = [&](NodeId product) {
    return product.valid() && OperatorOf(module, product).Has(kMultiplies) &&
                   module.operands(product).size() == 2
               ? module.operands(product)[1]
               : ValueId();
  };
  const ValueId both = second_factor(reader_of(reader_of(node)));
  return both.valid() ? second_factor(module.producer(both)) : both;
}

bool HasQuantizedOperators(const Module& module) {
  absl::flat_hash_set<const char*> seen;
  for (const NodeId node : module.nodes(module.main_graph())) {
    if (!seen.insert(module.kind(node).data()).second) continue;
    if (OperatorOf(module, node).Rounds()) return true;
    for (const FormulaWord& word : FormulaOf(module, node)) {
      if (word.is_integer_operand()) return true;
    }
  }
  return false;
}

bool IsIncidental(std::string_view op, std::string_view attribute) {
  constexpr std::string_view kAlways[] = {
      "activation",        "activation_alpha",   "activation_beta",
      "activation_params", "allowzero",          "asymmetric_quantize_inputs",
      "channels_last",     "operator_version",   "opset",
      "pot_scale_int16",   "quantized_bias_type"};
  return std::count(std::begin(kAlways), std::end(kAlways), attribute) > 0 ||
         (attribute == "kernel_shape" && absl::StartsWith(op, "Conv"));
}

}  // namespace namekeep::dialects
