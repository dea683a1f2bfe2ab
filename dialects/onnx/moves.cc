// Operators that rearrange or pick elements.

#include "namekeep/dialects/rules/moves.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/indexing.h"
#include "namekeep/dialects/rules/layers.h"

namespace namekeep::dialects {
namespace {

// A list of that length, where its own is not known.
Sizes ListOfLength(NodeFacts& op, size_t operand, size_t length) {
  return op.HasRank(operand) && op.ShapeOf(operand).Numbers().has_value()
             ? op.List(operand)
             : Sizes::Repeated(length);
}

// Those of the operand or of the attribute "axes", else the first `count`.
Sizes AxesOrFirst(NodeFacts& op, size_t operand, size_t count) {
  if (std::optional<Sizes> axes = op.List(operand, "axes")) return *axes;
  Sizes first;
  while (first.size() < count) first.Add(static_cast<int64_t>(first.size()));
  return first;
}

void Flattens(NodeFacts& op) {
  if (!op.HasRank(0)) return op.Give({Size(), Size()});
  const Sizes& from = op.ShapeOf(0);
  const int64_t given = op.Int("axis");
  const size_t axis = op.Axis(given, from.size() + (given < 0 ? 0 : 1));
  const Sizes shape = {from.Part(0, axis).Product(), from.Part(axis).Product()};
  op.Regroups(shape);
  op.Give(shape);
  op.KeepElements();
}

void Transposes(NodeFacts& op) {
  if (op.Has("perm")) return Transpose(op, Sizes(op.Ints("perm")));
  Sizes reversed;
  for (size_t i = op.RankOf(0); i > 0; --i) {
    reversed.Add(static_cast<int64_t>(i) - 1);
  }
  Transpose(op, reversed);
}

void GathersElements(NodeFacts& op) {
  const Sizes& shape = op.ShapeOf(1);
  op.Give(shape);
  if (!op.HasRank(0)) return;
  const size_t axis = op.Axis(op.Int("axis"), shape.size());
  const Sizes from = op.ShapeOf(0, shape.size());
  for (size_t i = 0; i < shape.size(); ++i) {
    // Fewer indices leave out the rest of an axis.
    i == axis ? Picks(op, 0, 1, from[i])
              : op.Note({AxisUse::kResizes, from[i], shape[i]});
  }
}

void ScattersElements(NodeFacts& op) {
  AlongAxis(op);
  if (!op.HasRank(1) || !op.HasRank(2)) return;
  const size_t axis = op.Axis(op.Int("axis"), op.RankOf(0));
  for (size_t i = 0; i < op.RankOf(1); ++i) {
    op.Same(op.ShapeOf(1)[i], op.ShapeOf(2)[i], 2, "sizes");
    if (i == axis) continue;
    op.Note({AxisUse::kResizes, op.ShapeOf(0)[i], op.ShapeOf(1)[i]});
  }
}

void UpdatesCache(NodeFacts& op) {
  AlongAxis(op);
  if (op.HasRank(1)) op.Same(op.ShapeOf(0)[0], op.ShapeOf(1)[0], 1, "batches");
}

void Compresses(NodeFacts& op) {
  if (!op.Has("axis")) return Unforeseen<1>(op);
  AlongAxis(op);
  op.Give(op.ShapeOf(0).With(op.Axis(op.Int("axis"), op.RankOf(0)), Size()));
}

void FindsUnique(NodeFacts& op) {
  if (op.Has("axis")) Compresses(op);
  const Sizes distinct = op.Out(0).shape.value_or(Sizes{Size()});
  Unforeseen<1>(op);
  op.Give(distinct);
  if (!op.HasRank(0)) return;
  const Sizes& from = op.ShapeOf(0);
  op.Give({op.Has("axis") ? from[op.Axis(op.Int("axis"), from.size())]
                          : from.Product()},
          2);
}

void MarksOne(NodeFacts& op) { OneHot(op, op.Int("axis")); }

void SuppressesBoxes(NodeFacts& op) {
  Unforeseen<2>(op);
  op.Give({Size(), 3});
  op.Same(op.ShapeOf(0, 3)[1], op.ShapeOf(1, 3)[2], 1, "boxes");
}

void CropsOrPads(NodeFacts& op) {
  Sizes shape = op.ShapeOf(0);
  const std::vector<size_t> axes =
      op.Axes(AxesOrFirst(op, 2, shape.size()), shape.size());
  const Sizes wanted = ListOfLength(op, 1, axes.size());
  for (size_t i = 0; i < axes.size(); ++i) {
    op.Note({AxisUse::kResizes, shape[axes[i]], wanted[i]});
    if (shape[axes[i]] != wanted[i]) op.Mixes(shape[axes[i]]);
    shape.Set(axes[i], wanted[i]);
  }
  op.Give(std::move(shape));
}

void MovesDepthToSpace(NodeFacts& op) {
  const Sizes from = op.ShapeOf(0, 4);
  const Size block = op.Int("blocksize");
  op.Mixes(from.Part(1));
  op.Give({from[0], Divided(op, from[1], block * block), from[2] * block,
           from[3] * block});
}

void MovesSpaceToDepth(NodeFacts& op) {
  const Sizes from = op.ShapeOf(0, 4);
  const Size block = op.Int("blocksize");
  op.Mixes(from.Part(1));
  op.Give({from[0], from[1] * block * block, Divided(op, from[2], block),
           Divided(op, from[3], block)});
}

// Unknown where rounding in 32 and in 64 bits would differ.
Size ScaledSize(Size size, const Element& scale) {
  constexpr int64_t kFinestFraction = 1 << 10;
  if (!scale.whole.is_unknown()) return size * scale.whole;
  if (!scale.real.has_value()) return {};
  if (size.is_number()) {
    if (*size.number() > kMaxSize) return {};
    const double product = static_cast<double>(*size.number()) * *scale.real;
    const auto whole = static_cast<int64_t>(product);
    return whole == static_cast<int64_t>(static_cast<float>(product)) ? whole
                                                                      : Size();
  }
  const double parts = *scale.real * kFinestFraction;
  return std::trunc(parts) == parts
             ? FloorDiv(size * static_cast<int64_t>(parts), kFinestFraction)
             : Size();
}

// The sizes at which it keeps its proportions.
Sizes Proportional(const Sizes& from, const Sizes& bounds, bool is_within) {
  const std::optional<Integers> old = from.Numbers();
  const std::optional<Integers> wanted = bounds.Numbers();
  if (!old.has_value() || !wanted.has_value() ||
      old->size() != wanted->size() || !IsAtLeast(from.Product(), 1) ||
      !IsAtLeast(kMaxSize, from.Product() * bounds.Product())) {
    return Sizes::Repeated(from.size());
  }
  std::optional<float> scale;
  for (size_t i = 0; i < old->size(); ++i) {
    const float own =
        static_cast<float>((*wanted)[i]) / static_cast<float>((*old)[i]);
    if (!scale.has_value() || (own < *scale) == is_within) scale = own;
  }
  Sizes sizes;
  for (const int64_t size : *old) {
    sizes.Add(std::lround(*scale * static_cast<float>(size)));
  }
  return sizes;
}

Elements ScalesOfResize(NodeFacts& op) {
  constexpr int64_t kFirstOpsetWithRegion = 11;
  const auto* listed = std::get_if<std::vector<double>>(op.Find("scales"));
  if (listed == nullptr) {
    const bool has_region =
        op.operand_count() > 2 || (op.module().op(op.node()) == "Resize" &&
                                   op.opset() >= kFirstOpsetWithRegion);
    return op.ElementsOf(has_region ? 2 : 1);
  }
  Elements scales;
  for (const double scale : *listed) {
    scales.push_back({Size(), std::abs(scale) < kMaxSize ? scale : 0});
  }
  return scales;
}

void Resizes(NodeFacts& op) {
  Sizes shape = op.HasRank(0) || !op.HasOperand(3) || op.Has("axes")
                    ? op.ShapeOf(0)
                    : Sizes::Repeated(op.List(3).size());
  const std::vector<size_t> axes =
      op.Axes(AxesOrFirst(op, 4, shape.size()), shape.size());
  Sizes old;
  for (const size_t axis : axes) old.Add(shape[axis]);
  Sizes wanted =
      op.HasOperand(3) ? Lengths(ListOfLength(op, 3, axes.size())) : Sizes();
  const bool has_sizes = !wanted.empty();
  const std::string_view policy =
      op.Text("keep_aspect_ratio_policy", "stretch");
  if (has_sizes && policy != "stretch") {
    wanted = Proportional(old, wanted, policy == "not_larger");
  }
  // Runtimes differ on whether the region counts.
  if (!has_sizes &&
      op.Text("coordinate_transformation_mode", "") != "tf_crop_and_resize") {
    for (const Element& scale : ScalesOfResize(op)) {
      wanted.Add(ScaledSize(old[wanted.size()], scale));
    }
  }
  for (size_t i = 0; i < axes.size(); ++i) {
    op.Note({AxisUse::kResizes, old[i], wanted[i]});
    if (old[i] != wanted[i]) op.Mixes(old[i]);
    shape.Set(axes[i], wanted[i]);
  }
  op.Give(std::move(shape));
}

}  // namespace

void ReshapesByList(NodeFacts& op) {
  if (!op.Has("shape")) op.Operand(1);
  Sizes wanted = op.List(1, "shape").value_or(Sizes());
  const bool copies_at_zero = !op.Flag("allowzero");
  for (size_t i = 0; copies_at_zero && i < wanted.size(); ++i) {
    if (wanted[i] == 0) {
      wanted.Set(i, op.HasRank(0) ? op.ShapeOf(0)[i] : Size());
    }
  }
  Reshape(op, wanted);
}

void Squeezes(NodeFacts& op) {
  const std::optional<Sizes> axes = op.List(1, "axes");
  if (axes.has_value() && !axes->Numbers().has_value() && axes->size() == 1) {
    op.Mixes(op.ShapeOf(0));
    return op.Give(Sizes::Repeated(op.ShapeOf(0).Part(1).size()));
  }
  Squeeze(op, axes);
}

void Unsqueezes(NodeFacts& op) {
  if (!op.Has("axes")) op.Operand(1);
  Unsqueeze(op, op.List(1, "axes").value_or(Sizes()));
}

void Concatenates(NodeFacts& op) { Concatenate(op, op.Int("axis", 1)); }

void SplitsByList(NodeFacts& op) {
  const int64_t axis = op.Int("axis", 0);
  const size_t count = op.result_count();
  Sizes lengths = op.HasOperand(1) ? ListOfLength(op, 1, count)
                                   : op.List(1, "split").value_or(Sizes());
  if (lengths.empty() && count > 0) {
    const Size size = op.ShapeOf(0)[op.Axis(axis, op.RankOf(0))];
    const auto parts = static_cast<int64_t>(count);
    const Size each =
        op.Has("num_outputs") ? CeilDiv(size, parts) : Divided(op, size, parts);
    lengths = Sizes::Repeated(count, each);
    if (op.Has("num_outputs")) {
      lengths.Set(count - 1, size - each * (parts - 1));
    }
  }
  Split(op, 0, axis, std::move(lengths));
}

void SlicesByLists(NodeFacts& op) {
  const size_t rank = op.RankOf(0);
  if (op.HasOperand(1) && (!op.HasRank(1) || !op.ShapeOf(1).Numbers())) {
    op.Mixes(op.ShapeOf(0));
    return SameRank(op);
  }
  const Sizes starts = op.List(1, "starts").value_or(Sizes());
  const Sizes ends = op.HasOperand(2) ? ListOfLength(op, 2, starts.size())
                                      : Sizes(op.Ints("ends"));
  const Sizes steps = op.HasOperand(4) ? ListOfLength(op, 4, starts.size())
                                       : Sizes::Repeated(starts.size(), 1);
  const Sizes axes = op.HasOperand(3) ? ListOfLength(op, 3, starts.size())
                                      : AxesOrFirst(op, 3, starts.size());
  std::vector<Stretch> stretches(rank);
  if (!axes.Numbers().has_value()) {
    stretches.assign(rank, {Size(), Size(), Size()});
  } else {
    for (size_t i = 0; i < axes.size() && rank > 0; ++i) {
      const size_t axis = op.Axis(op.Number(axes[i]), rank);
      // Going backwards, runtimes differ on ends that lie outside the axis.
      const bool is_doubtful = IsAtLeast(-1, steps[i]) &&
                               (IsAtLeast(ends[i], kMaxSize) ||
                                IsAtLeast(-1, starts[i] + op.ShapeOf(0)[axis]));
      stretches[axis] = {starts[i], ends[i], is_doubtful ? Size() : steps[i]};
    }
  }
  Slice(op, stretches);
}

void PadsByList(NodeFacts& op) {
  const size_t rank = op.RankOf(0);
  const Sizes given =
      op.HasOperand(3) ? ListOfLength(op, 3, 1) : AxesOrFirst(op, 3, rank);
  if (!given.Numbers().has_value()) {
    return Pad(op, Sizes::Repeated(rank), Sizes::Repeated(rank));
  }
  const std::vector<size_t> axes = op.Axes(given, rank);
  const Sizes pads = op.HasOperand(1)
                         ? ListOfLength(op, 1, 2 * axes.size())
                         : Sizes(op.Ints(op.Has("pads") ? "pads" : "paddings"));
  if (pads.size() != 2 * axes.size()) {
    op.Fail("it needs two pads for each axis");
  }
  Sizes before = Sizes::Repeated(rank, 0);
  Sizes after = before;
  for (size_t i = 0; i < axes.size(); ++i) {
    before.Set(axes[i], pads[i]);
    after.Set(axes[i], pads[axes.size() + i]);
  }
  Pad(op, before, after);
}

void TakesTop(NodeFacts& op) {
  TakeTop(op, op.Int("axis"), op.HasOperand(1) ? op.Scalar(1) : op.Int("k"));
}

void ReversesSequences(NodeFacts& op) {
  SameShape(op);
  const Sizes& shape = op.ShapeOf(0);
  const Size steps = shape[op.Axis(op.Int("time_axis"), shape.size())];
  op.Mixes(steps);
  op.ReadsUpTo(1, steps);
  op.Same(shape[op.Axis(op.Int("batch_axis"), shape.size())],
          op.ShapeOf(1, 1)[0], 1, "batches");
}

void KeepsTriangle(NodeFacts& op) {
  AlongLastAxis(op);
  op.Mixes(op.ShapeOf(0).FromEnd(2));
}

void AddOnnxMoves(Table& table) {
  table.Add("Reshape", ReshapesByList)
      .Is(Role::kReshape)
      .Is(kMoves)
      .Reads({"", "shape"})
      .Default("allowzero", 0);
  table.Add("Flatten", Flattens)
      .Is(Role::kReshape)
      .Is(kMoves)
      .Default("axis", 1);
  table.Add("Squeeze", Squeezes)
      .Is(Role::kReshape)
      .Is(kMoves)
      .Reads({"", "axes"});
  table.Add("Unsqueeze", Unsqueezes)
      .Is(Role::kReshape)
      .Is(kMoves)
      .Reads({"", "axes"});
  table.Add("Transpose", Transposes)
      .Is(Role::kInjective)
      .Is(kMoves | kTransposes);
  table.Add("Concat", Concatenates)
      .Is(Role::kInjective)
      .Is(kMoves | kJoins | kWorksAlongAxes);
  table.Add("Split", SplitsByList)
      .Is(kMoves | kSplits)
      .Reads({"", "sizes"})
      .Default("axis", 0, 2);
  table.Add("Slice", SlicesByLists)
      .Is(kWorksAlongAxes)
      .Is(Role::kMayVanish)
      .Is(kMoves)
      .Reads({"", "starts", "ends", "axes", "steps"});
  table.Add("Pad", PadsByList)
      .Is(Role::kPad)
      .Is(kMoves)
      .Reads({"", "pads", "value", "axes"})
      .Default("mode", "constant")
      .Default("value", 0.0F);
  table.Add("Tile", Tiles)
      .Is(Role::kMayVanish)
      .Is(kMoves)
      .Reads({"", "repeats"});
  table.Add("Expand", Expands)
      .Is(Role::kMayVanish)
      .Is(kMoves)
      .Reads({"", "shape"});
  table.Add("CenterCropPad", CropsOrPads);
  table.Add("DepthToSpace", MovesDepthToSpace)
      .Is(kMoves)
      .Default("mode", "DCR");
  table.Add("SpaceToDepth", MovesSpaceToDepth)
      .Is(kMoves)
      .Default("mode", "DCR");
  table.Add("Resize", Resizes)
      .Is(kMoves)
      .Reads({"", "roi", "scales", "sizes"})
      .Default("antialias", 0)
      .Default("coordinate_transformation_mode", "half_pixel")
      .Default("cubic_coeff_a", -0.75F)
      .Default("exclude_outside", 0)
      .Default("extrapolation_value", 0.0F)
      .Default("keep_aspect_ratio_policy", "stretch")
      .Default("mode", "nearest")
      .Default("nearest_mode", "round_prefer_floor");
  table.Add("Upsample", Resizes).Default("mode", "nearest");
  table.Add("ReverseSequence", ReversesSequences)
      .Default("batch_axis", 1)
      .Default("time_axis", 0);
  table.Add("Trilu", KeepsTriangle).Default("upper", 1);

  table.Add("Gather", GathersAlongAxis)
      .Is(kMoves)
      .Reads({"data", "indices"})
      .Default("axis", 0);
  table.Add("GatherElements", GathersElements)
      .Is(kMoves)
      .Reads({"data", "indices"})
      .Default("axis", 0);
  table.Add("GatherND", GathersByCoordinates)
      .Is(kMoves)
      .Reads({"data", "indices"})
      .Default("batch_dims", 0);
  table.Add("Scatter", ScattersElements).Default("axis", 0);
  table.Add("ScatterElements", ScattersElements)
      .Reads({"data", "indices", "updates"})
      .Default("axis", 0)
      .Default("reduction", "none");
  table.Add("ScatterND", ScattersByCoordinates)
      .Reads({"data", "indices", "updates"})
      .Default("reduction", "none");
  table.Add("TensorScatter", UpdatesCache)
      .Default("axis", -2)
      .Default("mode", "linear");
  table.Add("OneHot", MarksOne).Gives(Like<2>).Default("axis", -1);
  table.Add("TopK", TakesTop)
      .Gives(LikeFirstThen<ElementType::kInt64>)
      .Reads({"", "k"})
      .Default("axis", -1)
      .Default("largest", 1)
      .Default("sorted", 1);
  table.Add("Compress", Compresses);
  table.Add("Unique", FindsUnique)
      .Gives(LikeFirstThen<ElementType::kInt64>)
      .Default("sorted", 1);
  table.Add("NonZero", FindsNonZero).Gives(kIndices);
  table.Add("NonMaxSuppression", SuppressesBoxes)
      .Gives(kIndices)
      .Default("center_point_box", 0);
}

}  // namespace namekeep::dialects
