#include "namekeep/dialects/rules/moves.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"

namespace namekeep::dialects {
namespace {

bool IsAmong(const std::vector<size_t>& axes, size_t axis) {
  return std::count(axes.begin(), axes.end(), axis) > 0;
}

// Where an end of a stretch lies, from `low` to `high`.
Size PlaceOf(Size index, Size size, Size low, Size high) {
  if (!size.is_number() && index.is_number()) {
    if (*index.number() >= kMaxSize) return high;
    if (*index.number() <= -kMaxSize) return low;
  }
  if (IsAtLeast(index, 0)) return Min(index, high);
  return IsAtLeast(0 - index, 1) || index == INT64_MIN ? Max(index + size, low)
                                                       : Size();
}

// Gives the first place and the count.
std::pair<Size, Size> Measure(NodeFacts& op, const Stretch& stretch,
                              Size size) {
  if (stretch.step == 0) op.Fail("its step is 0");
  const int64_t step =
      std::clamp(stretch.step.number().value_or(0), -kMaxSize, kMaxSize);
  if (step == 0) return {};
  const Size low = step > 0 ? 0 : -1;
  const Size begin = PlaceOf(stretch.begin, size, low, size + low);
  const Size end = PlaceOf(stretch.end, size, low, size + low);
  const Size span = step > 0 ? end - begin : begin - end;
  return {begin, CeilDiv(Max(span, 0), std::abs(step))};
}

}  // namespace

Sizes Lengths(const Sizes& list) {
  Sizes lengths;
  for (const Size each : list) {
    lengths.Add(each.is_number() || IsAtLeast(each, 0) ? each : Size());
  }
  return lengths;
}

std::optional<Sizes> Reshaped(const Sizes& from, Sizes wanted) {
  const auto rest = static_cast<size_t>(
      std::find(wanted.begin(), wanted.end(), -1) - wanted.begin());
  // What both have is left out, since a product may be unknown.
  Sizes others = wanted.With(rest, 1);
  Size have = 1;
  for (const Size size : from) {
    const auto* same = std::find(others.begin(), others.end(), size);
    if (size.is_number() || same == others.end()) {
      have = have * size;
    } else {
      others.Set(static_cast<size_t>(same - others.begin()), 1);
    }
  }
  const Size need = others.Product();
  if (have.is_number() && need.is_number()) {
    const bool fits = rest < wanted.size()
                          ? ExactQuotient(have, need).is_number()
                          : have == need;
    if (!fits) return std::nullopt;
  }
  wanted.Set(rest, FloorDiv(have, need));
  return wanted;
}

void Reshape(NodeFacts& op, const Sizes& wanted) {
  const bool has_rest = std::count(wanted.begin(), wanted.end(), -1) > 0;
  const Sizes from = op.HasRank(0) ? op.ShapeOf(0) : Sizes{Size()};
  std::optional<Sizes> shape = Reshaped(from, Lengths(wanted));
  if (!has_rest && wanted.Numbers().has_value()) {
    op.MayEqual(from.Product(), wanted.Product());
  }
  if (!shape.has_value() || std::count(wanted.begin(), wanted.end(), -1) > 1) {
    return op.Fail(op.DescribeOperand(0), " cannot take the shape ",
                   Escape(wanted.Text()));
  }
  op.Regroups(*shape);
  op.Give(*std::move(shape));
  op.KeepElements();
}

void Squeeze(NodeFacts& op, const std::optional<Sizes>& axes) {
  const Sizes& from = op.ShapeOf(0);
  const std::vector<size_t> listed =
      axes.has_value() ? op.Axes(*axes, from.size()) : std::vector<size_t>();
  Sizes shape;
  for (size_t i = 0; i < from.size(); ++i) {
    if (IsAmong(listed, i)) {
      if (op.MayEqual(from[i], 1)) continue;
      op.Fail("axis ", i, " of ", op.DescribeOperand(0), " is not of size 1");
    }
    if (listed.empty() && from[i] == 1) continue;
    if (listed.empty() && !Differ(from[i], 1)) op.GiveUp();
    shape.Add(from[i]);
  }
  // Runtimes differ on an empty list.
  if (axes.has_value() && listed.empty() && shape.size() != from.size()) {
    op.GiveUp();
  }
  op.Give(std::move(shape));
  op.KeepElements();
}

void Unsqueeze(NodeFacts& op, const Sizes& axes) {
  const Sizes& from = op.ShapeOf(0);
  const size_t rank = from.size() + axes.size();
  if (rank > kMaxRank) {
    return op.Fail("its result would have over ", kMaxRank, " axes");
  }
  if (!axes.Numbers().has_value()) return op.Give(Sizes::Repeated(rank));
  const std::vector<size_t> listed = op.Axes(axes, rank);
  if (listed.size() != axes.size()) op.Fail("its axes must differ");
  Sizes shape;
  for (size_t next = 0; shape.size() < rank;) {
    shape.Add(IsAmong(listed, shape.size()) ? 1 : from[next++]);
  }
  op.Give(std::move(shape));
  op.KeepElements();
}

void Transpose(NodeFacts& op, const Sizes& order) {
  const Sizes from = op.ShapeOf(0, op.HasRank(0) ? op.RankOf(0) : order.size());
  if (!order.Numbers().has_value()) {
    return op.Give(Sizes::Repeated(from.size()));
  }
  const std::vector<size_t> axes = op.Axes(order, from.size());
  if (axes.size() != from.size() || order.size() != from.size()) {
    return op.Fail("its order must have each axis of ", op.DescribeOperand(0),
                   " once");
  }
  Sizes shape;
  for (const size_t axis : axes) shape.Add(from[axis]);
  op.Give(std::move(shape));
  op.Compute([&](const Index& index) {
    Index source(index.size());
    for (size_t i = 0; i < index.size(); ++i) source[axes[i]] = index[i];
    return op.At(0, source);
  });
}

void Concatenate(NodeFacts& op, int64_t given_axis, size_t first,
                 size_t stride) {
  size_t ranked = first;
  while (ranked + stride < op.operand_count() && !op.HasRank(ranked)) {
    ranked += stride;
  }
  const size_t rank = op.RankOf(ranked);
  const size_t axis = op.Axis(given_axis, rank);
  Sizes shape = op.ShapeOf(first, rank);
  Sizes lengths = {shape[axis]};
  for (size_t part = first + stride; part < op.operand_count();
       part += stride) {
    const Sizes other = op.ShapeOf(part, rank);
    lengths.Add(other[axis]);
    for (size_t i = 0; i < rank; ++i) {
      if (i != axis && !op.MayEqual(shape[i], other[i])) {
        op.FailOnBoth(part, absl::StrCat("differ along axis ", i));
      }
      shape.Set(i, i == axis ? shape[i] + other[i]
                             : op.Same(shape[i], other[i], part, "sizes"));
    }
  }
  if (lengths.size() > 1) op.Mixes(lengths);
  op.Give(std::move(shape));
  op.Compute([&](Index index) {
    size_t part = 0;
    for (; lengths[part].is_number(); ++part) {
      if (index[axis] < *lengths[part].number()) break;
      index[axis] -= *lengths[part].number();
    }
    return op.At(first + part * stride, index);
  });
}

void Split(NodeFacts& op, size_t operand, int64_t given_axis, Sizes lengths) {
  const Sizes& from = op.ShapeOf(operand);
  const size_t axis = op.Axis(given_axis, from.size());
  Size total = 0;
  for (const Size length : lengths) total = total + length;
  const auto* rest = std::find(lengths.begin(), lengths.end(), -1);
  if (rest != lengths.end()) {
    lengths.Set(static_cast<size_t>(rest - lengths.begin()),
                from[axis] - total - 1);
  } else if (!op.MayEqual(total, from[axis])) {
    op.Fail(op.DescribeOperand(operand), " cannot be split into ",
            Escape(lengths.Text()), " along axis ", axis);
  }
  if (lengths.size() != op.result_count()) {
    return op.Fail("it must have ", lengths.size(), " outputs");
  }
  if (lengths.size() > 1) op.Mixes(from[axis]);
  Size start = 0;
  for (size_t part = 0; part < lengths.size(); ++part) {
    op.Give(from.With(axis, lengths[part]), part);
    const auto element = [&](Index index) {
      index[axis] += *start.number();
      return op.At(operand, index);
    };
    if (start.number().value_or(-1) >= 0 && *start.number() <= kMaxSize) {
      op.Compute(element, part);
    }
    start = start + lengths[part];
  }
}

void Pad(NodeFacts& op, const Sizes& before, const Sizes& after) {
  Sizes shape = op.ShapeOf(0, before.size());
  for (size_t i = 0; i < shape.size(); ++i) {
    if (before[i] != 0 || after[i] != 0) op.Mixes(shape[i]);
    shape.Set(i, shape[i] + before[i] + after[i]);
  }
  op.Give(std::move(shape));
}

void Slice(NodeFacts& op, const std::vector<Stretch>& stretches) {
  Sizes shape = op.ShapeOf(0, stretches.size());
  Sizes firsts;
  for (size_t i = 0; i < shape.size(); ++i) {
    const Stretch& stretch = stretches[i];
    const auto [first, count] = Measure(op, stretch, shape[i]);
    if (count != shape[i] || stretch.step != 1) {
      op.Mixes(shape[i]);
      op.Note({AxisUse::kCuts, shape[i], stretch.begin});
      op.Note({AxisUse::kCuts, shape[i], stretch.end});
    }
    firsts.Add(first);
    shape.Set(i, count);
  }
  op.Give(std::move(shape));
  op.Compute([&](Index index) {
    for (size_t i = 0; i < index.size(); ++i) {
      const Size place = firsts[i] + stretches[i].step * index[i];
      if (!place.is_number()) return Element();
      index[i] = *place.number();
    }
    return op.At(0, index);
  });
}

void Expands(NodeFacts& op) {
  const Sizes wanted = Lengths(op.List(1));
  const Sizes from = op.ShapeOf(0);
  for (size_t place = 1; place <= from.size(); ++place) {
    const Size size = from.FromEnd(place);
    if (size != 1 && wanted.FromEnd(place) != 1 &&
        !op.MayEqual(size, wanted.FromEnd(place))) {
      op.Fail(op.DescribeOperand(0), " cannot be expanded to ",
              Escape(wanted.Text()));
    }
  }
  op.Give(op.Broadcast(from, wanted, 1));
  op.Compute([&](const Index& index) { return op.At(0, index); });
}

void Tiles(NodeFacts& op) {
  const Sizes repeats = op.HasRank(1) && op.ShapeOf(1).Numbers().has_value()
                            ? Lengths(op.List(1))
                            : Sizes::Repeated(op.RankOf(0));
  const Sizes from = op.ShapeOf(0, repeats.size());
  Sizes shape;
  for (size_t i = 0; i < from.size(); ++i) shape.Add(from[i] * repeats[i]);
  op.Give(std::move(shape));
  op.Compute([&](Index index) {
    for (size_t i = 0; i < index.size(); ++i) {
      index[i] %= std::max<int64_t>(from[i].number().value_or(1), 1);
    }
    return op.At(0, index);
  });
}

}  // namespace namekeep::dialects
