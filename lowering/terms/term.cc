#include "namekeep/lowering/terms/term.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/lowering/terms/term_builder.h"

namespace namekeep::lowering {

ElementType Term::element() const { return rewriter_->ElementOf(id_); }

Shape Term::shape() const { return rewriter_->ShapeOf(id_); }

Size Term::size(size_t axis) const {
  const Shape all = shape();
  axis = Axis(static_cast<int64_t>(axis));
  if (!rewriter_->ok()) return 1;
  if (all[axis].size.has_value()) return *all[axis].size;
  const auto index = static_cast<int64_t>(axis);
  return {*rewriter_, all[axis],
          Apply("Shape").Slice({{0, index, index + 1}}).id()};
}

Sizes Term::sizes() const {
  Sizes all;
  for (size_t axis = 0, count = rank(); axis < count; ++axis) {
    all.Add(size(axis));
  }
  return all;
}

size_t Term::Axis(int64_t axis) const { return rewriter_->Axis(axis, rank()); }

Term Term::Like(double number) const {
  return rewriter_->Constant(element(), {}, {number});
}

Term Term::Apply(std::string_view op, Attributes attributes) const {
  return rewriter_->Make(op, {*this}, std::move(attributes));
}

Term Term::With(std::string_view op, const Term& other,
                Attributes attributes) const {
  return rewriter_->Make(op, {*this, other}, std::move(attributes));
}

Term Term::Choose(const Term& if_true, const Term& if_false) const {
  return rewriter_->Make("Where", {*this, if_true, if_false});
}

Term Term::Clamp(double least, double most) const {
  return Apply("Clamp", {{"min", least}, {"max", most}});
}

Term Term::Cast(ElementType to) const {
  return element() == to ? *this : Apply("Cast", {{"to", ElementTypeName(to)}});
}

Term Term::Reduce(std::string_view op, Integers axes, bool keeps_dims) const {
  return Apply(op,
               {{"axes", std::move(axes)}, {"keep_dims", keeps_dims ? 1 : 0}});
}

Term Term::Reshape(const Sizes& sizes) const {
  Shape wanted = sizes.dims();
  // As in [batch, -1], where the -1 is in truth the fixed one.
  if (!IsFixed(wanted)) wanted = rewriter_->Resolved(shape(), wanted);
  Integers numbers = SizesOf(wanted);
  if (sizes.is_fixed() ||
      (std::count(numbers.begin(), numbers.end(), -1) <= 1 &&
       std::count(numbers.begin(), numbers.end(), 0) == 0)) {
    return Apply("Reshape", {{"shape", std::move(numbers)}});
  }
  return With("ReshapeTo", rewriter_->Vector(sizes), {{"allowzero", 1}})
      .Having(wanted);
}

Term Term::Unsqueeze(Integers axes) const {
  return axes.empty() ? *this : Apply("Unsqueeze", {{"axes", std::move(axes)}});
}

Term Term::Squeeze(Integers axes) const {
  return axes.empty() ? *this : Apply("Squeeze", {{"axes", std::move(axes)}});
}

Term Term::Transpose(Integers order) const {
  return order == AxesFrom(0, rank())
             ? *this
             : Apply("Transpose", {{"order", std::move(order)}});
}

Term Term::MoveAxis(size_t from, size_t to) const {
  Integers order = AxesFrom(0, rank());
  const auto taken = static_cast<int64_t>(Axis(static_cast<int64_t>(from)));
  const auto put = static_cast<int64_t>(Axis(static_cast<int64_t>(to)));
  if (!rewriter_->ok()) return *this;
  order.erase(order.begin() + taken);
  order.insert(order.begin() + put, taken);
  return Transpose(std::move(order));
}

Term Term::Slice(const std::vector<Cut>& cuts) const {
  const Shape given = shape();
  Integers begin(given.size(), 0);
  Integers end(given.size(), INT64_MAX);
  Integers steps(given.size(), 1);
  std::array<Sizes, 4> open;  // ONNX's starts, ends, axes and steps.
  bool has_fixed = false;
  for (Cut cut : cuts) {
    Axis(static_cast<int64_t>(cut.axis));
    if (!rewriter_->ok()) return *this;
    if (cut.begin.is_fixed() && cut.end.is_fixed() &&
        (cut.step > 0 || given[cut.axis].size.has_value())) {
      begin[cut.axis] = cut.begin.number();
      end[cut.axis] = cut.end.number();
      steps[cut.axis] = cut.step;
      has_fixed |= !Range{begin[cut.axis], end[cut.axis], cut.step}.IsWhole();
      continue;
    }
    // ONNX clamps the start of a backward slice otherwise than Python does, so
    // the axis is reversed first.
    if (cut.step <= 0) {
      if (cut.step == 0) {
        rewriter_->Fail("its step along axis ", cut.axis, " is 0");
      }
      begin[cut.axis] = steps[cut.axis] = -1;
      end[cut.axis] = INT64_MIN;
      has_fixed = true;
      cut = {cut.axis, -1 - cut.begin, -1 - cut.end, -cut.step};
    }
    open[0].Add(cut.begin);
    open[1].Add(cut.end);
    open[2].Add(static_cast<int64_t>(cut.axis));
    open[3].Add(cut.step);
  }
  const Term part =
      has_fixed
          ? Apply("Slice", {{"begin", begin}, {"end", end}, {"steps", steps}})
          : *this;
  Shape result = part.shape();
  if (open[0].empty() || !rewriter_->ok()) return part;
  Terms operands = {part};
  for (const Sizes& numbers : open) {
    operands.push_back(rewriter_->Vector(numbers));
  }
  for (const Size& axis : open[2]) result[axis.number()] = Dim();
  return rewriter_->Make("SliceBy", operands).Having(result);
}

Term Term::Pad(const Sizes& before, const Sizes& after,
               std::optional<Term> value) const {
  const Sizes all = Join({before, after});
  if (all.size() != 2 * rank()) {
    rewriter_->Fail("its padding does not fit ", rewriter_->Describe(id_));
  }
  if (!value.has_value() &&
      std::all_of(all.begin(), all.end(), [](const Size& size) {
        return size.is_fixed() && size.number() >= 0;
      })) {
    return Apply("Pad", {{"before", SizesOf(before.dims())},
                         {"after", SizesOf(after.dims())}});
  }
  Sizes padded;
  for (size_t axis = 0; axis < before.size(); ++axis) {
    padded.Add(size(axis) + before[axis] + after[axis]);
  }
  Terms operands = {*this, rewriter_->Vector(all)};
  if (value.has_value()) operands.push_back(value->Reshape({}));
  return rewriter_->Make("PadBy", operands, {{"mode", "constant"}})
      .Having(padded.dims());
}

Term Term::Expand(const Sizes& sizes) const {
  if (rank() > sizes.size() ||
      (sizes.is_fixed() && !Broadcast(shape(), sizes.dims()).has_value())) {
    rewriter_->Fail(rewriter_->Describe(id_),
                    " does not broadcast to that shape");
  }
  return With("Expand", rewriter_->Vector(sizes)).Having(sizes.dims());
}

Term Term::Gather(const Term& indices, size_t axis) const {
  return With("Gather", indices.Cast(ElementType::kInt64),
              {{"axis", static_cast<int64_t>(axis)}});
}

Terms Term::Split(size_t axis, const Sizes& lengths) const {
  Terms parts = rewriter_->MakeSeveral(
      "Split", {*this, rewriter_->Vector(lengths)}, lengths.size(),
      {{"axis", static_cast<int64_t>(axis)}});
  Shape part = shape();
  for (size_t i = 0; i < parts.size() && rewriter_->ok(); ++i) {
    part[axis] = lengths[i].dim();
    parts[i].Having(part);
  }
  return parts;
}

Term Term::Having(const Shape& shape) const {
  rewriter_->State(id_, shape);
  return *this;
}

Integers AxesFrom(size_t first, size_t count) {
  Integers axes(std::min(count, kMaxRank + 1));
  std::iota(axes.begin(), axes.end(), static_cast<int64_t>(first));
  return axes;
}

}  // namespace namekeep::lowering
