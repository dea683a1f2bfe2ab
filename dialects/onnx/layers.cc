// Convolutions, pools, products, normalisations and recurrent layers.

#include "namekeep/dialects/rules/layers.h"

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
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/moves.h"

namespace namekeep::dialects {
namespace {

// By the attributes, one for each axis of `kernel`.
std::vector<Window> WindowsOf(NodeFacts& op, const Sizes& kernel) {
  const size_t count = kernel.size();
  const auto list = [&](std::string_view name, size_t length, int64_t usual) {
    return op.Has(name) ? op.Ints(name, length, -kMaxSize)
                        : Integers(length, usual);
  };
  const Integers strides = list("strides", count, 1);
  const Integers dilations = list("dilations", count, 1);
  const std::string_view padding = op.Text("auto_pad", "NOTSET");
  const Integers pads =
      padding == "VALID" ? Integers(2 * count) : list("pads", 2 * count, 0);
  // A convolution has a group, or a default for it.
  const bool are_pools = !op.Has("group");
  std::vector<Window> windows(count);
  for (size_t i = 0; i < count; ++i) {
    windows[i] = {kernel[i],
                  strides[i],
                  dilations[i],
                  pads[i],
                  pads[count + i],
                  absl::StartsWith(padding, "SAME"),
                  op.Flag("ceil_mode"),
                  are_pools};
  }
  return windows;
}

// With the channels first, whatever the attribute "channels_last" says.
Sizes ImageOf(NodeFacts& op, size_t rank) {
  const Sizes shape = op.ShapeOf(0, rank);
  if (rank < 2) op.Fail(op.DescribeOperand(0), " must have channels");
  if (!op.Flag("channels_last")) return shape;
  return shape.WithoutLast(1).Spliced(1, 0, {shape.FromEnd(1)});
}

void GiveImage(NodeFacts& op, Sizes shape) {
  if (op.Flag("channels_last")) {
    shape = shape.Spliced(1, 1, {}).Then({shape[1]});
  }
  for (InferredType& result : op.results()) result.shape = shape;
}

Sizes SlideOver(NodeFacts& op, Sizes image, const Sizes& kernel) {
  size_t axis = 2;
  for (const Window& window : WindowsOf(op, kernel)) {
    image.Set(axis, Slide(op, image[axis], window));
    ++axis;
  }
  return image;
}

Sizes WeightsOf(NodeFacts& op, size_t operand) {
  Sizes weights = op.ShapeOf(
      operand, op.HasRank(operand) ? op.RankOf(operand) : op.RankOf(0));
  if (!op.Has("kernel_shape") || weights.size() < 2) return weights;
  return weights.Part(0, 2).Then(
      Sizes(op.Ints("kernel_shape", weights.size() - 2, 1)));
}

void Convolves(NodeFacts& op) { Convolve(op, 1); }

// The sizes of which `image` would be the convolution or pool.
Sizes SpreadOver(NodeFacts& op, Sizes image, const Sizes& kernel) {
  const Integers extra = op.Has("output_padding")
                             ? op.Ints("output_padding", kernel.size(), 0)
                             : Integers(kernel.size());
  op.Mixes(image.Part(1));
  size_t axis = 0;
  for (const Window& window : WindowsOf(op, kernel)) {
    const Size size = image[2 + axis];
    const Size whole = (size - 1) * window.stride + extra[axis] +
                       (window.size - 1) * window.dilation + 1;
    // No padding can add to it, and runtimes differ on what then happens.
    const Size kept =
        IsAtLeast(whole, size * window.stride) ? size * window.stride : Size();
    image.Set(2 + axis++,
              window.keeps_size ? kept : whole - window.before - window.after);
  }
  return image;
}

// With `sizes` for its last axes.
Sizes Resized(NodeFacts& op, const Sizes& from, Sizes image,
              const Sizes& sizes) {
  for (size_t place = 1; place <= sizes.size() && place + 2 <= image.size();
       ++place) {
    op.Note({AxisUse::kResizes, from.FromEnd(place), sizes.FromEnd(place)});
    image.Set(image.size() - place, sizes.FromEnd(place));
  }
  return image;
}

void ConvolvesBack(NodeFacts& op) {
  const Sizes weights = WeightsOf(op, 1);
  const Sizes image = ImageOf(op, weights.size());
  op.Same(image[1], weights[0], 1, "channels");
  const Sizes shape = SpreadOver(op, image, weights.Part(2))
                          .With(1, weights[1] * op.Int("group"));
  op.Give(op.Has("output_shape")
              ? Resized(op, image, shape, Sizes(op.Ints("output_shape")))
              : shape);
}

void Unpools(NodeFacts& op) {
  const Sizes kernel(op.Ints("kernel_shape"));
  const Sizes image = ImageOf(op, kernel.size() + 2);
  // Its indices count through the whole batch.
  op.Mixes(image);
  const Sizes shape = SpreadOver(op, image, kernel);
  op.Give(op.HasOperand(2) ? Resized(op, image, shape, op.List(2)) : shape);
}

void PoolsWithPlaces(NodeFacts& op) {
  Pools(op);
  // The indices count through the whole batch.
  if (op.result_count() > 1 && op.HasRank(0)) op.Mixes(op.ShapeOf(0));
}

void AlignsRegions(NodeFacts& op) {
  const Sizes image = op.ShapeOf(0, 4);
  op.Mixes(image);
  const Sizes size =
      op.Has("pooled_shape")
          ? Sizes(op.Ints("pooled_shape", 2, 1))
          : Sizes{op.Int("output_height"), op.Int("output_width")};
  op.Give(Sizes{op.ShapeOf(1, 2)[0], image[1]}.Then(size));
}

void MakesGrid(NodeFacts& op) {
  const Sizes image = Lengths(op.List(1));
  op.Give(image.Spliced(1, 1, {})
              .With(0, op.Same(op.ShapeOf(0, 3)[0], image[0], 1, "batches"))
              .Then({static_cast<int64_t>(image.size()) - 2}));
}

void FoldsColumns(NodeFacts& op) {
  const Sizes from = op.ShapeOf(0, 3);
  const Sizes image =
      Sizes{from[0], Divided(op, from[1], op.List(2).Product())}.Then(
          Lengths(op.List(1)));
  op.Mixes(from.Part(1));
  op.Same(from[2], SlideOver(op, image, op.List(2)).Part(2).Product(), 1,
          "blocks");
  op.Give(image);
}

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

// Its second operand has a parameter for each channel.
void NormalizesChannels(NodeFacts& op) {
  WithinSamples(op);
  if (!op.HasRank(1) || op.RankOf(1) != 1 || op.RankOf(0) < 2) return;
  op.Same(op.ShapeOf(0)[1], op.ShapeOf(1)[0], 1, "channels");
}

void NormalizesBatch(NodeFacts& op) {
  const Sizes& shape = op.ShapeOf(0);
  op.Give(shape);
  if (op.HasRank(1) && op.RankOf(1) == 1 && shape.size() > 1) {
    op.Same(shape[1], op.ShapeOf(1)[0], 1, "channels");
  }
  if (op.result_count() > 1 || op.Flag("training_mode")) op.Mixes(shape);
  for (size_t i = 1; i < op.result_count(); ++i) {
    op.Out(i).shape = op.In(3).shape;
  }
}

ElementType OfBatchNorm(NodeFacts& op, size_t result) {
  return op.In(result == 0 ? 0 : 3).element;
}

ElementType OfLayerNorm(NodeFacts& op, size_t result) {
  return result == 0 ? op.In(0).element : ElementIn(op, "stash_type");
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

Formula Activated(NodeReader& op, Formula value) {
  const std::string_view activation = op.Text("activation", "");
  return activation.empty() ? value : Apply(activation, {std::move(value)});
}

Formula FusedConv(NodeReader& op) {
  return Activated(
      op, Apply("Add",
                {ApplyWithAttributes("Conv", {In(0), In(1), In(2)}), In(3)}));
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

Formula BiasGelu(NodeReader& /*op*/) {
  return Apply("Gelu", {Apply("Add", {In(0), In(1)})});
}

Formula PlainGelu(NodeReader& /*op*/) { return Apply("Gelu", {In(0)}); }

Formula QuickGelu(NodeReader& /*op*/) {
  return Apply("Mul",
               {In(0), Apply("Sigmoid", {Apply("Mul", {In(0), Alpha()})})});
}

Formula SkipLayerNorm(NodeReader& /*op*/) {
  const Formula sum = Apply("Add", {Apply("Add", {In(0), In(4)}), In(1)});
  return ApplyWithAttributes("LayerNormalization",
                             {AlsoResult(3, sum), In(2), In(3)});
}

void SkipsAndNormalizes(NodeFacts& op) {
  WithParameters(op);
  op.Mixes(op.ShapeOf(0).FromEnd(1));
  op.Out(3).shape = op.Out(0).shape;
}

ElementType OfSkipNorm(NodeFacts& op, size_t result) {
  return result == 1 || result == 2 ? ElementType::kFloat32 : op.In(0).element;
}

}  // namespace

void Convolve(NodeFacts& op, size_t weights) {
  const Sizes filters = WeightsOf(op, weights);
  const Sizes image = ImageOf(op, filters.size());
  op.Mixes(image[1]);
  op.Same(image[1], filters[1] * op.Int("group"), weights, "channels");
  GiveImage(op, SlideOver(op, image, filters.Part(2)).With(1, filters[0]));
}

void Pools(NodeFacts& op) {
  const Sizes kernel(op.Ints("kernel_shape"));
  // Runtimes differ on whether the dilations count in that padding.
  if (absl::StartsWith(op.Text("auto_pad", ""), "SAME") &&
      op.Has("dilations") &&
      Sizes(op.Ints("dilations", kernel.size(), 1)).Product() != 1) {
    op.GiveUp();
  }
  GiveImage(op, SlideOver(op, ImageOf(op, kernel.size() + 2), kernel));
}

void PoolsGlobally(NodeFacts& op) {
  const Sizes image = ImageOf(op, op.RankOf(0));
  op.Mixes(image.Part(2));
  GiveImage(op,
            image.Part(0, 2).Then(Sizes::Repeated(image.Part(2).size(), 1)));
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

void SamplesGrid(NodeFacts& op) {
  const Sizes& grid = op.ShapeOf(1);
  const Sizes image = op.ShapeOf(0, grid.size());
  op.Mixes(image.Part(2));
  op.Give(Sizes{op.Same(image[0], grid[0], 1, "batches"), image[1]}.Then(
      grid.WithoutLast(1).Part(1)));
}

void NormalizesLayer(NodeFacts& op) {
  WithParameters(op);
  const Sizes& shape = op.ShapeOf(0);
  const size_t axis = op.Axis(op.Int("axis"), shape.size());
  op.Mixes(shape.Part(axis));
  for (size_t i = 1; i < op.result_count(); ++i) {
    op.Give(shape.Part(0, axis).Then(Sizes::Repeated(shape.size() - axis, 1)),
            i);
  }
}

void AddOnnxLayers(Table& table) {
  table.Add("Conv", Convolves)
      .Is(Role::kLayer)
      .Is(kHasFilters)
      .Reads({"", "weight", "bias"})
      .Default("auto_pad", "NOTSET")
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("ConvTranspose", ConvolvesBack)
      .Is(Role::kLayer)
      .Reads({"", "weight", "bias"})
      .Default("auto_pad", "NOTSET")
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("output_padding", 0)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("DeformConv", Convolves)
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("offset_group", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("AveragePool", Pools)
      .Is(Role::kLayer)
      .Default("auto_pad", "NOTSET")
      .Default("ceil_mode", 0)
      .Default("count_include_pad", 0)
      .Default("dilations", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("MaxPool", PoolsWithPlaces)
      .Gives(LikeFirstThen<ElementType::kInt64>)
      .Is(Role::kLayer)
      .Is(kMoves)
      .Default("auto_pad", "NOTSET")
      .Default("ceil_mode", 0)
      .Default("dilations", 1)
      .Default("pads", 0)
      .Default("storage_order", 0)
      .Default("strides", 1);
  table.Add("LpPool", Pools)
      .Default("auto_pad", "NOTSET")
      .Default("ceil_mode", 0)
      .Default("dilations", 1)
      .Default("p", 2.0F)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("MaxUnpool", Unpools).Default("pads", 0).Default("strides", 1);
  table.Add("GlobalAveragePool", PoolsGlobally);
  table.Add("GlobalLpPool", PoolsGlobally).Default("p", 2.0F);
  table.Add("GlobalMaxPool", PoolsGlobally).Is(kMoves);
  table.Add("MaxRoiPool", AlignsRegions).Default("spatial_scale", 1.0F);
  table.Add("RoiAlign", AlignsRegions)
      .Default("coordinate_transformation_mode", "half_pixel")
      .Default("mode", "avg")
      .Default("output_height", 1)
      .Default("output_width", 1)
      .Default("sampling_ratio", 0)
      .Default("spatial_scale", 1.0F);
  table.Add("AffineGrid", MakesGrid).Default("align_corners", 0);
  table.Add("GridSample", SamplesGrid)
      .Default("align_corners", 0)
      .Default("mode", "bilinear")
      .Default("mode", "linear", 20)
      .Default("padding_mode", "zeros");
  table.Add("Col2Im", FoldsColumns)
      .Default("dilations", 1)
      .Default("pads", 0)
      .Default("strides", 1);

  table.Add("MatMul", Multiplies<1>).Is(Role::kMatrix).Reads({"", "weight"});
  table.Add("Gemm", MultipliesGenerally)
      .Is(Role::kMatrix)
      .Is(kTakesFlatInput)
      .Reads({"", "weight", "bias"})
      .Default("alpha", 1.0F)
      .Default("beta", 1.0F)
      .Default("broadcast", 0)
      .Default("transA", 0)
      .Default("transB", 0);
  table.Add("GroupedMatMul", MultipliesByGroups).Default("transB", 0);
  table.Add("Einsum", SumsByEquation);
  table.Add("Det", HasDeterminant);

  table.Add("BatchNormalization", NormalizesBatch)
      .Gives(OfBatchNorm)
      .Is(Role::kAffine)
      .Reads({"", "weight", "bias", "running_mean", "running_var"})
      .Default("epsilon", 1e-05F)
      .Default("is_test", 0)
      .Default("momentum", 0.9F)
      .Default("spatial", 1)
      .Default("training_mode", 0);
  table.Add("InstanceNormalization", NormalizesChannels)
      .Reads({"", "weight", "bias"})
      .Default("epsilon", 1e-05F);
  table.Add("GroupNormalization", WithinSamples)
      .Reads({"", "weight", "bias"})
      .Default("epsilon", 1e-05F)
      .Default("stash_type", 1);
  table.Add("LayerNormalization", NormalizesLayer)
      .Gives(OfLayerNorm)
      .Reads({"", "weight", "bias"})
      .Default("axis", -1)
      .Default("epsilon", 1e-05F)
      .Default("stash_type", 1);
  table.Add("RMSNormalization", NormalizesLayer)
      .Gives(Like<1>)
      .Reads({"", "weight"})
      .Default("axis", -1)
      .Default("epsilon", 1e-05F)
      .Default("stash_type", 1);
  table.Add("LRN", WithinSamples)
      .Default("alpha", 1e-04F)
      .Default("beta", 0.75F)
      .Default("bias", 1.0F);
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

void AddMicrosoftLayers(Table& table) {
  table.Add("FusedConv", Convolves)
      .Means(FusedConv)
      .Default("auto_pad", "NOTSET")
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("pads", 0)
      .Default("strides", 1);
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
  table.Add("MaxpoolWithMask", Pools)
      .Default("auto_pad", "NOTSET")
      .Default("pads", 0)
      .Default("storage_order", 0)
      .Default("strides", 1);
  table.Add("GridSample", SamplesGrid)
      .Default("align_corners", 0)
      .Default("mode", "bilinear")
      .Default("padding_mode", "zeros");
  table.Add("BiasGelu", WithParameters).Means(BiasGelu);
  table.Add("Gelu", SameShape).Means(PlainGelu);
  table.Add("QuickGelu", SameShape).Means(QuickGelu).Default("alpha", 1.702F);
  table.AddEach({"BiasAdd", "FastGelu"}, WithParameters);
  table.Add("BiasSoftmax", WithinSamples).Default("axis", 1);
  table.Add("GroupNorm", WithinSamples)
      .Default("channels_last", 1)
      .Default("epsilon", 1e-05F);
  table.Add("SkipGroupNorm", WithinSamples)
      .Default("channels_last", 1)
      .Default("epsilon", 1e-05F);
  table.Add("SkipLayerNormalization", SkipsAndNormalizes)
      .Gives(OfSkipNorm)
      .Means(SkipLayerNorm)
      .Default("epsilon", 1e-12F);
  table.Add("SkipSimplifiedLayerNormalization", SkipsAndNormalizes)
      .Gives(OfSkipNorm)
      .Default("epsilon", 1e-12F);
}

}  // namespace namekeep::dialects
