// What operators that pick, count or reduce elements have in common. Each gives
// the first result its shape.

#ifndef NAMEKEEP_DIALECTS_RULES_INDEXING_H_
#define NAMEKEEP_DIALECTS_RULES_INDEXING_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "namekeep/dialects/core/node_facts.h"
#include "namekeep/dialects/rules/elementwise.h"

namespace namekeep::dialects {

// Tells that an axis of `data` is picked from, and fails for an index outside
// it. Of each `depth` indices, one is for that axis.
void Picks(NodeFacts& op, size_t data, size_t indices, Size size,
           size_t coordinate = 0, size_t depth = 1);

// The first `batch_rank` axes of the data and of the indices go together.
void Gather(NodeFacts& op, size_t data, size_t indices, int64_t axis,
            int64_t batch_rank = 0);
// The depth is the second operand.
void OneHot(NodeFacts& op, int64_t axis);
// Of that many elements along `axis`, for both results.
void TakeTop(NodeFacts& op, int64_t axis, Size count);

// Without `axes`, over all. With a `fold` it follows the elements.
void Reduce(NodeFacts& op, const std::optional<Sizes>& axes, bool keeps_axes,
            BinaryFold fold = nullptr);

// The result lists those sizes.
void GiveList(NodeFacts& op, const Sizes& sizes);
// The first operand lists the sizes, and each element is `value`.
void Fill(NodeFacts& op, const Element& value);

// These are rules by themselves.
void GathersAlongAxis(NodeFacts& op);
void GathersByCoordinates(NodeFacts& op);
void ScattersByCoordinates(NodeFacts& op);
void FindsExtreme(NodeFacts& op);  // By "axis" and "keepdims".
void FindsNonZero(NodeFacts& op);
void Counts(NodeFacts& op);  // From a start to a limit, in steps.
void ListsSizes(NodeFacts& op);

// Each result has that rank, and sizes that depend on the data.
template <size_t kRank>
void Unforeseen(NodeFacts& op) {
  if (op.HasRank(0)) op.Mixes(op.ShapeOf(0));
  for (InferredType& result : op.results()) {
    result.shape = Sizes::Repeated(kRank);
  }
}

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_RULES_INDEXING_H_
