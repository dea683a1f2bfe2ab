// What operators that rearrange their first operand have in common. Each gives
// the first result its shape, and follows the elements.

#ifndef NAMEKEEP_DIALECTS_RULES_MOVES_H_
#define NAMEKEEP_DIALECTS_RULES_MOVES_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "namekeep/dialects/core/node_facts.h"

namespace namekeep::dialects {

// One size may be -1, for what remains.
void Reshape(NodeFacts& op, const Sizes& wanted);
// The shape alone. Absent if `from` cannot take it.
std::optional<Sizes> Reshaped(const Sizes& from, Sizes wanted);
// Without `axes`, all of size 1 go.
void Squeeze(NodeFacts& op, const std::optional<Sizes>& axes);
void Unsqueeze(NodeFacts& op, const Sizes& axes);
void Transpose(NodeFacts& op, const Sizes& order);
// Of every `stride`-th operand from `first` on.
void Concatenate(NodeFacts& op, int64_t axis, size_t first = 0,
                 size_t stride = 1);
// Into all results. One length may be -1.
void Split(NodeFacts& op, size_t operand, int64_t axis, Sizes lengths);
// Less than 0 takes elements off.
void Pad(NodeFacts& op, const Sizes& before, const Sizes& after);

// Part of an axis, as Python's begin:end:step.
struct Stretch {
  Size begin = 0;
  Size end = INT64_MAX;
  Size step = 1;
};
// With one for each axis.
void Slice(NodeFacts& op, const std::vector<Stretch>& stretches);

// These are rules by themselves. The second operand lists sizes.
void Expands(NodeFacts& op);
void Tiles(NodeFacts& op);

// What is a size in a list of them, and else unknown.
Sizes Lengths(const Sizes& list);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_RULES_MOVES_H_
