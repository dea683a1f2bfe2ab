// Operators that rearrange or pick elements.

#include "namekeep/dialects/rules/moves.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/indexing.h"
#include "namekeep/dialects/rules/layers.h"
#include "namekeep/dialects/tfl/rows.h"

namespace namekeep::dialects {
namespace {

void ReshapesByEither(NodeFacts& op) {
  if (op.HasOperand(1) && op.RankOf(1) == 1 &&
      op.In(1).element == ElementType::kInt32) {
    return Reshape(op, op.List(1));
  }
  const Integers sizes =
      op.Has("new_shape") ? op.Ints("new_shape") : Integers();
  // Old files write a scalar's shape so.
  Reshape(op, sizes == Integers{0} ? Sizes() : Sizes(sizes));
}

void SqueezesListed(NodeFacts& op) {
  const Integers axes =
      op.Has("squeeze_dims") ? op.Ints("squeeze_dims") : Integers();
  Squeeze(op, axes.empty() ? std::nullopt : std::optional(Sizes(axes)));
}

void InsertsAxis(NodeFacts& op) { Unsqueeze(op, {op.Scalar(1)}); }
void TransposesByList(NodeFacts& op) { Transpose(op, op.List(1)); }
void JoinsAlongAxis(NodeFacts& op) { Concatenate(op, op.Int("axis", 0)); }

void Stacks(NodeFacts& op) {
  Sizes each = op.ShapeOf(0);
  for (size_t part = 1; part < op.operand_count(); ++part) {
    const Sizes other = op.ShapeOf(part, each.size());
    for (size_t i = 0; i < each.size(); ++i) {
      each.Set(i, op.Same(each[i], other[i], part, "sizes"));
    }
  }
  const size_t axis = op.Axis(op.Int("axis", 0), each.size() + 1);
  op.Give(each.Spliced(axis, 0, {static_cast<int64_t>(op.operand_count())}));
  op.Compute([&](Index index) {
    const auto part = static_cast<size_t>(index[axis]);
    index.erase(index.begin() + axis);
    return op.At(part, index);
  });
}

void Unstacks(NodeFacts& op) {
  const Sizes& from = op.ShapeOf(0);
  const size_t axis = op.Axis(op.Int("axis", 0), from.size());
  op.Mixes(from[axis]);
  if (!op.MayEqual(from[axis], static_cast<int64_t>(op.result_count()))) {
    op.Fail(op.DescribeOperand(0), " does not have ", op.result_count(),
            " parts along axis ", axis);
  }
  for (size_t part = 0; part < op.result_count(); ++part) {
    op.Give(from.Spliced(axis, 1, {}), part);
    const auto element = [&](Index index) {
      index.insert(index.begin() + axis, static_cast<int64_t>(part));
      return op.At(0, index);
    };
    op.Compute(element, part);
  }
}

void SplitsEvenly(NodeFacts& op) {
  const int64_t axis = op.Number(op.Scalar(0));
  const Size size = op.ShapeOf(1)[op.Axis(axis, op.RankOf(1))];
  const Size each = FloorDiv(size, static_cast<int64_t>(op.result_count()));
  Split(op, 1, axis, Sizes::Repeated(op.result_count(), each));
}

void SplitsByLengths(NodeFacts& op) {
  const int64_t axis = op.Number(op.Scalar(2));
  Split(op, 0, axis, op.List(1));
}

void SlicesBySizes(NodeFacts& op) {
  const Sizes begins = op.List(1);
  const Sizes sizes = op.List(2);
  const Sizes from = op.ShapeOf(0, begins.size());
  std::vector<Stretch> stretches(from.size());
  for (size_t i = 0; i < from.size(); ++i) {
    stretches[i].begin = begins[i];
    if (sizes[i] == -1) continue;
    stretches[i].end = begins[i] + sizes[i];
    if (from[i].is_number() && stretches[i].end.number() > from[i].number()) {
      op.Fail("it reads past the end of ", op.DescribeOperand(0));
    }
  }
  Slice(op, stretches);
  for (size_t i = 0; i < from.size(); ++i) {
    if (IsAtLeast(sizes[i], 0)) op.Out(0).shape->Set(i, sizes[i]);
  }
}

void SlicesByMasks(NodeFacts& op) {
  const Sizes& from = op.ShapeOf(0);
  const Sizes begins = op.List(1);
  const Sizes ends = op.List(2);
  const Sizes steps = op.List(3);
  const auto has = [&](std::string_view mask, size_t item) {
    return item < 32 && (op.Int(mask, 0) >> item & 1) != 0;
  };
  size_t named = 0;
  for (size_t i = 0; i < begins.size(); ++i) {
    named += has("ellipsis_mask", i) || has("new_axis_mask", i) ? 0 : 1;
  }
  if (named > from.size()) return op.GiveUp();
  std::vector<Stretch> stretches;
  // For each axis of the result, the operand's; absent for a new one.
  std::vector<std::optional<size_t>> sources;
  const auto keep_whole = [&](size_t count) {
    for (size_t i = 0; i < count; ++i) {
      sources.emplace_back(stretches.size() + i);
    }
    stretches.resize(stretches.size() + count);
  };
  for (size_t i = 0; i < begins.size(); ++i) {
    if (has("ellipsis_mask", i)) {
      keep_whole(from.size() - std::exchange(named, from.size()));
    } else if (has("new_axis_mask", i)) {
      sources.emplace_back();
    } else if (has("shrink_axis_mask", i)) {
      const Size begin = has("begin_mask", i) ? 0 : begins[i];
      stretches.push_back({begin, begin == -1 ? INT64_MAX : begin + 1});
    } else {
      const bool is_backwards = IsAtLeast(-1, steps[i]);
      Stretch stretch = {begins[i], ends[i], steps[i]};
      if (op.Flag("offset")) stretch.end = ends[i] + begins[i];
      if (has("begin_mask", i)) stretch.begin = is_backwards ? -1 : 0;
      if (has("end_mask", i)) stretch.end = is_backwards ? -kMaxSize : kMaxSize;
      sources.emplace_back(stretches.size());
      stretches.push_back(stretch);
    }
  }
  keep_whole(from.size() - std::min(from.size(), stretches.size()));
  Slice(op, stretches);
  Sizes shape;
  for (const std::optional<size_t>& source : sources) {
    shape.Add(source.has_value() ? (*op.Out(0).shape)[*source] : 1);
  }
  op.Give(std::move(shape));
}

// The operand has a pair for each axis from `first` on.
Sizes Side(NodeFacts& op, size_t operand, size_t side, size_t first = 0) {
  const Sizes pairs = op.List(operand);
  Sizes list = Sizes::Repeated(op.RankOf(0), 0);
  for (size_t i = 0; 2 * i < pairs.size(); ++i) {
    list.Set(first + i, pairs[2 * i + side]);
  }
  return list;
}

void PadsByPairs(NodeFacts& op) { Pad(op, Side(op, 1, 0), Side(op, 1, 1)); }

// Each block takes a whole batch, so the samples keep their order within it.
template <bool kIsToBatch>
void MovesBlocks(NodeFacts& op) {
  Sizes shape = op.ShapeOf(0);
  const Sizes blocks = op.List(1);
  const Sizes before = Side(op, 2, 0, 1);
  const Sizes after = Side(op, 2, 1, 1);
  for (size_t axis = 1; axis <= blocks.size(); ++axis) {
    const Size edges = before[axis] + after[axis];
    op.Mixes(shape[axis]);
    shape.Set(axis, kIsToBatch
                        ? Divided(op, shape[axis] + edges, blocks[axis - 1])
                        : shape[axis] * blocks[axis - 1] - edges);
  }
  op.Give(shape.With(0, kIsToBatch ? shape[0] * blocks.Product()
                                   : Divided(op, shape[0], blocks.Product())));
}

template <bool kIsToDepth>
void MovesPixels(NodeFacts& op) {
  const Sizes from = op.ShapeOf(0, 4);
  const Size block = op.Int("block_size");
  op.Mixes(from.Part(1));
  op.Give(kIsToDepth
              ? Sizes{from[0], Divided(op, from[1], block),
                      Divided(op, from[2], block), from[3] * block * block}
              : Sizes{from[0], from[1] * block, from[2] * block,
                      Divided(op, from[3], block * block)});
}

void ResizesImage(NodeFacts& op) {
  const Sizes from = op.ShapeOf(0, 4);
  const Sizes size = Lengths(op.List(1));
  for (size_t i = 0; i < 2; ++i) {
    op.Note({AxisUse::kResizes, from[1 + i], size[i]});
    op.Mixes(from[1 + i]);
  }
  op.Give({from[0], size[0], size[1], from[3]});
}

void Reverses(NodeFacts& op) {
  const Sizes axes = op.List(1);
  if (!axes.Numbers().has_value()) return AlongAllAxes(op);
  SameShape(op);
  for (const size_t axis : op.Axes(axes, op.RankOf(0))) {
    op.Mixes(op.ShapeOf(0)[axis]);
  }
}

void ReversesRows(NodeFacts& op) {
  SameShape(op);
  const Sizes& shape = op.ShapeOf(0);
  const Size steps = shape[op.Axis(op.Int("seq_dim", 0), shape.size())];
  op.Mixes(steps);
  op.ReadsUpTo(1, steps);
  op.Same(shape[op.Axis(op.Int("batch_dim", 0), shape.size())],
          op.ShapeOf(1, 1)[0], 1, "batches");
}

void UpdatesSlice(NodeFacts& op) {
  SameShape(op);
  const Sizes& shape = op.ShapeOf(0);
  const Sizes update = op.ShapeOf(1, shape.size());
  for (size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] != update[i]) op.Mixes({shape[i], update[i]});
    if (shape[i].is_number() && update[i].number() > shape[i].number()) {
      op.Fail(op.DescribeOperand(1), " does not fit into ",
              op.DescribeOperand(0));
    }
  }
}

