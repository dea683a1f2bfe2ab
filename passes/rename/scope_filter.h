#ifndef NAMEKEEP_PASSES_RENAME_SCOPE_FILTER_H_
#define NAMEKEEP_PASSES_RENAME_SCOPE_FILTER_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// The graphs that a list of scope paths stands for.
class ScopeFilter {
 public:
  // A path is one that Locator gives, and means that graph alone; with "/..."
  // after it, all that the graph encloses too. No paths mean every graph.
  static absl::StatusOr<ScopeFilter> Make(const Module& module,
                                          absl::Span<const std::string> paths);

  bool Covers(GraphId graph) const {
    return covers_all_ || reach_[graph] != kOutside;
  }

  // The graphs that a path names by itself.
  bool Names(GraphId graph) const {
    return !covers_all_ && reach_[graph] == kNamed;
  }

  // Whether rules by position count in it.
  bool HasPositions(const Module& module, GraphId graph) const {
    return covers_all_ ? graph == module.main_graph() : Names(graph);
  }

  // The values that must share a name with one of a graph that is covered.
  IdVector<ValueId, bool> TiedToCovered(const Module& module) const;

 private:
  enum Reach : uint8_t { kOutside, kCovered, kNamed };

  bool covers_all_ = true;
  IdVector<GraphId, Reach> reach_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_SCOPE_FILTER_H_
