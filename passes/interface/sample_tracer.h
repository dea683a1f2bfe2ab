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
// lets one sample's result depend on the others. It keeps that in the marks of
// the inference.
class SampleTracer {
 public:
  // `batch` is the number of samples, and no other size is from a batch.
  explicit SampleTracer(dialects::Size batch) : batch_(batch) {}

  // For an input with an axis of that size.
  uint32_t MarkOfInput() { return MarkOf({1, /*has_data=*/true}); }

  // As those of dialects::Observer.
  void Visit(dialects::NodeFacts& op, bool ran_graphs, size_t place);
  uint32_t Either(uint32_t a, uint32_t b);

  // Absent if the output has what single runs would give, in their order; or
  // is a total over all of a tensor.
  std::optional<Objection> ObjectionTo(const InferredType& output) const;

 private:
  struct State {
    // One axis has the samples, and each has that many places in a row on it.
    dialects::Size run;
    bool has_data = false;     // It depends on what the samples hold.
    bool has_numbers = false;  // It may hold their places in the batch.
    bool is_total = false;
    std::optional<Objection> objection = std::nullopt;
  };

  uint32_t MarkOf(const State& state);
  State Objecting(std::string why, bool is_certain = true) const;
  State Regrouped(dialects::NodeFacts& op, State state) const;
  std::optional<State> OfOperands(dialects::NodeFacts& op) const;
  State AfterUses(const dialects::NodeFacts& op, State state) const;
  State OfResult(const InferredType& result, State state) const;

  dialects::Size batch_;
  std::vector<State> states_ = {State()};
  // So that a loop's marks settle.
  absl::flat_hash_map<std::tuple<const void*, int64_t, bool, bool, bool, NodeId>, uint32_t>
      marks_;
  NodeId node_;
  size_t place_ = 0;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_SAMPLE_TRACER_H_
