// Operators that rearrange a whole tensor, or make one from a shape.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/dialects/nn/attributes.h"
#include "namekeep/lowering/from_tflite/tfl_rules.h"
#include "namekeep/lowering/nodes/elements.h"

namespace namekeep::lowering {
namespace {

bool GivesComplex(TflOperator& op) {
  return op.ResultElement(0, ElementType::kUnknown) == ElementType::kComplex64;
}

// As LiteRT: the second input if it is a vector of int32, else the option.
Results Reshape(TflOperator& op) {
  const bool has_option = op.HasAttribute("new_shape");
  Sizes wanted;
  if (op.HasOperand(1) && op.Stored(1).rank() == 1 &&
      (!has_option || op.Stored(1).element() == ElementType::kInt32)) {
    wanted = op.Elements(1);
  } else if (has_option && op.Ints("new_shape") != Integers{0}) {
    // Old converters wrote [0] for a scalar.
    for (const int64_t size : op.Ints("new_shape")) wanted.Add(size);
  }
  if (GivesComplex(op)) wanted.Add(2);
  return op.In(0).Reshape(wanted);
}

Results Squeeze(TflOperator& op) {
  const Term x = op.In(0);
  const size_t rank = x.rank() - (GivesComplex(op) && x.rank() > 0 ? 1 : 0);
  Integers axes = op.HasAttribute("squeeze_dims")
                      ? dialects::AxesOf(op, rank, "squeeze_dims")
                      : Integers();
  if (!axes.empty()) return x.Squeeze(axes);
  for (const int64_t axis : AxesFrom(0, rank)) {
    if (op.FixedSize(x.id(), axis) == 1) axes.push_back(axis);
  }
  return x.Squeeze(axes);
}

Results ExpandDims(TflOperator& op) {
  return op.In(0).Unsqueeze({op.Number(1)});
}

Results Transpose(TflOperator& op) {
  const Term x = op.In(0);
  Integers order = op.Constants(1, x.rank());
  for (int64_t& axis : order) axis = static_cast<int64_t>(x.Axis(axis));
  return x.Transpose(order);
}

Results Concatenation(TflOperator& op) {
  return op.Concat(op.AllIn(), op.Stored(0).Axis(op.Option("axis")));
}

Results Pack(TflOperator& op) {
  Terms parts = op.AllIn();
  for (Term& part : parts) part = part.Unsqueeze({op.Option("axis")});
  return op.Concat(parts, parts[0].Axis(op.Option("axis")));
}

Terms SplitEvenly(TflOperator& op, const Term& x, size_t axis) {
  const auto count =
      static_cast<int64_t>(std::max<size_t>(op.result_count(), 1));
  const Size length = x.size(axis) / count;
  if (length.is_fixed() && !x.size(axis).Is(length.number() * count)) {
    op.Fail("axis ", axis, " of ", op.Describe(x.id()), " has no ", count,
            " equal parts");
  }
  Sizes lengths;
  for (int64_t i = 0; i < count; ++i) lengths.Add(length);
  return x.Split(axis, lengths);
}

Results Unpack(TflOperator& op) {
  const Term x = op.In(0);
  Terms parts = SplitEvenly(op, x, x.Axis(op.Option("axis")));
  for (Term& part : parts) part = part.Squeeze({op.Option("axis")});
  return parts;
}

Results Split(TflOperator& op) {
  const Term x = op.In(1);
  return SplitEvenly(op, x, x.Axis(op.Number(0)));
}

// One length may be -1, for what remains.
Results SplitV(TflOperator& op) {
  const Term x = op.In(0);
  const size_t axis = x.Axis(op.Number(2));
  const Sizes given = op.Elements(1, op.result_count());
  Size rest = x.size(axis);
  for (const Size& length : given) rest = rest - length.With("Max", 0);
  Sizes lengths;
  bool takes_rest = false;
  for (const Size& length : given) {
    takes_rest |= length.Is(-1);
    lengths.Add(length.Is(-1)
                    ? rest
                    : length.With("Max", 0) - length.With("Min", 0) * rest);
  }
  if (rest.is_fixed() &&
      (takes_rest ? rest.number() < 0 : rest.number() != 0)) {
    op.Fail("its lengths do not add up to axis ", axis, " of ",
            op.Describe(x.id()));
  }
  return x.Split(axis, lengths);
}

// The two columns of a matrix of integers.
std::pair<Sizes, Sizes> Columns(TflOperator& op, size_t operand, size_t rows) {
  std::pair<Sizes, Sizes> columns;
  for (const Size& size : op.Elements(operand, 2 * rows)) {
    if (size.number() < 0) {
      op.Fail(op.Describe(op.Operand(operand)), " may have nothing under 0");
    }
    (columns.first.size() == columns.second.size() ? columns.first
                                                   : columns.second)
        .Add(size);
  }
  return columns;
}

Results Pad(TflOperator& op) {
  const Term x = op.In(0);
  const auto [before, after] = Columns(op, 1, x.rank());
  return x.Pad(before, after,
               op.HasOperand(2) ? std::optional(op.In(2)) : std::nullopt);
}

Results MirrorPad(TflOperator& op) {
  Term x = op.In(0);
  const auto [before, after] = Columns(op, 1, x.rank());
  const int64_t skip =
      op.Option("mode") == 0 ? 1 : 0;  // REFLECT has the edge once.
  for (size_t axis = 0; axis < before.size(); ++axis) {
    if (before[axis].Is(0) && after[axis].Is(0)) continue;
    const Size size = x.size(axis);
    const Size room = size - skip - before[axis].With("Max", after[axis]);
    if (room.number() < 0) op.Fail("its padding is wider than axis ", axis);
    const Term head = x.Slice({{axis, skip, before[axis] + skip}});
    const Term tail = x.Slice({{axis, size - skip - after[axis], size - skip}});
    const std::vector<Cut> backwards = {{axis, -1, INT64_MIN, -1}};
    x = op.Concat({head.Slice(backwards), x, tail.Slice(backwards)}, axis);
  }
  return x;
}

Results Reverse(TflOperator& op) {
  const Term x = op.In(0);
  std::vector<Cut> cuts;
  for (const int64_t axis : op.Constants(1)) {
    cuts.push_back({x.Axis(axis), -1, INT64_MIN, -1});
  }
  return x.Slice(cuts);
}

Results ReverseSequence(TflOperator& op) {
  const Term x = op.In(0);
  const size_t batch = x.Axis(op.Option("batch_dim"));
  size_t time = x.Axis(op.Option("seq_dim"));
  if (time == batch) op.Fail("its seq_dim is its batch_dim");
  if (!Agree(op.ShapeOf(op.Operand(1), 1)[0], x.size(batch).dim())) {
    op.FailOnBoth(1, "differ in their number of sequences");
  }
  time += time < batch ? 1 : 0;
  // For a length of 0 onnxruntime writes nothing, and 1 means the same.
  const Term lengths = op.Stored(1).Cast(ElementType::kInt64).With("Max", 1);
  return x.MoveAxis(batch, 0)
      .MoveAxis(time, 1)
      .With("ReverseSequence", lengths, {{"batch_axis", 0}, {"time_axis", 1}})
      .MoveAxis(1, time)
      .MoveAxis(0, batch);
}

Results Tile(TflOperator& op) {
  const Term x = op.In(0);
  const Sizes times = op.Elements(1, x.rank());
  Sizes result;
  for (const Size& each : times) result.Add(x.size(result.size()) * each);
  return x.With("Tile", op.Vector(times)).Having(result.dims());
}

Results BroadcastTo(TflOperator& op) { return op.In(0).Expand(op.Elements(1)); }

Results SpaceToDepth(TflOperator& op) {
  const Term x = op.In(0);
  const int64_t block = op.PositiveOption("block_size");
  const Sizes s = x.sizes();
  const Sizes result = {s[0], s[1] / block, s[2] / block, s[3] * block * block};
  return x.Reshape({s[0], result[1], block, result[2], block, s[3]})
      .Transpose({0, 1, 3, 2, 4, 5})
      .Reshape(result);
}

Results DepthToSpace(TflOperator& op) {
  const Term x = op.In(0);
  const int64_t block = op.PositiveOption("block_size");
  const Sizes s = x.sizes();
  const Sizes result = {s[0], s[1] * block, s[2] * block,
                        s[3] / (block * block)};
  return x.Reshape({s[0], s[1], s[2], block, block, result[3]})
      .Transpose({0, 1, 3, 2, 4, 5})
      .Reshape(result);
}

Results SpaceToBatch(TflOperator& op) {
  const Sizes blocks = op.Elements(1);
  const size_t count = blocks.size();
  const auto [before, after] = Columns(op, 2, count);
  const Term x = op.In(0);
  const Sizes rest = x.sizes().Part(1 + count);
  const Sizes none = Sizes::Repeated(rest.size(), 0);
  const Term padded =
      x.Pad(Join({{0}, before, none}), Join({{0}, after, none}));
  Sizes parted = {x.size(0)};
  Sizes result = {x.size(0) * blocks.Product()};
  for (const Size& block : blocks) {
    result.Add(padded.size(result.size()) / block);
    parted = Join({parted, {result[result.size() - 1], block}});
  }
  Integers order;
  for (size_t i = 0; i < count; ++i) {
    order.push_back(static_cast<int64_t>(2 + 2 * i));
  }
  order.push_back(0);
  for (size_t i = 0; i < count; ++i) {
    order.push_back(static_cast<int64_t>(1 + 2 * i));
  }
  for (const int64_t axis : AxesFrom(1 + 2 * count, rest.size())) {
    order.push_back(axis);
  }
  return padded.Reshape(Join({parted, rest}))
      .Transpose(order)
      .Reshape(Join({result, rest}));
}

Results BatchToSpace(TflOperator& op) {
  const Sizes blocks = op.Elements(1);
  const size_t count = blocks.size();
  const auto [before, after] = Columns(op, 2, count);
  const Term x = op.In(0);
  const Sizes sizes = x.sizes();
  const Sizes rest = sizes.Part(1 + count);
  Sizes result = {sizes[0] / blocks.Product()};
  Integers order = {static_cast<int64_t>(count)};
  std::vector<Cut> crops;
  for (size_t i = 0; i < count; ++i) {
    result.Add(sizes[1 + i] * blocks[i]);
    order.insert(order.end(), {static_cast<int64_t>(count + 1 + i),
                               static_cast<int64_t>(i)});
    crops.push_back({1 + i, before[i], result[1 + i] - after[i]});
  }
  for (const int64_t axis : AxesFrom(1 + 2 * count, rest.size())) {
    order.push_back(axis);
  }
  return x.Reshape(Join({blocks, {result[0]}, sizes.Part(1)}))
      .Transpose(order)
      .Reshape(Join({result, rest}))
      .Slice(crops);
}

Results SizesOfInput(TflOperator& op) {
  constexpr int64_t kInt64Code = 4;
  const ElementType asked = op.Option("out_type") == kInt64Code
                                ? ElementType::kInt64
                                : ElementType::kInt32;
  return op.Stored(0).Apply("Shape").Cast(op.ResultElement(0, asked));
}

Results Rank(TflOperator& op) {
  return op.Constant(ElementType::kInt32, {},
                     {static_cast<double>(op.Stored(0).rank())});
}

Results BroadcastArgs(TflOperator& op) {
  const Sizes a = op.Elements(0);
  const Sizes b = op.Elements(1);
  Sizes result;
  for (size_t left = std::max(a.size(), b.size()); left > 0; --left) {
    const Size x = a[a.size() - left];
    const Size y = b[b.size() - left];
    result.Add(x.With("Max", y) * x.With("Min", y).With("Min", 1));
  }
  return op.Vector(result).Cast(op.Stored(0).element());
}

Results Fill(TflOperator& op) {
  return op.In(1).Reshape({}).Expand(op.Elements(0));
}

Results ZerosLike(TflOperator& op) {
  return op.Stored(0).Like(0).Expand(op.Stored(0).sizes());
}

Results Sequence(TflOperator& op) {
  Terms ends = op.AllIn();
  for (Term& end : ends) end = end.Reshape({});
  if (ends.size() == 3 && IsReal(ends[0].element())) {
    // onnxruntime would work the length out in doubles, and may get another.
    const Term length =
        ((ends[1] - ends[0]) / ends[2]).Apply("Abs").Apply("Ceil");
    return op.Count(op.ElementsOf(length.Cast(ElementType::kInt64))[0])
                   .Cast(length.element()) *
               ends[2] +
           ends[0];
  }
  const Term numbers = op.Make("Range", ends);
  const Sizes given = Join({op.Elements(0), op.Elements(1), op.Elements(2)});
  if (!given.is_fixed()) {
    return given[0].Is(0) && given[2].Is(1) ? numbers.Having({given[1].dim()})
                                            : numbers;
  }
  const Range range = {op.Number(0), op.Number(1), op.Number(2)};
  if (range.step == 0) op.Fail("its delta is 0");
  if (!op.ok()) return {};
  if (range.Count() > static_cast<int64_t>(kMaxRank)) {
    return numbers.Having({Dim::Fixed(range.Count())});
  }
  // It may be a list of axes.
  Sizes few;
  for (int64_t i = 0; i < range.Count(); ++i) few.Add(given[0] + given[2] * i);
  return op.Vector(few).Cast(numbers.element());
}

constexpr TflRule kLayoutRules[] = {
    {"BATCH_TO_SPACE_ND", BatchToSpace, Scaling::kMoved},
    {"BROADCAST_ARGS", BroadcastArgs},
    {"BROADCAST_TO", BroadcastTo, Scaling::kMoved},
    {"CONCATENATION", Concatenation},
    {"DEPTH_TO_SPACE", DepthToSpace, Scaling::kMoved},
    {"EXPAND_DIMS", ExpandDims, Scaling::kMoved},
    {"FILL", Fill, Scaling::kNone},
    {"MIRROR_PAD", MirrorPad, Scaling::kMoved},
    {"PACK", Pack, Scaling::kMoved},
    {"PAD", Pad, Scaling::kStored},
    {"PADV2", Pad, Scaling::kStored},
    {"RANGE", Sequence},
    {"RANK", Rank},
    {"RESHAPE", Reshape, Scaling::kMoved},
    {"REVERSE_SEQUENCE", ReverseSequence, Scaling::kMoved},
    {"REVERSE_V2", Reverse, Scaling::kMoved},
    {"SHAPE", SizesOfInput},
    {"SPACE_TO_BATCH_ND", SpaceToBatch, Scaling::kStored},
    {"SPACE_TO_DEPTH", SpaceToDepth, Scaling::kMoved},
    {"SPLIT", Split, Scaling::kNone},
    {"SPLIT_V", SplitV, Scaling::kNone},
    {"SQUEEZE", Squeeze, Scaling::kMoved},
    {"TILE", Tile, Scaling::kMoved},
    {"TRANSPOSE", Transpose, Scaling::kMoved},
    {"UNPACK", Unpack, Scaling::kMoved},
    {"ZEROS_LIKE", ZerosLike, Scaling::kNone},
};

}  // namespace

absl::Span<const TflRule> LayoutRules() { return kLayoutRules; }

}  // namespace namekeep::lowering
