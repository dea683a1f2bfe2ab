// Products of matrices.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/layers.h"
#include "namekeep/dialects/rules/moves.h"

namespace namekeep::dialects {
namespace {

void MultipliesGenerally(NodeFacts& op) { MultiplyGenerally(op, 1, 2); }

void MultipliesByGroups(NodeFacts& op) {
  const Sizes rows = op.ShapeOf(0, 2);
  const Sizes weights = op.ShapeOf(1, 3);
  const Sizes groups = op.ShapeOf(2, 2);
  op.Mixes(rows[1]);
  op.Give({op.Same(rows[0], groups[0], 2, "rows"), groups[1],
           weights[op.Flag("transB") ? 1 : 2]});
}

void HasDeterminant(NodeFacts& op) {
  const Sizes& from = op.ShapeOf(0);
  op.Mixes(op.Same(from.FromEnd(1), from.FromEnd(2), 0, "rows and columns"));
  op.Give(from.WithoutLast(2));
}

class Summation {
 public:
  explicit Summation(NodeFacts& op) : op_(op) {}

  void Read(size_t operand, std::string_view term) {
    const Sizes& shape = op_.ShapeOf(operand);
    const size_t dots = term.find(kDots);
    const std::string letters = absl::StrCat(
        term.substr(0, dots),
        dots != std::string_view::npos ? term.substr(dots + kDots.size()) : "");
    if (dots == std::string_view::npos ? letters.size() != shape.size()
                                       : letters.size() > shape.size()) {
      return op_.Fail("its equation does not fit ",
                      op_.DescribeOperand(operand));
    }
    const size_t others = shape.size() - letters.size();
    batch_ = op_.Broadcast(batch_, shape.Part(dots, others), operand);
    for (size_t i = 0; i < letters.size(); ++i) {
      const Size size = shape[i < dots ? i : i + others];
      Letter& letter = letters_[letters[i]];
      letter.size = op_.Broadcast({letter.size}, {size}, operand)[0];
      ++letter.count;
    }
  }

  // Without a term, the letters that stand once.
  Sizes Result(std::optional<std::string> term) {
    if (!term.has_value()) {
      term = kDots;
      for (const auto& [name, letter] : letters_) {
        if (letter.count == 1) *term += name;
      }
    }
    Sizes shape;
    for (std::string_view rest = *term; !rest.empty();) {
      if (absl::ConsumePrefix(&rest, kDots)) {
        shape = shape.Then(batch_);
        continue;
      }
      if (letters_.count(rest[0]) == 0) op_.GiveUp();
      shape.Add(letters_[rest[0]].size);
      rest.remove_prefix(1);
    }
    if (!absl::StrContains(*term, kDots)) op_.Mixes(batch_);
    for (const auto& [name, letter] : letters_) {
      if (!absl::StrContains(*term, name)) op_.Mixes(letter.size);
    }
    return shape;
  }

 private:
  static constexpr std::string_view kDots = "...";

  struct Letter {
    Size size = 1;
    int count = 0;
  };

  NodeFacts& op_;
  Sizes batch_;
  std::map<char, Letter> letters_;
};

void SumsByEquation(NodeFacts& op) {
  std::string equation(op.Text("equation"));
  equation.erase(std::remove(equation.begin(), equation.end(), ' '),
                 equation.end());
  const std::vector<std::string> sides = absl::StrSplit(equation, "->");
  Summation summation(op);
  size_t operand = 0;
  for (const std::string_view term : absl::StrSplit(sides[0], ',')) {
    summation.Read(operand++, term);
  }
  op.Give(summation.Result(sides.size() > 1 ? std::optional(sides[1])
                                            : std::nullopt));
}

void MultipliesFused(NodeFacts& op) {
  const auto factor = [&](size_t operand, const char* batch, const char* last) {
    Sizes shape = op.ShapeOf(operand);
    if (op.Flag(batch) && shape.size() > 2) {
      shape = shape.Part(1).Spliced(shape.size() - 2, 0, {shape[0]});
    }
    return op.Flag(last) ? WithLastTwoSwapped(shape) : shape;
  };
  const Sizes left = factor(0, "transBatchA", "transA");
  op.Give(MatrixProduct(op, left, factor(1, "transBatchB", "transB"), 1));
}

Formula FusedGemm(NodeReader& op) {
  return Activated(op, ApplyWithAttributes("Gemm", {In(0), In(1), In(2)}));
}

Formula FusedMatMul(NodeReader& op) {
  // With weights, the factor may have come from before the layer.
  if (op.Flag("transA") || op.Flag("transB") || op.Flag("transBatchA") ||
      op.Flag("transBatchB") || op.operand_count() != 2 || !op.HasOperand(1) ||
      op.module().data(op.Operand(1)).valid()) {
    return {};
  }
  return Apply("Mul", {Apply("MatMul", {In(0), In(1)}), Alpha()});
}

}  // namespace

Formula Activated(NodeReader& op, Formula value) {
  const std::string_view activation = op.Text("activation", "");
  return activation.empty() ? value : Apply(activation, {std::move(value)});
}

void MultiplyGenerally(NodeFacts& op, size_t weights, size_t bias) {
  constexpr int64_t kFirstOpsetWithAnyRank = 29;
  const bool has_any_rank = op.module().dialect(op.node()) == "onnx" &&
                            op.opset() >= kFirstOpsetWithAnyRank;
  const Sizes left =
      op.HasRank(0) || has_any_rank ? op.ShapeOf(0) : op.ShapeOf(0, 2);
  const Sizes right = op.ShapeOf(weights, 2);
  if (left.size() != 2 && !has_any_rank) op.GiveUp();
  const Sizes shape = MatrixProduct(
      op, op.Flag("transA") ? WithLastTwoSwapped(left) : left,
      op.Flag("transB") ? WithLastTwoSwapped(right) : right, weights);
  if (op.HasRank(bias)) op.Broadcast(shape, op.ShapeOf(bias), bias);
  op.Give(shape);
}

void AddOnnxProducts(Table& table) {
  table.Add("MatMul", Multiplies<1>).Is(Role::kMatrix).Reads({"", "weight"});
  table.Add("Gemm", MultipliesGenerally)
      .Is(Role::kMatrix)
      .Reads({"", "weight", "bias"})
      .Default("alpha", 1.0F)
      .Default("beta", 1.0F)
      .Default("broadcast", 0)
      .Default("transA", 0)
      .Default("transB", 0);
  table.Add("GroupedMatMul", MultipliesByGroups).Default("transB", 0);
  table.Add("Einsum", SumsByEquation);
  table.Add("Det", HasDeterminant);
}

void AddMicrosoftProducts(Table& table) {
  table.Add("FusedGemm", MultipliesGenerally)
      .Means(FusedGemm)
      .Default("alpha", 1.0F)
      .Default("beta", 1.0F)
      .Default("transA", 0)
      .Default("transB", 0);
  table.Add("FusedMatMul", MultipliesFused)
      .Means(FusedMatMul)
      .Default("alpha", 1.0F)
      .Default("transA", 0)
      .Default("transB", 0)
      .Default("transBatchA", 0)
      .Default("transBatchB", 0);
  table.Add("FusedMatMulActivation", MultipliesFused)
      .Default("alpha", 1.0F)
      .Default("transA", 0)
      .Default("transB", 0)
      .Default("transBatchA", 0)
      .Default("transBatchB", 0);
  table.Add("TransposeMatMul", MultipliesFused)
      .Default("alpha", 1.0F)
      .Default("transA", 0)
      .Default("transB", 0);
  table.Add("GemmFastGelu", Multiplies<1>);
}

}  // namespace namekeep::dialects
