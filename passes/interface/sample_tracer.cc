#include "namekeep/passes/interface/sample_tracer.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/base/no_destructor.h"
#include "namekeep/dialects/core/numbers.h"

namespace namekeep::internal {
namespace {

using dialects::AxisUse;
using dialects::ExactQuotient;
using dialects::NodeFacts;
using dialects::Size;
using dialects::Sizes;

constexpr const char* kCombines = "combines the samples of a batch";
constexpr const char* kLoses =
    "cannot be shown to keep the samples of a batch apart";
constexpr const char* kCounts =
    "depends on the number of samples in a batch, or on their order";

bool CountsSamples(Size size) {
  return dialects::IsFrom(size, dialects::kFromBatch);
}

// Absent unless exactly one counts samples.
std::optional<size_t> AxisOfSamples(const std::optional<Sizes>& shape) {
  if (!shape.has_value() || absl::c_count_if(*shape, CountsSamples) != 1) {
    return {};
  }
  return absl::c_find_if(*shape, CountsSamples) - shape->begin();
}

// Null if the node does nothing along the samples.
const AxisUse* UseOfSamples(const NodeFacts& op) {
  for (const AxisUse& use : op.axis_uses()) {
    if (CountsSamples(use.size) && use.kind != AxisUse::kResizes) return &use;
  }
  return nullptr;
}

bool HasTrait(const NodeFacts& op, dialects::Trait trait) {
  return op.row() != nullptr && op.row()->Has(trait);
}

}  // namespace

uint32_t SampleTracer::MarkOf(const State& state) {
  if (state.kind == State::kNone) return 0;
  const auto [entry, is_new] = marks_.try_emplace(
      {state.kind, state.run.polynomial(), state.run.number().value_or(-1),
       state.objection.has_value() ? state.objection->node : NodeId()},
      static_cast<uint32_t>(states_.size() + 1));
  if (is_new) states_.push_back(state);
  return entry->second;
}

const SampleTracer::State& SampleTracer::StateOf(const NodeFacts& op,
                                                 size_t operand) const {
  static const absl::NoDestructor<State> kNothing;
  const uint32_t mark = op.In(operand).mark;
  if (mark == 0 || (operand == 1 && HasTrait(op, dialects::kImitatesType))) {
    return *kNothing;
  }
  const State& state = states_[mark - 1];
  // As a size, the number of samples shows in the shapes.
  return state.kind == State::kCount && op.has_listed(operand) ? *kNothing
                                                               : state;
}

SampleTracer::State SampleTracer::Mixed(std::string why,
                                        bool is_certain) const {
  return {State::kMixed, Size(),
          Objection{node_, place_, std::move(why), is_certain}};
}

uint32_t SampleTracer::Either(uint32_t a, uint32_t b) {
  if (a == 0 || b == 0) return a + b;
  const State::Kind first = states_[a - 1].kind;
  const State::Kind second = states_[b - 1].kind;
  if (first == State::kMixed || std::max(first, second) <= State::kTotal) {
    return second > first ? b : a;
  }
  return second == State::kMixed ? b : MarkOf(Mixed(kLoses));
}

SampleTracer::State SampleTracer::After(NodeFacts& op) const {
  const bool is_query =
      op.row() != nullptr && op.row()->role == dialects::Role::kShapeQuery;
  if (is_query) {
    return {op.Out(0).elements != nullptr ? State::kCount : State::kNone};
  }
  const State* greatest = &StateOf(op, 0);
  for (size_t i = 1; i < op.operand_count(); ++i) {
    if (StateOf(op, i).kind > greatest->kind) greatest = &StateOf(op, i);
  }
  if (greatest->kind == State::kMixed) return *greatest;
  if (greatest->kind <= State::kTotal) return WithoutSamples(op, *greatest);
  for (size_t i = 0; i < op.operand_count(); ++i) {
    if (StateOf(op, i).kind == State::kCount) {
      return Mixed(kCounts, /*is_certain=*/true);
    }
    if (StateOf(op, i).kind == State::kTotal) {
      return {State::kMixed, Size(), StateOf(op, i).objection};
    }
  }
  if (!op.is_followed()) return Mixed(kLoses);
  const AxisUse* use = UseOfSamples(op);
  if (use == nullptr) {
    return greatest->kind == State::kPlaces ? WithPlaces(op) : WithSamples(op);
  }
  if (use->kind != AxisUse::kPicks) {
    State mixed = Mixed(kCombines, /*is_certain=*/true);
    if (use->kind == AxisUse::kTotals) mixed.kind = State::kTotal;
    return mixed;
  }
  // Each sample may pick from its own places.
  const State& places = StateOf(op, use->indices);
  const State& data = StateOf(op, use->indices == 0 ? 1 : 0);
  if (places.kind != State::kPlaces) {
    return Mixed("picks among the samples of a batch", true);
  }
  const bool are_own = places.run * batch_ == use->size && use->other == 0 &&
                       (data.kind == State::kNone || data.run == places.run);
  return are_own ? State{State::kSamples} : Mixed(kLoses);
}

SampleTracer::State SampleTracer::WithoutSamples(const NodeFacts& op,
                                                 State state) const {
  const AxisUse* use = UseOfSamples(op);
  if (use == nullptr || state.kind == State::kTotal) return state;
  if (use->kind != AxisUse::kNumbers) return {State::kCount};
  const Size run = ExactQuotient(use->size * use->other, batch_);
  return dialects::IsAtLeast(run, 0) ? State{State::kPlaces, run}
                                     : Mixed(kCounts);
}

// Indices may be moved, scaled, and offset within a sample's own places.
SampleTracer::State SampleTracer::WithPlaces(NodeFacts& op) const {
  const size_t own = StateOf(op, 0).kind == State::kPlaces ? 0 : 1;
  State state = StateOf(op, own);
  for (size_t i = 0; i < op.operand_count(); ++i) {
    if ((StateOf(op, i).kind == State::kPlaces) != (i == own)) {
      return Mixed(kCounts);
    }
  }
  if (!dialects::IsWhole(op.Out(0).element)) return Mixed(kCounts);
  if (HasTrait(op, dialects::kMultiplies) && op.HasOperand(1 - own)) {
    state.run = state.run * op.Scalar(1 - own);
    return state.run.is_unknown() ? Mixed(kCounts) : state;
  }
  if (HasTrait(op, dialects::kAdds)) {
    const auto is_outside = [&](const dialects::Element& offset) {
      return dialects::IsAtLeast(-1, offset.whole) ||
             dialects::IsAtLeast(offset.whole, state.run);
    };
    return absl::c_any_of(op.ElementsOf(1 - own), is_outside) ? Mixed(kCounts)
                                                              : state;
  }
  const bool is_moved =
      HasTrait(op, dialects::kMoves) || HasTrait(op, dialects::kCasts);
  return is_moved && own == 0 ? state : Mixed(kCounts);
}

SampleTracer::State SampleTracer::WithSamples(NodeFacts& op) const {
  if (HasTrait(op, dialects::kFindsOwnScale)) {
    return Mixed("finds one scale for all samples of a batch");
  }
  State all;
  for (size_t i = 0; i < op.operand_count(); ++i) {
    if (StateOf(op, i).kind == State::kNone) continue;
    State own =
        i == 0 && op.regrouped().has_value() ? Regrouped(op) : StateOf(op, i);
    if (own.kind == State::kMixed) return own;
    if (all.kind != State::kNone && all.run != own.run) return Mixed(kLoses);
    all = std::move(own);
  }
  return all;
}

// A sample's elements stay as far apart in memory.
SampleTracer::State SampleTracer::Regrouped(NodeFacts& op) const {
  const std::optional<size_t> from = AxisOfSamples(op.In(0).shape);
  const std::optional<size_t> to = AxisOfSamples(op.regrouped());
  if (!from.has_value() || !to.has_value()) return Mixed(kLoses);
  const Size stride =
      StateOf(op, 0).run * op.ShapeOf(0).Part(*from + 1).Product();
  const Size run =
      ExactQuotient(stride, op.regrouped()->Part(*to + 1).Product());
  return run.is_unknown() ? Mixed(kLoses, stride.is_number())
                          : State{State::kSamples, run};
}

SampleTracer::State SampleTracer::OfResult(const InferredType& result,
                                           State state) const {
  if (state.kind == State::kCount && result.elements != nullptr) {
    const auto may_count = [](const dialects::Element& each) {
      return CountsSamples(each.whole) ||
             (each.whole.is_unknown() && !each.real.has_value());
    };
    return absl::c_any_of(*result.elements, may_count) ? state : State();
  }
  if (state.kind != State::kSamples) return state;
  // A sequence of maps has one for each row.
  if (result.map_key != ElementType::kUnknown) return {};
  const std::optional<size_t> axis = AxisOfSamples(result.shape);
  const Size each =
      axis.has_value() ? ExactQuotient((*result.shape)[*axis], batch_) : Size();
  // What has picked its own places has them in order.
  if (state.run.is_unknown()) state.run = each;
  if (!ExactQuotient(each, state.run).is_unknown() && !CountsSamples(each)) {
    return state;
  }
  const bool are_dropped =
      result.shape.has_value() && result.shape->Numbers().has_value();
  return Mixed(are_dropped ? kCombines : kLoses, are_dropped);
}

void SampleTracer::Visit(NodeFacts& op, bool ran_graphs, size_t place) {
  node_ = op.node();
  place_ = place;
  if (ran_graphs && op.is_followed() && UseOfSamples(op) == nullptr) return;
  State state = After(op);
  // Its graphs may have read samples from outside.
  if (ran_graphs && state.kind != State::kMixed && op.Out(0).is_affected) {
    state = state.kind == State::kCount ? Mixed(kCounts, /*is_certain=*/true)
                                        : Mixed(kLoses);
  }
  for (InferredType& result : op.results()) {
    result.mark = MarkOf(OfResult(result, state));
  }
}

std::optional<Objection> SampleTracer::ObjectionTo(
    const InferredType& output) const {
  if (output.mark == 0) return std::nullopt;
  const State& state = states_[output.mark - 1];
  const std::optional<size_t> axis = AxisOfSamples(output.shape);
  const bool has_no_batch =
      output.shape.has_value() && absl::c_none_of(*output.shape, CountsSamples);
  if (state.kind <= State::kTotal && has_no_batch) return std::nullopt;
  if (state.objection.has_value()) return state.objection;
  if (state.kind == State::kSamples && axis.has_value() &&
      (*output.shape)[*axis] == state.run * batch_) {
    return std::nullopt;
  }
  return Objection{NodeId(), SIZE_MAX,
                   state.kind == State::kSamples
                       ? "gives the samples of a batch interleaved"
                       : kCounts,
                   /*is_certain=*/false};
}

}  // namespace namekeep::internal
