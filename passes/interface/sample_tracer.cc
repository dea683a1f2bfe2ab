#include "namekeep/passes/interface/sample_tracer.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "namekeep/dialects/core/numbers.h"

namespace namekeep::internal {
namespace {

using dialects::AxisUse;
using dialects::NodeFacts;
using dialects::Size;
using dialects::Sizes;

constexpr const char* kCombines = "combines the samples of a batch";
constexpr const char* kLoses = "cannot be shown to keep the samples of a batch apart";

bool CountsSamples(Size size) { return dialects::IsFrom(size, dialects::kFromBatch); }

// Absent unless exactly one counts samples.
std::optional<size_t> AxisOfSamples(const std::optional<Sizes>& shape) {
  if (!shape.has_value() || absl::c_count_if(*shape, CountsSamples) != 1) return {};
  return absl::c_find_if(*shape, CountsSamples) - shape->begin();
}

}  // namespace

uint32_t SampleTracer::MarkOf(const State& state) {
  const auto [entry, is_new] = marks_.try_emplace(
      {state.run.polynomial(), state.run.number().value_or(-1), state.has_data,
       state.has_numbers, state.is_total,
       state.objection.has_value() ? state.objection->node : NodeId()},
      static_cast<uint32_t>(states_.size()));
  if (is_new) states_.push_back(state);
  return entry->second;
}

SampleTracer::State SampleTracer::Objecting(std::string why,
                                            bool is_certain) const {
  State state;
  state.has_data = true;
  state.objection = {node_, place_, std::move(why), is_certain};
  return state;
}

uint32_t SampleTracer::Either(uint32_t a, uint32_t b) {
  const State& first = states_[a];
  const State& second = states_[b];
  if (b == 0 || (first.objection.has_value() && !first.is_total)) return a;
  if (a == 0 || second.objection.has_value()) return b;
  if (first.objection.has_value()) return a;
  return MarkOf(first.run == second.run
                    ? State{first.run, first.has_data || second.has_data,
                            first.has_numbers && second.has_numbers}
                    : Objecting(kLoses, /*is_certain=*/false));
}

// A sample's elements stay as far apart in memory.
SampleTracer::State SampleTracer::Regrouped(NodeFacts& op, State state) const {
  const std::optional<size_t> from = AxisOfSamples(op.In(0).shape);
  const std::optional<size_t> to = AxisOfSamples(op.regrouped());
  if (!from.has_value() || !to.has_value()) return Objecting(kLoses, false);
  const Size stride = state.run * op.ShapeOf(0).Part(*from + 1).Product();
  state.run = dialects::ExactQuotient(stride, op.regrouped()->Part(*to + 1).Product());
  return state.run.is_unknown() ? Objecting(kLoses, stride.is_number()) : state;
}

// Absent if none has samples.
std::optional<SampleTracer::State> SampleTracer::OfOperands(NodeFacts& op) const {
  const dialects::Operator* row = op.row();
  if (row != nullptr && row->role == dialects::Role::kShapeQuery) return {};
  const size_t count = row != nullptr && row->Has(dialects::kImitatesType)
                           ? 1
                           : op.operand_count();
  std::optional<State> all;
  std::optional<State> total;
  for (size_t i = 0; i < count; ++i) {
    if (op.In(i).mark == 0) continue;
    State state = states_[op.In(i).mark];
    if (state.is_total) {
      total = state;
      continue;
    }
    if (i == 0 && state.has_data && !state.objection.has_value() &&
        op.regrouped().has_value()) {
      state = Regrouped(op, state);
    }
    if (state.objection.has_value()) return state;
    if (all.has_value() && all->has_data && state.has_data && all->run != state.run) {
      // Indices that know the samples' places bring their own order.
      if (!state.has_numbers) return Objecting(kLoses, /*is_certain=*/false);
    }
    if (all.has_value()) {
      if (all->has_data) state.run = all->run;
      state.has_data |= all->has_data;
      state.has_numbers |= all->has_numbers;
    }
    all = state;
  }
  if (total.has_value()) total->is_total = !all.has_value();
  return total.has_value() ? total : all;
}

SampleTracer::State SampleTracer::AfterUses(const NodeFacts& op,
                                            State state) const {
  if (!state.has_data || state.objection.has_value()) return state;
  if (!op.is_followed()) return Objecting(kLoses, /*is_certain=*/false);
  if (op.row() != nullptr && op.row()->Has(dialects::kFindsOwnScale)) {
    return Objecting("finds one scale for all samples of a batch", false);
  }
  for (const AxisUse& use : op.axis_uses()) {
    if (!CountsSamples(use.size)) continue;
    if (use.kind == AxisUse::kPicks && states_[op.In(use.indices).mark].has_numbers) {
      state.run = Size();
      state.has_numbers = false;
    } else if (use.kind == AxisUse::kPicks) {
      return Objecting("picks among the samples of a batch");
    } else if (use.kind == AxisUse::kMixes || use.kind == AxisUse::kTotals) {
      State mixed = Objecting(kCombines);
      mixed.is_total = use.kind == AxisUse::kTotals;
      return mixed;
    }
  }
  return state;
}

// Where the run is not known, the samples are taken to be in order.
SampleTracer::State SampleTracer::OfResult(const InferredType& result,
                                           State state) const {
  if (state.objection.has_value()) return state;
  // A sequence of maps has one for each row.
  state.has_data &= result.map_key == ElementType::kUnknown;
  const std::optional<size_t> axis = AxisOfSamples(result.shape);
  const Size each = axis.has_value()
                        ? dialects::ExactQuotient((*result.shape)[*axis], batch_)
                        : Size();
  if (!state.has_data || state.run.is_unknown()) state.run = each;
  if (state.has_data) {
    if (dialects::ExactQuotient(each, state.run).is_unknown() || CountsSamples(each)) {
      const bool are_dropped = result.shape.has_value() && result.shape->Numbers().has_value();
      return Objecting(are_dropped ? kCombines : kLoses, are_dropped);
    }
    state.has_numbers &= dialects::IsWhole(result.element);
  }
  return state;
}

void SampleTracer::Visit(NodeFacts& op, bool ran_graphs, size_t place) {
  node_ = op.node();
  place_ = place;
  const auto uses = op.axis_uses();
  const auto counts = [](const AxisUse& use) { return CountsSamples(use.size); };
  if (ran_graphs && op.is_followed() && absl::c_none_of(uses, counts)) return;
  std::optional<State> state = OfOperands(op);
  if (!state.has_value() && ran_graphs && op.Out(0).is_affected) {
    state = Objecting(kLoses, /*is_certain=*/false);
  } else if (!state.has_value() && !uses.empty() &&
             uses[0].kind == AxisUse::kNumbers && counts(uses[0])) {
    state = State{Size(), /*has_data=*/false, /*has_numbers=*/true};
  }
  if (state.has_value()) state = AfterUses(op, *state);
  for (InferredType& result : op.results()) {
    result.mark = state.has_value() ? MarkOf(OfResult(result, *state)) : 0;
  }
}

std::optional<Objection> SampleTracer::ObjectionTo(const InferredType& output) const {
  const State& state = states_[output.mark];
  const std::optional<size_t> axis = AxisOfSamples(output.shape);
  if (state.is_total && output.shape.has_value() &&
      absl::c_none_of(*output.shape, CountsSamples)) {
    return std::nullopt;
  }
  if (state.objection.has_value() || !state.has_data ||
      (axis.has_value() && (*output.shape)[*axis] == state.run * batch_)) {
    return state.objection;
  }
  return Objection{NodeId(), SIZE_MAX, "gives the samples of a batch interleaved",
                   /*is_certain=*/false};
}

}  // namespace namekeep::internal
