// Convolutions, pools, products and recurrent layers.

#include "namekeep/dialects/rules/layers.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "namekeep/dialects/rules/moves.h"
#include "namekeep/dialects/tfl/rows.h"
#include "namekeep/ir/escape.h"

namespace namekeep::dialects {
namespace {

// The letters of the spatial axes, as options spell them.
std::string_view LettersOf(const Sizes& kernel) {
  return kernel.size() == 3 ? "dhw" : "hw";
}

// For a tensor with its channels last.
Sizes Slid(NodeFacts& op, Sizes image, const Sizes& kernel) {
  constexpr int64_t kSamePadding = 0;
  size_t axis = 1;
  for (const char letter : LettersOf(kernel)) {
    const std::string_view name(&letter, 1);
    Window window = {kernel[axis - 1], op.Int(absl::StrCat("stride_", name)),
                     op.Int(absl::StrCat("dilation_", name, "_factor"), 1)};
    window.keeps_size = op.Int("padding", kSamePadding) == kSamePadding;
    window.is_pool = op.Has("filter_width");
    image.Set(axis, Slide(op, image[axis], window));
    ++axis;
  }
  op.Mixes(image.FromEnd(1));
  return image;
}

void Convolves2D(NodeFacts& op) {
  const Sizes image = op.ShapeOf(0, 4);
  const Sizes filters = op.ShapeOf(1, 4);
  const Size groups = Divided(op, image[3], filters[3]);
  // The kernel would take more channels for more groups.
  if (IsFrom(groups, kFromEdited)) {
    op.Note({AxisUse::kResizes, image[3], AtOldSizes(image[3])});
  }
  op.Give(Slid(op, image, filters.Part(1, 2)).With(3, filters[0]));
}

void ConvolvesEachChannel(NodeFacts& op) {
  const Sizes image = op.ShapeOf(0, 4);
  const Sizes filters = op.ShapeOf(1, 4);
  op.Note({AxisUse::kResizes, image[3], AtOldSizes(image[3])});
  op.Give(Slid(op, image, filters.Part(1, 2)).With(3, filters[3]));
}

void Convolves3D(NodeFacts& op) {
  const Sizes image = op.ShapeOf(0, 5);
  const Sizes filters = op.ShapeOf(1, 5);
  op.Same(image[4], filters[3], 1, "channels");
  op.Give(Slid(op, image, filters.Part(0, 3)).With(4, filters[4]));
}

// The first operand lists the result's sizes, and the third is the input.
template <size_t kRank>
void ConvolvesBackTo(NodeFacts& op) {
  const Sizes wanted = Lengths(op.List(0));
  const Sizes filters = op.ShapeOf(1, kRank);
  const Sizes image = op.ShapeOf(2, kRank);
  op.Mixes(image.Part(1));
  op.Same(image.FromEnd(1), filters.FromEnd(1), 2, "channels");
  if (!op.MayEqual(image[0], wanted[0])) {
    op.Fail(op.DescribeOperand(2), " cannot give the shape ",
            Escape(wanted.Text()));
  }
  for (size_t axis = 1; axis + 1 < kRank; ++axis) {
    op.Note({AxisUse::kResizes, image[axis], wanted[axis]});
  }
  op.Give(wanted);
}

void Pools2D(NodeFacts& op) {
  op.Give(Slid(op, op.ShapeOf(0, 4),
               {op.Int("filter_height"), op.Int("filter_width")}));
}

void ConnectsFully(NodeFacts& op) {
  const Sizes& from = op.ShapeOf(0);
  const Sizes weights = op.ShapeOf(1, 2);
  if (op.Flag("keep_num_dims")) {
    return op.Give(MatrixProduct(op, from, WithLastTwoSwapped(weights), 1));
  }
  const std::optional<Sizes> rows = Reshaped(from, {-1, weights[1]});
  if (!rows.has_value()) {
    return op.FailOnBoth(1, "have rows of different lengths");
  }
  op.Regroups(*rows);
  op.Give(rows->With(1, weights[0]));
}

void MultipliesBatches(NodeFacts& op) {
  const auto factor = [&](size_t operand, std::string_view flag) {
    return op.Flag(flag) ? WithLastTwoSwapped(op.ShapeOf(operand))
                         : op.ShapeOf(operand);
  };
  op.Give(MatrixProduct(op, factor(0, "adj_x"), factor(1, "adj_y"), 1));
}

// The operands that a recurrent layer has for one direction.
struct Direction {
  size_t input_weights;
  size_t recurrent_weights;
  size_t state;
};

// The shape of that direction's result.
Sizes Recur(NodeFacts& op, const Direction& direction) {
  const Sizes& input = op.ShapeOf(0);
  const Size batch = input[input.size() == 3 && op.Flag("time_major") ? 1 : 0];
  const Size units = op.ShapeOf(direction.recurrent_weights, 2)[1];
  if (input.size() == 3) op.Mixes(input[op.Flag("time_major") ? 0 : 1]);
  op.Same(input.FromEnd(1), op.ShapeOf(direction.input_weights, 2)[1],
          direction.input_weights, "features");
  op.Same(batch * units, op.ShapeOf(direction.state).Product(), direction.state,
          "batches");
  return input.With(input.size() - 1, units);
}

void GiveBoth(NodeFacts& op, const Sizes& forward, const Sizes& backward) {
  op.Give(op.Flag("merge_outputs") ? forward.With(2, forward[2] + backward[2])
                                   : forward);
  op.Give(backward, 1);
}

void RecursSimply(NodeFacts& op) { op.Give(Recur(op, {1, 2, 4})); }

void RecursWithCells(NodeFacts& op) {
  // The basic kernel has other operands.
  if (op.Flag("kernel_type")) return op.GiveUp();
  op.Give(Recur(op, {4, 8, 18}));
}

void RecursSimplyBothWays(NodeFacts& op) {
  GiveBoth(op, Recur(op, {1, 2, 4}), Recur(op, {5, 6, 8}));
}

void RecursWithCellsBothWays(NodeFacts& op) {
  GiveBoth(op, Recur(op, {4, 8, 35}), Recur(op, {21, 25, 37}));
}

void FiltersOverTime(NodeFacts& op) {
  const Sizes input = op.ShapeOf(0, 2);
  const Sizes features = op.ShapeOf(1, 2);
  op.Same(input[1], features[1], 1, "features");
  op.Give({op.Same(input[0], op.ShapeOf(4, 2)[0], 4, "batches"),
           FloorDiv(features[0], op.Int("rank"))});
}

}  // namespace

void AddTflLayers(Table& table) {
  table.Add("CONV_2D", Convolves2D)
      .Is(Role::kLayer)
      .Reads({"", "weight", "bias"});
  table.Add("DEPTHWISE_CONV_2D", ConvolvesEachChannel)
      .Is(Role::kLayer)
      .Reads({"", "weight", "bias"});
  table.Add("CONV_3D", Convolves3D).Reads({"", "weight", "bias"});
  table.Add("TRANSPOSE_CONV", ConvolvesBackTo<4>)
      .Is(Role::kLayer)
      .Reads({"shape", "weight", "", "bias"});
  table.Add("CONV_3D_TRANSPOSE", ConvolvesBackTo<5>);
  table.AddEach({"AVERAGE_POOL_2D", "L2_POOL_2D", "MAX_POOL_2D"}, Pools2D);
  table.Add("FULLY_CONNECTED", ConnectsFully)
      .Is(Role::kLayer)
      .Reads({"", "weight", "bias"});
  table.Add("BATCH_MATMUL", MultipliesBatches).Reads({"", "weight"});
  table.AddEach({"RNN", "UNIDIRECTIONAL_SEQUENCE_RNN"}, RecursSimply);
  table.AddEach({"LSTM", "UNIDIRECTIONAL_SEQUENCE_LSTM"}, RecursWithCells);
  table.Add("BIDIRECTIONAL_SEQUENCE_RNN", RecursSimplyBothWays);
  table.Add("BIDIRECTIONAL_SEQUENCE_LSTM", RecursWithCellsBothWays);
  table.Add("SVDF", FiltersOverTime);
}

}  // namespace namekeep::dialects