void GathersInBatches(NodeFacts& op) {
  Gather(op, 0, 1, op.Int("axis", 0), op.Int("batch_dims", 0));
}

void LooksUpRows(NodeFacts& op) { Gather(op, 1, 0, 0); }
void MarksOneAlongAxis(NodeFacts& op) { OneHot(op, op.Int("axis", 0)); }
void TakesTopOfRows(NodeFacts& op) { TakeTop(op, -1, op.Scalar(1)); }

template <size_t kSizes>
void ScattersIntoShape(NodeFacts& op) {
  op.Mixes(op.ShapeOf(0));
  op.Give(Lengths(op.List(kSizes)));
}

void MakesDiagonal(NodeFacts& op) {
  op.Give(op.ShapeOf(0).Then({op.ShapeOf(0).FromEnd(1)}));
}

void ListsPlaces(NodeFacts& op) {
  Unforeseen<2>(op);
  op.Give({Size(), static_cast<int64_t>(op.RankOf(0))});
}

void ListsDistinct(NodeFacts& op) {
  Unforeseen<1>(op);
  op.Give(op.ShapeOf(0), 1);
}

// The last result counts those that are valid.
void KeepsBoxes(NodeFacts& op) {
  op.Mixes(op.Same(op.ShapeOf(0, 2)[0], op.ShapeOf(1, 1)[0], 1, "boxes"));
  for (InferredType& result : op.results()) result.shape = Sizes{op.Scalar(2)};
  op.Give({}, op.result_count() - 1);
}

}  // namespace

