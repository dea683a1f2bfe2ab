// Each rule turns op(Transpose(x)) into Transpose(op(x)). In the end every node
// works in the layout that the layer before it gave.

#include <map>
#include <numeric>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "namekeep/passes/normal/rules.h"

namespace namekeep::normal {
namespace {

// A value, as the transposition of another.
struct Moved {
  explicit operator bool() const { return static_cast<bool>(source); }

  ValueRef source;
  Ints order;
};

Moved AsMoved(const Edit& e, ValueRef value) {
  const NodeRef node = value.producer("onnx::Transpose");
  std::optional<Ints> order = node ? e.facts.AxesOf(node.id()) : std::nullopt;
  if (!order.has_value() || e.IsFixed(value)) return {};
  return {node.operand(0), *std::move(order)};
}

// The items of `list` at those places.
Ints Picked(const Ints& list, const Ints& places) {
  Ints picked;
  for (const int64_t place : places) picked.push_back(list[place]);
  return picked;
}

void MergeTransposes(const Edit& e) {
  const std::optional<Ints> order = e.facts.AxesOf(e.node.id());
  if (!order.has_value()) return;
  if (absl::c_is_sorted(*order)) return e.Becomes(e.In(0));
  const Moved x = AsMoved(e, e.In(0));
  if (x && x.order.size() == order->size()) {
    e.Becomes(e.Transpose(x.source, Picked(x.order, *order)));
  }
}

// The operands in the layout that `lead` had before it was moved.
std::vector<ValueRef> MovedBack(const Edit& e, const Moved& lead) {
  const size_t rank = lead.order.size();
  std::vector<ValueRef> operands = e.node.operands();
  for (ValueRef& operand : operands) {
    if (!operand) continue;
    if (operand.rank().value_or(rank + 1) > rank) return {ValueRef()};
    if (e.facts.CountOf(operand.id()) == 1 && operand.rank() < rank) {
      continue;
    }
    Ints missing(rank - *operand.rank());
    std::iota(missing.begin(), missing.end(), 0);
    if (!missing.empty()) operand = e.Along("Unsqueeze", operand, missing);
    operand = e.Transpose(operand, Inverse(lead.order));
  }
  return operands;
}

// The first operand that varies, and that is not broadcast, sets the layout.
void SinkPastPointwise(const Edit& e) {
  const auto is_moved = [](ValueRef x) {
    return static_cast<bool>(x.producer("onnx::Transpose"));
  };
  const std::vector<ValueRef> operands = e.node.operands();
  const std::optional<SymbolicShape>& whole = e.node.result().type().shape;
  if (!whole.has_value() || absl::c_none_of(operands, is_moved)) return;
  for (const ValueRef operand : operands) {
    const SymbolicShape own = operand.type().shape.value_or(SymbolicShape());
    bool is_broadcast = false;
    for (size_t i = 1; i <= whole->size() && !e.row().Has(dialects::kJoins);
         ++i) {
      is_broadcast |=
          whole->FromEnd(i) != 1 && (i > own.size() || own.FromEnd(i) == 1);
    }
    if (is_broadcast || e.IsFixed(operand)) continue;
    const Moved lead = AsMoved(e, operand);
    if (!lead || lead.order.size() != whole->size()) return;
    Attributes changes;
    if (e.row().Has(dialects::kJoins)) {
      const std::optional<Ints> axis = e.facts.AxesOf(e.node.id());
      if (!axis.has_value()) return;
      changes = {{"axis", lead.order[axis->front()]}};
    }
    return e.Becomes(
        e.Transpose(e.Like(e.node, MovedBack(e, lead), changes), lead.order));
  }
}

void SinkPastAxes(const Edit& e) {
  const Moved x = AsMoved(e, e.In(0));
  const std::optional<Ints> axes =
      x ? e.facts.AxesOf(e.node.id()) : std::nullopt;
  if (!axes.has_value()) return;
  const Ints moved = Picked(x.order, *axes);
  const std::string_view op = e.facts.module().op(e.node.id());
  std::vector<ValueRef> operands = e.node.operands();
  operands[0] = x.source;
  Attributes changes;
  if (e.node.Int("keepdims") == 0) changes = {{"keepdims", int64_t{1}}};
  ValueRef result;
  if (absl::StartsWith(op, "Reduce")) {
    result = e.Along(op, x.source, moved);
  } else if (operands.size() > 1) {
    constexpr size_t kAxesOfSlice = 3;
    operands.resize(std::max(operands.size(), kAxesOfSlice + 1));
    operands[kAxesOfSlice] =
        e.Cast(e.List("axes", moved), e.In(1).type().element);
    result = e.Like(e.node, operands);
  } else if (op == "Slice") {
    result = e.Like(e.node, operands, {{"axes", moved}});
  } else {
    if (absl::EndsWith(op, "Softmax") &&
        e.opset() < kFirstOpsetWithSoftmaxOfOneAxis) {
      return;
    }
    changes.emplace_back("axis", moved.front());
    result = e.Like(e.node, operands, changes);
  }
  result = e.Transpose(result, x.order);
  e.Becomes(e.node.Int("keepdims") == 0 ? e.Along("Squeeze", result, *axes)
                                        : result);
}

void SinkPastPad(const Edit& e) {
  const Moved x = AsMoved(e, e.In(0));
  const std::optional<Ints> pads =
      x ? e.facts.ListOf(e.node.id(), "pads") : std::nullopt;
  if (!pads.has_value() || pads->size() != 2 * x.order.size() || e.In(3)) {
    return;
  }
  Ints places = Inverse(x.order);
  for (size_t i = 0; i < x.order.size(); ++i) {
    places.push_back(places[i] + static_cast<int64_t>(x.order.size()));
  }
  std::vector<ValueRef> operands = e.node.operands();
  operands[0] = x.source;
  Attributes changes;
  if (operands.size() > 1) {
    operands[1] = e.List("pads", Picked(*pads, places));
  } else {
    changes = {{"pads", Picked(*pads, places)}};
  }
  e.Becomes(e.Transpose(e.Like(e.node, operands, changes), x.order));
}

// It works where the reshape joins only axes that were neighbours at first.
void SinkPastReshape(const Edit& e) {
  const Moved x = AsMoved(e, e.In(0));
  const std::optional<SymbolicShape>& from = x.source.type().shape;
  const std::optional<SymbolicShape>& to = e.node.result().type().shape;
  if (!from.has_value() || !to.has_value() || from->size() != x.order.size()) {
    return;
  }
  // The sizes of the runs of axes that stay together, with the first of each.
  std::vector<std::pair<int64_t, SymbolicSize>> runs;
  int64_t next = -1;
  for (const int64_t axis : x.order) {
    if ((*from)[axis] == 1) continue;
    if (axis != next) runs.emplace_back(axis, 1);
    runs.back().second = runs.back().second * (*from)[axis];
    for (next = axis + 1; (*from)[next] == 1;) ++next;
  }
  // The result's axes, by the place that their run has in the source.
  std::multimap<int64_t, int64_t> places;
  size_t run = 0;
  SymbolicSize taken = 1;
  for (size_t axis = 0; axis < to->size(); ++axis) {
    if (run + 1 < runs.size() && taken == runs[run].second) {
      ++run;
      taken = 1;
    }
    taken = taken * (*to)[axis];
    const bool leads = run == 0 && taken == 1;
    places.emplace(runs.empty() || leads ? -1 : runs[run].first, axis);
  }
  if (!runs.empty() && (run + 1 != runs.size() || taken != runs[run].second)) {
    return;
  }
  Ints shape;
  Ints sources;
  for (const auto& [place, axis] : places) {
    shape.push_back((*to)[axis].number().value_or(-1));
    sources.push_back(axis);
  }
  if (absl::c_count(shape, -1) > 1 || absl::c_linear_search(shape, 0)) return;
  const ValueRef reshaped = e.Reshape(x.source, shape);
  e.Becomes(absl::c_is_sorted(sources)
                ? reshaped
                : e.Transpose(reshaped, Inverse(sources)));
}

void Sink(const Edit& e) {
  const dialects::Operator& row = e.row();
  if (e.facts.module().dialect(e.node.id()) != "onnx") return;
  const bool rounds_alike =
      row.Rounds() && !row.Has(dialects::kFindsOwnScale) &&
      e.facts.CountOf(e.In(1).id()) == 1 && e.node.Int("block_size") <= 0;
  if (row.Has(dialects::kTransposes)) {
    MergeTransposes(e);
  } else if (row.Has(dialects::kPointwise) || rounds_alike ||
             e.node.kind() == "onnx::Concat") {
    SinkPastPointwise(e);
  } else if (row.Has(dialects::kWorksAlongAxes)) {
    SinkPastAxes(e);
  } else if (row.role == dialects::Role::kPad) {
    SinkPastPad(e);
  } else if (row.role == dialects::Role::kReshape) {
    SinkPastReshape(e);
  }
}

}  // namespace

void AddSinking(Rules& rules) {
  const Facts& facts = rules.facts;
  const Module& module = facts.module();
  for (const NodeId node : module.node_ids()) {
    if (!module.is_erased(node) &&
        facts.RowOf(node).Has(dialects::kTransposes)) {
      return rules.Add("", Sink);
    }
  }
}

}  // namespace namekeep::normal
