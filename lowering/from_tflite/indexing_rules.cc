// Operators that read or write part of a tensor.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/types/span.h"
#include "namekeep/lowering/from_tflite/tfl_rules.h"

namespace namekeep::lowering {
namespace {

// A length of -1 takes the rest.
Results Slice(TflOperator& op) {
  const Term x = op.In(0);
  const Shape shape = x.shape();
  const Sizes begin = op.Elements(1, shape.size());
  const Sizes lengths = op.Elements(2, shape.size());
  std::vector<Cut> cuts;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const Size length = lengths[axis];
    const Size end = begin[axis] + length.With("Max", 0);
    if (begin[axis].number() < 0 || length.number() < -1 ||
        (end.is_fixed() &&
         end.number() > shape[axis].size.value_or(kMaxSize))) {
      op.Fail("the slice lies outside axis ", axis, " of ",
              op.Describe(op.Operand(0)));
    }
    cuts.push_back(
        {axis, begin[axis],
         length.Is(-1) ? INT64_MAX : end - length.With("Min", 0) * kMaxSize});
  }
  const Term part = x.Slice(cuts);
  return part.id() == x.id() ? part : part.Having(lengths.dims());
}

bool HasBit(TflOperator& op, std::string_view mask, size_t entry) {
  return entry < 32 && (op.Option(mask) >> entry & 1) != 0;
}

// One entry of a STRIDED_SLICE, with its masks applied.
Cut Masked(TflOperator& op, Cut cut, size_t entry) {
  const Size size = op.Stored(0).size(cut.axis);
  if (HasBit(op, "begin_mask", entry)) cut.begin = cut.step > 0 ? 0 : -1;
  if (HasBit(op, "shrink_axis_mask", entry)) {
    const int64_t index = cut.begin.number();
    if (!cut.begin.is_fixed()) {
      cut.begin = cut.begin.With("Mod", size);
    } else if (size.is_fixed() &&
               (index < -size.number() || index >= size.number())) {
      op.Fail("axis ", cut.axis, " of ", op.Describe(op.Operand(0)),
              " has no index ", index);
    }
    return {cut.axis, cut.begin, cut.begin.Is(-1) ? INT64_MAX : cut.begin + 1,
            1};
  }
  if (HasBit(op, "end_mask", entry)) {
    cut.end = cut.step > 0 ? INT64_MAX : INT64_MIN;
  } else if (op.Option("offset") != 0) {
    const Size wrapped =
        cut.begin - cut.begin.With("Min", 0).With("Max", -1) * size;
    const int64_t back = cut.step > 0 ? 0 : 1;
    cut.end = cut.end + wrapped.With("Max", -back).With("Min", size - back);
  }
  return cut;
}

Results StridedSlice(TflOperator& op) {
  const Term x = op.In(0);
  const Sizes begin = op.Elements(1);
  const Sizes end = op.Elements(2, begin.size());
  const Integers steps = op.Constants(3, begin.size());
  size_t listed = 0;
  for (size_t i = 0; i < begin.size(); ++i) {
    listed += HasBit(op, "ellipsis_mask", i) || HasBit(op, "new_axis_mask", i)
                  ? 0
                  : 1;
  }
  if (listed > x.rank()) {
    op.Fail("it slices more axes than ", op.Describe(op.Operand(0)), " has");
  }
  if (!op.ok()) return {};

  std::vector<Cut> cuts;
  Integers shrunk;
  Integers added;
  size_t axis = 0;
  size_t unlisted = x.rank() - listed;
  for (size_t i = 0; i < begin.size(); ++i) {
    if (HasBit(op, "ellipsis_mask", i)) {
      axis += std::exchange(unlisted, 0);
    } else if (HasBit(op, "new_axis_mask", i)) {
      added.push_back(
          static_cast<int64_t>(axis - shrunk.size() + added.size()));
    } else {
      if (HasBit(op, "shrink_axis_mask", i)) {
        shrunk.push_back(static_cast<int64_t>(axis));
      }
      cuts.push_back(Masked(op, {axis++, begin[i], end[i], steps[i]}, i));
    }
  }
  return x.Slice(cuts).Squeeze(shrunk).Unsqueeze(added);
}

Results Gather(TflOperator& op) {
  const Term x = op.In(0);
  const Term indices = op.Stored(1).Cast(ElementType::kInt64);
  const size_t axis = x.Axis(op.Option("axis"));
  const int64_t given = op.Option("batch_dims");
  const size_t batch = given < 0 ? indices.Axis(given) : given;
  if (batch == 0) return x.Gather(indices, axis);
  if (batch > axis || batch > indices.rank()) {
    op.Fail("its batch_dims is ", given);
  }
  Term y = x.MoveAxis(axis, batch)
               .With("GatherND", indices.Unsqueeze({-1}),
                     {{"batch_dims", static_cast<int64_t>(batch)}});
  // The axes between the batch and `axis` came out after those of the indices.
  for (size_t i = 0; op.ok() && batch + i < axis; ++i) {
    y = y.MoveAxis(indices.rank() + i, batch + i);
  }
  return y;
}

Results GatherNd(TflOperator& op) {
  return op.In(0).With("GatherND", op.Stored(1).Cast(ElementType::kInt64),
                       {{"batch_dims", 0}});
}

// Only the rows that it takes are dequantised, where their type can be moved.
Results EmbeddingLookup(TflOperator& op) {
  const Term ids = op.Stored(0);
  Term table = op.Stored(1);
  const std::optional<Quantization> given = op.QuantizationOf(table.id());
  if (op.ResultElement(0, ElementType::kFloat32) == table.element()) {
    return table.Gather(ids, 0);
  }
  if (op.ResultElement(0, ElementType::kFloat32) != ElementType::kFloat32) {
    op.Fail("its result must be float32, or of its table's type");
  }
  if (!given.has_value() || ElementBits(table.element()) != 8 ||
      given->has_blocks() || given->axis != 0) {
    return op.Weights(1).Gather(ids, 0);
  }
  const std::vector<double> numbers(given->scales.begin(), given->scales.end());
  Term scales = op.Constant(ElementType::kFloat32,
                            {static_cast<int64_t>(numbers.size())}, numbers);
  if (numbers.size() > 1) {
    if (!table.size(0).Is(static_cast<int64_t>(numbers.size()))) {
      op.Fail("it needs a scale for each row");
    }
    scales = scales.Gather(ids, 0).Unsqueeze(AxesFrom(1, table.rank() - 1));
  }
  return table.Gather(ids, 0)
             .Cast(ElementType::kInt8)
             .Cast(ElementType::kFloat32) *
         scales;
}

Results OneHot(TflOperator& op) {
  const Term indices =
      op.Stored(0).Cast(ElementType::kInt64).Unsqueeze({op.Option("axis")});
  const size_t after = indices.rank() - 1 - indices.Axis(op.Option("axis"));
  const Term is_hot = indices.With(
      "Equal", op.Count(op.Elements(1, 1)[0]).Unsqueeze(AxesFrom(1, after)));
  return is_hot.Choose(op.Stored(2).Reshape({}), op.Stored(3).Reshape({}));
}

Results Where(TflOperator& op) {
  const Term condition = op.In(0).Cast(ElementType::kBool);
  if (condition.rank() == 0) op.Fail("its condition may not be a scalar");
  return condition.Apply("NonZero")
      .Having({Dim::Fixed(static_cast<int64_t>(condition.rank()))})
      .Transpose({1, 0});
}

Term Scattered(TflOperator& op, const Term& base, const Term& indices,
               const Term& updates, std::string_view how) {
  return op.Make("ScatterND",
                 {base, indices.Cast(ElementType::kInt64), updates},
                 {{"reduction", how}});
}

Results ScatterNd(TflOperator& op) {
  const Term updates = op.In(1);
  return Scattered(op, updates.Like(0).Expand(op.Elements(2)), op.Stored(0),
                   updates, "add");
}

Results SparseToDense(TflOperator& op) {
  const Sizes sizes = op.Elements(1);
  const Term indices =
      op.Stored(0).Reshape({-1, static_cast<int64_t>(sizes.size())});
  const Term base = op.In(3).Reshape({}).Expand(sizes);
  return Scattered(op, base, indices,
                   op.In(2).Reshape({-1}).Expand({indices.size(0)}), "none");
}

// Ids under 0 go to a further row, which is dropped.
Term Segments(TflOperator& op, const Size& count, std::string_view how,
              double start) {
  const Term x = op.In(0);
  const Term ids = op.Stored(1).Cast(ElementType::kInt64);
  const Term base =
      x.Like(start).Expand(Join({{count + 1}, x.sizes().Part(ids.rank())}));
  return Scattered(op, base, ids.With("Max", -1).Unsqueeze({-1}), x, how)
      .Slice({{0, 0, -1}});
}

Results SegmentSum(TflOperator& op) {
  const Term ids = op.Stored(1);
  const bool is_known =
      ids.valid() && op.module().data(ids.id()).valid() && !ids.size(0).Is(0);
  const Term last = is_known ? ids.Slice({{0, -1}})
                             : ids.Pad({1}, {0}, ids.Like(-1))
                                   .Slice({{0, -1}})
                                   .Having({Dim::Fixed(1)});
  return Segments(op, op.ElementsOf(last)[0] + 1, "add", 0);
}

Results UnsortedSegments(TflOperator& op) {
  const Size count = op.Elements(2, 1)[0];
  const double most = std::numeric_limits<float>::max();
  if (absl::EndsWith(op.name(), "MAX")) {
    return Segments(op, count, "max", -most);
  }
  if (absl::EndsWith(op.name(), "MIN")) return Segments(op, count, "min", most);
  return absl::EndsWith(op.name(), "SUM") ? Segments(op, count, "add", 0)
                                          : Segments(op, count, "mul", 1);
}

// Its start moves so that the update fits.
Results DynamicUpdateSlice(TflOperator& op) {
  const Term x = op.In(0);
  const Term update = op.In(1);
  const Sizes starts = op.Elements(2, x.rank());
  Sizes before;
  Sizes after;
  for (size_t axis = 0; axis < starts.size(); ++axis) {
    const Size room = x.size(axis) - update.size(axis);
    if (room.number() < 0) op.FailOnBoth(1, "do not fit");
    before.Add(room.Is(0) ? 0 : starts[axis].With("Max", 0).With("Min", room));
    after.Add(room - before[axis]);
  }
  const Term is_new = op.Constant(ElementType::kBool, {}, {1})
                          .Expand(update.sizes())
                          .Pad(before, after);
  return is_new.Having(x.shape()).Choose(
      update.Pad(before, after).Having(x.shape()), x);
}

// `x` with `diagonal` on that of its last two axes.
Term WithDiagonal(TflOperator& op, const Term& x, const Term& diagonal) {
  const Size rows = x.size(x.rank() - 2);
  const Size columns = x.size(x.rank() - 1);
  const Term row = op.Count(rows).Unsqueeze({1});
  const Term values =
      diagonal.Gather(row.With("Min", op.Scalar(rows.With("Min", columns) - 1)),
                      diagonal.rank() - 1);
  return row.With("Equal", op.Count(columns)).Choose(values, x);
}

Results MatrixSetDiag(TflOperator& op) {
  return WithDiagonal(op, op.In(0), op.In(1));
}

Results MatrixDiag(TflOperator& op) {
  const Term x = op.In(0);
  return WithDiagonal(
      op, x.Like(0).Expand(Join({x.sizes(), {x.size(x.rank() - 1)}})), x);
}

constexpr TflRule kIndexingRules[] = {
    {"DYNAMIC_UPDATE_SLICE", DynamicUpdateSlice, Scaling::kNone},
    {"EMBEDDING_LOOKUP", EmbeddingLookup},
    {"GATHER", Gather, Scaling::kMoved},
    {"GATHER_ND", GatherNd, Scaling::kNone},
    {"MATRIX_DIAG", MatrixDiag, Scaling::kNone},
    {"MATRIX_SET_DIAG", MatrixSetDiag, Scaling::kNone},
    {"ONE_HOT", OneHot, Scaling::kNone},
    {"SCATTER_ND", ScatterNd, Scaling::kNone},
    {"SEGMENT_SUM", SegmentSum},
    {"SLICE", Slice, Scaling::kMoved},
    {"SPARSE_TO_DENSE", SparseToDense, Scaling::kNone},
    {"STRIDED_SLICE", StridedSlice, Scaling::kMoved},
    {"UNSORTED_SEGMENT_MAX", UnsortedSegments},
    {"UNSORTED_SEGMENT_MIN", UnsortedSegments},
    {"UNSORTED_SEGMENT_PROD", UnsortedSegments},
    {"UNSORTED_SEGMENT_SUM", UnsortedSegments},
    {"WHERE", Where, Scaling::kNone},
};

}  // namespace

absl::Span<const TflRule> IndexingRules() { return kIndexingRules; }

}  // namespace namekeep::lowering