void AddTflMoves(Table& table) {
  table.Add("RESHAPE", ReshapesByEither)
      .Is(Role::kReshape)
      .Reads({"", "shape"});
  table.Add("SQUEEZE", SqueezesListed).Is(Role::kReshape);
  table.Add("EXPAND_DIMS", InsertsAxis).Is(Role::kReshape);
  table.Add("TRANSPOSE", TransposesByList).Reads({"", "perm"});
  table.Add("CONCATENATION", JoinsAlongAxis);
  table.Add("PACK", Stacks);
  table.Add("UNPACK", Unstacks);
  table.Add("SPLIT", SplitsEvenly);
  table.Add("SPLIT_V", SplitsByLengths);
  table.Add("SLICE", SlicesBySizes).Reads({"", "starts", "sizes"});
  table.Add("STRIDED_SLICE", SlicesByMasks)
      .Reads({"", "starts", "ends", "steps"});
  table.Add("PAD", PadsByPairs).Is(Role::kPad).Reads({"", "pads"});
  table.AddEach({"MIRROR_PAD", "PADV2"}, PadsByPairs);
  table.Add("TILE", Tiles);
  table.Add("BROADCAST_TO", Expands);
  table.Add("SPACE_TO_BATCH_ND", MovesBlocks<true>);
  table.Add("BATCH_TO_SPACE_ND", MovesBlocks<false>);
  table.Add("SPACE_TO_DEPTH", MovesPixels<true>);
  table.Add("DEPTH_TO_SPACE", MovesPixels<false>);
  table.AddEach({"RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"}, ResizesImage);
  table.Add("REVERSE_V2", Reverses);
  table.Add("REVERSE_SEQUENCE", ReversesRows);
  table.Add("DYNAMIC_UPDATE_SLICE", UpdatesSlice);

  table.Add("GATHER", GathersInBatches).Reads({"data", "indices"});
  table.Add("GATHER_ND", GathersByCoordinates);
  table.Add("EMBEDDING_LOOKUP", LooksUpRows);
  table.Add("ONE_HOT", MarksOneAlongAxis);
  table.Add("TOPK_V2", TakesTopOfRows);
  table.Add("SCATTER_ND", ScattersIntoShape<2>);
  table.Add("SPARSE_TO_DENSE", ScattersIntoShape<1>);
  table.Add("MATRIX_DIAG", MakesDiagonal);
  table.Add("MATRIX_SET_DIAG", WithinSamples);
  table.Add("WHERE", ListsPlaces);
  table.Add("UNIQUE", ListsDistinct);
  table.AddEach({"NON_MAX_SUPPRESSION_V4", "NON_MAX_SUPPRESSION_V5"},
                KeepsBoxes);
}

}  // namespace namekeep::dialects
