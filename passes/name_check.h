#ifndef NAMEKEEP_PASSES_NAME_CHECK_H_
#define NAMEKEEP_PASSES_NAME_CHECK_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/passes/name_profile.h"

namespace namekeep {

// The name faults of a module, which must neither change nor move while this
// object lives. Errors are what the format's tools reject or miscompute,
// external data that cannot be read among it.
// Warnings are what they tolerate but its specification forbids, and stale
// references. A fault's text is made only on request, so a million are cheap.
class NameCheck {
 public:
  explicit NameCheck(const Module& module);

  // Also finds the names that `profile` does not accept.
  NameCheck(const Module& module, NameProfile profile);
  NameCheck(const NameCheck&) = delete;
  NameCheck& operator=(const NameCheck&) = delete;
  ~NameCheck();

  size_t error_count() const;
  size_t warning_count() const { return fault_count() - error_count(); }

  // Faults are numbered from 0, errors first.
  size_t fault_count() const;
  Severity severity(size_t fault) const {
    return fault < error_count() ? Severity::kError : Severity::kWarning;
  }
  std::string_view code(size_t fault) const;
  // Whether NameFixPass removes the fault, with its default options.
  bool is_repairable(size_t fault) const;
  Diagnostic Describe(size_t fault);
  // What has the faulty name, or lacks one.
  std::vector<Holder> holders(size_t fault) const;

  // The note on node order, if a node comes before one that it reads.
  std::optional<Diagnostic> Disorder();
  // Remarks that are not faults: unnamed things, pinned names, node order.
  std::vector<Diagnostic> Notes();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_NAME_CHECK_H_
