#include "namekeep/dialects/rules/indexing.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/rules/moves.h"

namespace namekeep::dialects {

void Picks(NodeFacts& op, size_t data, size_t indices, Size size,
           size_t coordinate, size_t depth) {
  op.Note({AxisUse::kPicks, size, static_cast<int64_t>(coordinate), indices});
  const Elements& all = op.ElementsOf(indices);
  int64_t least = 0;
  int64_t most = -1;
  for (size_t i = coordinate; i < all.size(); i += depth) {
    least = std::min(least, all[i].whole.number().value_or(least));
    most = std::max(most, all[i].whole.number().value_or(most));
  }
  op.Note({AxisUse::kCuts, size, least});
  op.Note({AxisUse::kCuts, size, Size(most) + 1});
  if (size.is_number() && most >= *size.number()) {
    op.Fail(op.DescribeOperand(data), " has no index ", most);
  }
}

void Gather(NodeFacts& op, size_t data, size_t indices, int64_t given_axis,
            int64_t batch_rank) {
  Sizes from = op.ShapeOf(data);
  const Sizes& places = op.ShapeOf(indices);
  const size_t axis = op.Axis(given_axis, from.size());
  const size_t batch = batch_rank < 0 ? op.Axis(batch_rank, places.size())
                                      : static_cast<size_t>(batch_rank);
  for (size_t i = 0; i < std::min(batch, axis); ++i) {
    from.Set(i, op.Same(from[i], places[i], indices, "batches"));
  }
  Picks(op, data, indices, from[axis]);
  op.Give(from.Spliced(axis, 1, places.Part(batch)));
  if (batch > 0 ||
      (op.In(data).elements == nullptr && !op.In(data).data.valid())) {
    return;
  }
  op.Compute([&](Index index) {
    auto* const first = index.begin() + axis;
    Size place = op.At(indices, Index(first, first + places.size())).whole;
    if (place.number().value_or(0) < 0) place = place + from[axis];
    if (!place.is_number()) return Element();
    index.insert(index.erase(first, first + places.size()), *place.number());
    return op.At(data, index);
  });
}

void GathersAlongAxis(NodeFacts& op) { Gather(op, 0, 1, op.Int("axis")); }

void GathersByCoordinates(NodeFacts& op) {
  const Sizes& from = op.ShapeOf(0);
  Sizes places = op.ShapeOf(1);
  const size_t batch = op.Axis(op.Int("batch_dims", 0), places.size());
  const auto depth = static_cast<size_t>(op.Number(places.FromEnd(1)));
  if (batch + depth > from.size()) {
    return op.FailOnBoth(1, "differ in their number of axes");
  }
  for (size_t i = 0; i < batch + depth; ++i) {
    i < batch ? places.Set(i, op.Same(places[i], from[i], 1, "batches"))
              : Picks(op, 0, 1, from[i], i - batch, depth);
  }
  op.Give(places.WithoutLast(1).Then(from.Part(batch + depth)));
}

void ScattersByCoordinates(NodeFacts& op) {
  SameShape(op);
  const Sizes& shape = op.ShapeOf(0);
  const Size depth = op.HasRank(1) ? op.ShapeOf(1).FromEnd(1) : Size();
  const auto count = static_cast<size_t>(depth.number().value_or(kMaxRank));
  for (size_t i = 0; i < std::min(count, shape.size()); ++i) {
    Picks(op, 0, 1, shape[i], i, count);
  }
  if (!depth.is_number() || !op.HasRank(2)) return;
  const Sizes due = op.ShapeOf(1).WithoutLast(1).Then(shape.Part(count));
  for (size_t i = 0; i < due.size(); ++i) {
    op.Same(due[i], op.ShapeOf(2)[i], 2, "sizes");
  }
}

void OneHot(NodeFacts& op, int64_t axis) {
  const Sizes& from = op.ShapeOf(0);
  op.Give(from.Spliced(op.Axis(axis, from.size() + 1), 0, {op.Scalar(1)}));
}

void TakeTop(NodeFacts& op, int64_t given_axis, Size count) {
  const Sizes& from = op.ShapeOf(0);
  const size_t axis = op.Axis(given_axis, from.size());
  op.Mixes(from[axis]);
  if (from[axis].is_number() && count.number() > from[axis].number()) {
    op.Fail(op.DescribeOperand(0), " has fewer than ", *count.number(),
            " elements along axis ", axis);
  }
  for (InferredType& result : op.results()) {
    result.shape = from.With(axis, count);
  }
}

void Reduce(NodeFacts& op, const std::optional<Sizes>& axes, bool keeps_axes,
            BinaryFold fold) {
  if (!axes.has_value() && !keeps_axes && !op.HasRank(0)) return op.Give({});
  const Sizes& from = op.ShapeOf(0);
  if (axes.has_value() && !axes->Numbers().has_value()) {
    op.Mixes(from);
    // Axes may repeat.
    if (!keeps_axes && axes->size() > 1) op.GiveUp();
    return op.Give(Sizes::Repeated(from.Part(keeps_axes ? 0 : 1).size()));
  }
  const std::vector<size_t> listed =
      axes.has_value() ? op.Axes(*axes, from.size()) : std::vector<size_t>();
  Sizes shape;
  for (size_t i = 0; i < from.size(); ++i) {
    const bool is_reduced =
        !axes.has_value() || std::count(listed.begin(), listed.end(), i) > 0;
    if (is_reduced) {
      op.Note({axes.has_value() ? AxisUse::kMixes : AxisUse::kTotals, from[i]});
    }
    if (!is_reduced || keeps_axes) shape.Add(is_reduced ? 1 : from[i]);
  }
  const bool is_whole = shape.Product() == 1;
  op.Give(std::move(shape));
  if (fold == nullptr || !is_whole || IsFloat(op.In(0).element)) return;
  op.Compute([&](const Index& /*index*/) {
    const Elements& all = op.ElementsOf(0);
    return all.empty()
               ? Element()
               : std::accumulate(all.begin() + 1, all.end(), all[0], fold);
  });
}

void FindsExtreme(NodeFacts& op) {
  Reduce(op, Sizes{op.Int("axis")}, op.Int("keepdims") != 0);
}

void FindsNonZero(NodeFacts& op) {
  Unforeseen<2>(op);
  // Runtimes differ on a scalar.
  if (op.HasRank(0) && op.RankOf(0) > 0) {
    op.Give({static_cast<int64_t>(op.RankOf(0)), Size()});
  }
}

void GiveList(NodeFacts& op, const Sizes& sizes) {
  op.Give({static_cast<int64_t>(sizes.size())});
  op.Generate([&](const Index& index) {
    return Element{sizes[static_cast<size_t>(index[0])], {}};
  });
}

void ListsSizes(NodeFacts& op) {
  if (!op.HasRank(0)) return op.Give({Size()});
  const auto rank = static_cast<int64_t>(op.RankOf(0));
  const auto place = [&](int64_t axis) {
    return static_cast<size_t>(
        std::clamp<int64_t>(axis < 0 ? axis + rank : axis, 0, rank));
  };
  GiveList(op, op.ShapeOf(0)
                   .Part(0, place(op.Int("end", rank)))
                   .Part(place(op.Int("start", 0))));
}

void Fill(NodeFacts& op, const Element& value) {
  op.Give(Lengths(op.List(0)));
  op.Generate([&](const Index& /*index*/) { return value; });
}

void Counts(NodeFacts& op) {
  const Size start = op.Scalar(0);
  const Size step = op.Scalar(2);
  const int64_t sign = step.number().value_or(1) > 0 ? 1 : -1;
  const Size span = (op.Scalar(1) - start) * sign;
  const Size count =
      step.is_number() ? CeilDiv(Max(span, 0), step * sign) : Size();
  op.Note({AxisUse::kNumbers, count, start == 0 ? step : Size()});
  op.Give({count});
  op.Compute(
      [&](const Index& index) { return Element{start + step * index[0], {}}; });
}

}  // namespace namekeep::dialects
