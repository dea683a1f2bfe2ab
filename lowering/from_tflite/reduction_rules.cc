// Operators that work along an axis: they reduce, normalise or choose.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "absl/types/span.h"
#include "namekeep/lowering/from_tflite/tfl_rules.h"
#include "namekeep/lowering/nodes/elements.h"

namespace namekeep::lowering {
namespace {

Term Reduced(TflOperator& op, std::string_view how) {
  return op.In(0).Reduce(how, op.Constants(1), op.Option("keep_dims") != 0);
}

Results Mean(TflOperator& op) { return Reduced(op, "Mean"); }
Results Sum(TflOperator& op) { return Reduced(op, "ReduceSum"); }
Results Product(TflOperator& op) { return Reduced(op, "ReduceProd"); }
// LiteRT starts from the type's least or greatest number, which shows where an
// axis is empty. onnxruntime compares only the low half of an int64.
Results Extreme(TflOperator& op) {
  const bool is_max = op.name() == "REDUCE_MAX";
  const Term x = op.In(0);
  const Integers axes = op.Constants(1);
  Term y =
      (x.element() == ElementType::kInt64 ? x.Cast(ElementType::kFloat64) : x)
          .Reduce(is_max ? "ReduceMax" : "ReduceMin", axes,
                  op.Option("keep_dims") != 0);
  const auto may_be_empty = [&](int64_t axis) {
    return x.size(x.Axis(axis)).dim().size.value_or(0) == 0;
  };
  if (x.element() == ElementType::kFloat32 &&
      std::any_of(axes.begin(), axes.end(), may_be_empty)) {
    y = y.With(is_max ? "Max" : "Min",
               is_max ? std::numeric_limits<float>::lowest()
                      : std::numeric_limits<float>::max());
  }
  return y.Cast(x.element());
}

// By counting, which is right for an empty axis too.
Results AnyOrAll(TflOperator& op) {
  const bool is_any = op.name() == "REDUCE_ANY";
  const Term hits =
      (is_any ? op.In(0) : op.In(0).Apply("Not")).Cast(ElementType::kInt32);
  return hits.Reduce("ReduceSum", op.Constants(1), op.Option("keep_dims") != 0)
      .With(is_any ? "Greater" : "Equal", 0);
}

Results Argument(TflOperator& op) {
  return op.In(0)
      .Apply(op.name() == "ARG_MAX" ? "ArgMax" : "ArgMin",
             {{"axis", op.Number(1)}, {"keepdims", 0}})
      .Cast(op.ResultElement(0, ElementType::kInt64));
}

Results CumSum(TflOperator& op) {
  const Term x = op.In(0);
  return x.With("CumSum", op.Scalar(static_cast<int64_t>(x.Axis(op.Number(1)))),
                {{"exclusive", op.Option("exclusive") != 0 ? 1 : 0},
                 {"reverse", op.Option("reverse") != 0 ? 1 : 0}});
}

Results Softmax(TflOperator& op) {
  const double beta = op.Real("beta", 0);
  const Term x = op.In(0);
  return (beta != 1 ? x * beta : x).Apply("Softmax", {{"axis", -1}});
}

Results LogSoftmax(TflOperator& op) {
  return op.In(0).Apply("LogSoftmax", {{"axis", -1}});
}

Results L2Normalization(TflOperator& op) {
  const Term x = op.In(0);
  return x / x.Reduce("ReduceL2", {-1}, true).With("Max", 1e-6);
}

Results LocalResponseNormalization(TflOperator& op) {
  const int64_t size =
      2 * std::clamp<int64_t>(op.Option("radius"), 0, kMaxSize) + 1;
  const double alpha = op.Real("alpha", 0);
  const double beta = op.Real("beta", 0);
  if (!(alpha > 0) || !(beta > 0)) {
    op.Fail("its alpha and beta must be above 0");
  }
  op.ShapeOf(op.Operand(0), 4);
  return op.In(0)
      .MoveAxis(3, 1)
      .Apply("LRN", {{"size", size},
                     {"alpha", alpha * static_cast<double>(size)},
                     {"beta", beta},
                     {"bias", op.Real("bias", 0)}})
      .MoveAxis(1, 3);
}

Results TopK(TflOperator& op) {
  const Term x = op.In(0);
  const Size count = op.ElementsOf(op.Stored(1).Cast(ElementType::kInt64))[0];
  if (const Size most = x.size(x.rank() - 1);
      count.is_fixed() && most.is_fixed() && count.number() > most.number()) {
    op.Fail(op.Describe(x.id()), " has no ", count.number(), " greatest");
  }
  const Terms top =
      op.MakeSeveral("TopK", {x, op.Vector({count})}, 2, {{"axis", -1}});
  const Shape shape = x.sizes().Replacing(x.rank() - 1, count).dims();
  return Terms{top[0].Having(shape), top[1].Having(shape).Cast(op.ResultElement(
                                         1, ElementType::kInt32))};
}

Results Unique(TflOperator& op) {
  const Term x = op.In(0);
  op.ShapeOf(x.id(), 1);
  // onnxruntime has a kernel for few types.
  const Terms found = op.MakeSeveral(
      "Unique", {IsWhole(x.element()) ? x.Cast(ElementType::kInt64) : x}, 3,
      {{"sorted", 0}});
  return Terms{found[0].Cast(x.element()),
               found[2].Having(x.shape()).Cast(
                   op.ResultElement(1, ElementType::kInt32))};
}

// Its results are filled up with zeros.
Results NonMaxSuppression(TflOperator& op) {
  const bool gives_scores = op.name() == "NON_MAX_SUPPRESSION_V5";
  if (gives_scores) {
    const TensorId sigma =
        op.HasOperand(5) ? op.module().data(op.Operand(5)) : TensorId();
    std::string storage;
    if (!sigma.valid() ||
        op.module()
                .TensorBytes(sigma, storage)
                .value_or("?")
                .find_first_not_of('\0') != std::string_view::npos) {
      op.Fail(
          "not supported: soft suppression; its sigma must be a constant 0");
    }
  }
  const Size most = op.Elements(2, 1)[0];
  // LiteRT suppresses at the threshold itself, and ONNX only above it.
  const Term overlap =
      op.In(3).Reshape({1}) * (1 - std::numeric_limits<float>::epsilon());
  const Term rows = op.Make(
      "NonMaxSuppression", {op.In(0).Unsqueeze({0}), op.In(1).Unsqueeze({0, 1}),
                            op.Vector({most}), overlap, op.In(4).Reshape({1})});
  const Term chosen = rows.Gather(op.Scalar(2), 1);
  const Size count = chosen.size(0);
  const auto filled = [&](const Term& x) {
    return x.Pad({0}, {most - count}).Having({most.dim()});
  };
  Terms results = {filled(chosen).Cast(ElementType::kInt32)};
  if (gives_scores) results.push_back(filled(op.In(1).Gather(chosen, 0)));
  results.push_back(op.Scalar(count).Cast(ElementType::kInt32));
  return results;
}

constexpr TflRule kReductionRules[] = {
    {"ARG_MAX", Argument, Scaling::kNone},
    {"ARG_MIN", Argument, Scaling::kNone},
    {"CUMSUM", CumSum},
    {"L2_NORMALIZATION", L2Normalization},
    {"LOCAL_RESPONSE_NORMALIZATION", LocalResponseNormalization},
    {"LOG_SOFTMAX", LogSoftmax},
    {"MEAN", Mean},
    {"NON_MAX_SUPPRESSION_V4", NonMaxSuppression},
    {"NON_MAX_SUPPRESSION_V5", NonMaxSuppression},
    {"REDUCE_ALL", AnyOrAll},
    {"REDUCE_ANY", AnyOrAll},
    {"REDUCE_MAX", Extreme, Scaling::kStored},
    {"REDUCE_MIN", Extreme, Scaling::kStored},
    {"REDUCE_PROD", Product},
    {"SOFTMAX", Softmax},
    {"SUM", Sum},
    {"TOPK_V2", TopK, Scaling::kNone},
    {"UNIQUE", Unique, Scaling::kNone},
};

}  // namespace

absl::Span<const TflRule> ReductionRules() { return kReductionRules; }

}  // namespace namekeep::lowering
