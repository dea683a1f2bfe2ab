// Layers with state.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/types/span.h"
#include "namekeep/lowering/from_tflite/lstm_cell.h"
#include "namekeep/lowering/from_tflite/tfl_rules.h"

namespace namekeep::lowering {
namespace {

// From one step's part of the input and the state to the next state, whose
// first tensor is the step's output.
using StepFunction = absl::FunctionRef<Terms(const Term&, const Terms&)>;

// Returns all outputs, and then the last state. `x` is [batch, depth] for a
// single step, and else has an axis for time too.
Terms Recur(TflOperator& op, const Term& x, Terms state, bool is_backward,
            StepFunction step) {
  const size_t time = op.Option("time_major") != 0 ? 0 : 1;
  const bool is_sequence = absl::StrContains(op.name(), "SEQUENCE");
  op.ShapeOf(x.id(), is_sequence ? 3 : 2);
  const Size batch = x.size(is_sequence ? 1 - time : 0);
  std::vector<Sizes> stored;
  for (Term& each : state) {
    stored.push_back(each.sizes());
    if (each.rank() != 2) each = each.Reshape({batch, -1});
  }
  const Integers time_axis = is_sequence ? AxesFrom(time, 1) : Integers();
  Terms results;
  if (!is_sequence || x.size(time).Is(1)) {
    results = step(x.Squeeze(time_axis), state);
    results.insert(results.begin(), results[0].Unsqueeze(time_axis));
  } else {
    const std::vector<Cut> order = {is_backward ? Cut{time, -1, INT64_MIN, -1}
                                                : Cut()};
    const Term inputs = x.Slice(order);
    results = op.Loop(x.size(time), state,
                      [&](const Term& index, const Terms& carried) {
                        Terms next = step(inputs.Gather(index, time), carried);
                        next.push_back(next[0]);
                        return next;
                      });
    results.insert(results.begin(),
                   results.back().MoveAxis(0, time).Slice(order));
    results.pop_back();
  }
  for (size_t i = 0; i < stored.size(); ++i) {
    if (stored[i].size() != 2) {
      results[1 + i] = results[1 + i].Reshape(stored[i]);
    }
  }
  return results;
}

Terms LstmDirection(TflOperator& op, size_t first, size_t state,
                    bool is_backward) {
  LstmCell cell(op, first, state);
  const Term projected = cell.Project(op.In(0));
  Terms results = Recur(op, projected, {op.In(state), op.In(state + 1)},
                        is_backward, [&](const Term& x, const Terms& carried) {
                          return cell.Step(x, carried);
                        });
  // The output has the integers of the state, whatever scale it states.
  if (const auto given = op.QuantizationOf(op.Operand(state));
      given.has_value()) {
    results[0] = op.Quantize(results[0], op.Stored(state).element(), *given)
                     .Apply("Identity");
  }
  return results;
}

// Its operands, from `first`: weights, recurrent weights, bias and state.
Terms RnnDirection(TflOperator& op, size_t first, bool is_backward) {
  const Term projected =
      op.In(0).With("MatMul", FoldedParameter(op, first).Transpose({1, 0})) +
      op.In(first + 2);
  const Term weights = FoldedParameter(op, first + 1).Transpose({1, 0});
  return Recur(
      op, projected, {op.In(first + 3)}, is_backward,
      [&](const Term& x, const Terms& state) {
        return Terms{op.Activated(x + state[0].With("MatMul", weights))};
      });
}

Terms BothDirections(TflOperator& op, Terms forward, const Terms& backward) {
  if (op.Option("merge_outputs") != 0) {
    forward[0] = op.Concat({forward[0], backward[0]}, 2);
  } else {
    forward.insert(forward.begin() + 1, backward[0]);
  }
  forward.insert(forward.end(), backward.begin() + 1, backward.end());
  return forward;
}

Results Lstm(TflOperator& op) { return LstmDirection(op, 1, 18, false); }

Results BidirectionalLstm(TflOperator& op) {
  Terms forward = LstmDirection(op, 1, 35, false);
  return BothDirections(op, std::move(forward),
                        LstmDirection(op, 18, 37, true));
}

Results Rnn(TflOperator& op) { return RnnDirection(op, 1, false); }

Results BidirectionalRnn(TflOperator& op) {
  Terms forward = RnnDirection(op, 1, false);
  return BothDirections(op, std::move(forward), RnnDirection(op, 5, true));
}

// The state has the last few results of each filter.
Results Svdf(TflOperator& op) {
  const std::optional<Quantization> grid = op.QuantizationOf(op.Operand(4));
  const Term x = op.In(0);
  const Term time_weights =
      grid.has_value() ? op.Stored(2) : FoldedParameter(op, 2);
  op.ShapeOf(time_weights.id(), 2);
  const Sizes memory = {x.size(0), time_weights.size(0), time_weights.size(1)};
  Term newest =
      x.With("MatMul", FoldedParameter(op, 1).Transpose({1, 0})).Unsqueeze({2});
  if (grid.has_value()) {
    newest = op.Quantize(newest, op.Stored(4).element(), *grid);
  }
  const Term state =
      op.Concat({op.Stored(4).Reshape(memory).Slice({{2, 1}}), newest}, 2);
  const Term next = state.Reshape(op.Stored(4).sizes());

  const int64_t rank = op.PositiveOption("rank");
  const ElementType sums = grid.has_value() ? ElementType::kInt64 : x.element();
  Term y = (state.Cast(sums) * time_weights.Cast(sums))
               .Reshape({memory[0], memory[1] / rank, memory[2] * rank})
               .Reduce("ReduceSum", {2}, false);
  if (op.HasOperand(3)) y = y + op.Stored(3).Cast(sums);
  if (!grid.has_value()) return Terms{op.Activated(y), next};
  // LiteRT's sums wrap around, and it leaves the activation to the output's
  // range.
  return Terms{
      op.Dequantize(y.Cast(ElementType::kInt32), op.ScalesOfProduct(4, 2)),
      next};
}

constexpr TflRule kRecurrentRules[] = {
    {"BIDIRECTIONAL_SEQUENCE_LSTM", BidirectionalLstm, Scaling::kReal, 4, 35},
    {"BIDIRECTIONAL_SEQUENCE_RNN", BidirectionalRnn, Scaling::kReal, 2, 4, 4},
    {"LSTM", Lstm, Scaling::kReal, 2, 18},
    {"RNN", Rnn, Scaling::kReal, 1, 4},
    {"SVDF", Svdf, Scaling::kReal, 1, 4},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", Lstm, Scaling::kReal, 2, 18},
    {"UNIDIRECTIONAL_SEQUENCE_RNN", Rnn, Scaling::kReal, 1, 4},
};

}  // namespace

absl::Span<const TflRule> RecurrentRules() { return kRecurrentRules; }

}  // namespace namekeep::lowering
