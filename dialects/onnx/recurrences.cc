// Recurrent layers.

#include <cstddef>
#include <string_view>
#include <vector>

#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/onnx/rows.h"

namespace namekeep::dialects {

void Recurs(NodeFacts& op) {
  constexpr size_t kLengths = 4;
  const bool is_batch_first = op.Flag("layout");
  const Sizes input = op.ShapeOf(0, 3);
  const Size steps = input[is_batch_first ? 1 : 0];
  Size batch = input[is_batch_first ? 0 : 1];
  const Size directions = op.Text("direction") == "bidirectional" ? 2 : 1;
  const Size hidden =
      op.Has("hidden_size") ? op.Int("hidden_size") : op.ShapeOf(2, 3)[2];
  op.Mixes({steps, input[2]});
  op.ReadsUpTo(kLengths, steps);
  // Quantised weights are stored transposed.
  op.Same(input[2], op.ShapeOf(1, 3)[IsWhole(op.In(1).element) ? 1 : 2], 1,
          "features");
  for (size_t i = kLengths; i < kLengths + 3; ++i) {
    if (!op.HasRank(i)) continue;
    batch =
        op.Same(batch, op.ShapeOf(i)[i == kLengths || is_batch_first ? 0 : 1],
                i, "batches");
  }
  for (InferredType& result : op.results()) {
    result.shape = is_batch_first ? Sizes{batch, directions, hidden}
                                  : Sizes{directions, batch, hidden};
  }
  op.Give(is_batch_first ? Sizes{batch, steps, directions, hidden}
                         : Sizes{steps, directions, batch, hidden});
}

void AddOnnxRecurrences(Table& table) {
  table.Add("GRU", Recurs)
      .Reads({"", "weight", "recurrent_weight", "bias", "lengths", "initial_h"})
      .Default("direction", "foward")
      .Default("direction", "forward", 3)
      .Default("layout", 0)
      .Default("linear_before_reset", 0)
      .Default("output_sequence", 0);
  table.Add("LSTM", Recurs)
      .Reads({"", "weight", "recurrent_weight", "bias", "lengths", "initial_h"})
      .Default("direction", "forward")
      .Default("input_forget", 0)
      .Default("layout", 0)
      .Default("output_sequence", 0);
  table.Add("RNN", Recurs)
      .Reads({"", "weight", "recurrent_weight", "bias", "lengths", "initial_h"})
      .DefaultList("activations", std::vector<std::string_view>{"Tanh", "Tanh"})
      .Default("direction", "forward")
      .Default("layout", 0)
      .Default("output_sequence", 0);
}

}  // namespace namekeep::dialects
