// Convolutions, pools and the other operators that read parts of an image.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/layers.h"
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
  Sizes shape = op.ShapeOf(0, rank);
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

Formula FusedConv(NodeReader& op) {
  return Activated(
      op, Apply("Add",
                {ApplyWithAttributes("Conv", {In(0), In(1), In(2)}), In(3)}));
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

void SamplesGrid(NodeFacts& op) {
  const Sizes& grid = op.ShapeOf(1);
  const Sizes image = op.ShapeOf(0, grid.size());
  op.Mixes(image.Part(2));
  op.Give(Sizes{op.Same(image[0], grid[0], 1, "batches"), image[1]}.Then(
      grid.WithoutLast(1).Part(1)));
}

void AddOnnxWindows(Table& table) {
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
}

void AddMicrosoftWindows(Table& table) {
  table.Add("FusedConv", Convolves)
      .Means(FusedConv)
      .Default("auto_pad", "NOTSET")
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("MaxpoolWithMask", Pools)
      .Default("auto_pad", "NOTSET")
      .Default("pads", 0)
      .Default("storage_order", 0)
      .Default("strides", 1);
  table.Add("GridSample", SamplesGrid)
      .Default("align_corners", 0)
      .Default("mode", "bilinear")
      .Default("padding_mode", "zeros");
}

}  // namespace namekeep::dialects
