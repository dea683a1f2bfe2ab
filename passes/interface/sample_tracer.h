#ifndef NAMEKEEP_PASSES_INTERFACE_SAMPLE_TRACER_H_
#define NAMEKEEP_PASSES_INTERFACE_SAMPLE_TRACER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "namekeep/dialects/core/node_facts.h"
#include "namekeep/passes/interface/objection.h"

namespace namekeep::internal {

// Follows where the samples of a batch lie in each tensor, to find a node that
// lets one sample's result depend on the others, on their number or on its own
// place among them. It keeps that in the marks of the inference.
class SampleTracer {
 public:
  // `batch` is the number of samples, and no other size is from a batch.
  explicit SampleTracer(dialects::Size batch) : batch_(batch) {}

  // For an input with an axis of that size.
  uint32_t MarkOfInput() { return MarkOf({State::kSamples, 1}); }

  // As those of dialects::Observer.
  void Visit(dialects::NodeFacts& op, bool ran_graphs, size_t place);
  uint32_t Either(uint32_t a, uint32_t b);

  // Absent if the output has what single runs would give, in their order; or
  // is a total over all of a tensor.
  std::optional<Objection> ObjectionTo(const InferredType& output) const;

 private:
  struct State {
    // Of several operands, the greatest counts.
    enum Kind : uint8_t {
      kNone,
      kCount,  // It depends on the number of samples, and on nothing in them.
      kTotal,
      kSamples,  // One axis has them, each with `run` places in a row.
      kPlaces,   // Indices into an axis on which each has `run` places.
      kMixed,
    };

    Kind kind = kNone;
    dialects::Size run = {};  // NOLINT(*-redundant-member-init)
    std::optional<Objection> objection =
        std::nullopt;  // For kTotal and kMixed.
  };

  uint32_t MarkOf(const State& state);
  const State& StateOf(const dialects::NodeFacts& op, size_t operand) const;
  State Mixed(std::string why, bool is_certain = false) const;

  State After(dialects::NodeFacts& op) const;
  State WithoutSamples(const dialects::NodeFacts& op, State state) const;
  State WithPlaces(dialects::NodeFacts& op) const;
  State WithSamples(dialects::NodeFacts& op) const;
  State Regrouped(dialects::NodeFacts& op) const;
  State OfResult(const InferredType& result, State state) const;

  dialects::Size batch_;
  std::vector<State> states_;
  // So that a loop's marks settle.
  absl::flat_hash_map<std::tuple<State::Kind, const void*, int64_t, NodeId>,
                      uint32_t>
      marks_;
  NodeId node_;
  size_t place_ = 0;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_SAMPLE_TRACER_H_
