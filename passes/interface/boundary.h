#ifndef NAMEKEEP_PASSES_INTERFACE_BOUNDARY_H_
#define NAMEKEEP_PASSES_INTERFACE_BOUNDARY_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/interface.h"
#include "namekeep/passes/interface/end_types.h"

namespace namekeep::internal {

// The graph whose interface is to change. Only the last call edits it.
class Boundary {
 public:
  // With `reaches_branches`, a name may lie in a branch of a conditional too.
  static absl::StatusOr<Boundary> Open(Module& module,
                                       const BoundaryOptions& options,
                                       bool reaches_branches = false);

  GraphId graph() const { return graph_; }

  // The value of the graph that has the name; the error says what else has it.
  absl::StatusOr<ValueId> Find(std::string_view name) const;
  // The same among `ends`, which are what `noun` says, such as "input".
  absl::StatusOr<ValueId> FindAmong(absl::Span<const ValueId> ends,
                                    std::string_view noun,
                                    std::string_view name) const;
  // Refuses a name that is given twice.
  absl::StatusOr<std::vector<ValueId>> FindAll(
      absl::Span<const std::string> names) const;

  EndTypes& types() { return *types_; }
  absl::Status RequireTypes(absl::Span<const ValueId> values);

  // Refuses a graph whose callers rely on its interface as it is.
  absl::Status RequireUncalled() const;

  // A note of the inputs and outputs that the graph has now.
  Diagnostic Describe() const;

  // Adds those of the graph's `ends` that a signature lacks, under their own
  // names. With `drops_others` it has no others afterwards.
  void UpdateSignatures(SignatureRole role, absl::Span<const ValueId> ends,
                        bool drops_others);

 private:
  Boundary(Module& module, GraphId graph, bool reaches_branches);
  absl::StatusOr<ValueId> FindInBranches(std::string_view name) const;
  absl::Status Missing(std::string_view name) const;

  Module& module_;
  GraphId graph_;
  bool reaches_branches_;
  std::unique_ptr<EndTypes> types_;
  IdVector<NameId, ValueId> by_name_;
  IdVector<NameId, bool> is_ambiguous_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_BOUNDARY_H_
