#include "namekeep/passes/name_check.h"

#include <algorithm>
#include <optional>

#include "namekeep/ir/locator.h"
#include "namekeep/passes/definition_faults.h"
#include "namekeep/passes/fault.h"
#include "namekeep/passes/fault_text.h"
#include "namekeep/passes/use_faults.h"

namespace namekeep {

struct NameCheck::State {
  explicit State(const Module& checked) : module(checked), locator(checked) {}

  const Module& module;
  Locator locator;
  internal::Findings findings;
  size_t error_count = 0;
};

NameCheck::NameCheck(const Module& module)
    : state_(std::make_unique<State>(module)) {
  internal::FindDefinitionFaults(module, state_->findings);
  internal::FindUseFaults(module, state_->findings);
  auto& faults = state_->findings.faults;
  std::vector<internal::Fault> warnings;
  for (const internal::Fault& fault : faults) {
    if (internal::FaultSeverity(module, fault) == Severity::kError) {
      faults[state_->error_count++] = fault;
    } else {
      warnings.push_back(fault);
    }
  }
  std::copy_backward(warnings.begin(), warnings.end(), faults.end());
}

NameCheck::~NameCheck() = default;

size_t NameCheck::error_count() const { return state_->error_count; }

size_t NameCheck::fault_count() const { return state_->findings.faults.size(); }

std::string_view NameCheck::code(size_t fault) const {
  return internal::FaultCode(state_->findings.faults[fault].kind);
}

bool NameCheck::is_repairable(size_t fault) const {
  return state_->findings.faults[fault].repairable;
}

Diagnostic NameCheck::Describe(size_t fault) {
  return internal::DescribeFault(state_->module, state_->findings.faults[fault],
                                 state_->locator);
}

std::vector<Diagnostic> NameCheck::Notes() {
  std::vector<Diagnostic> notes;
  for (const std::optional<Diagnostic>& note :
       {internal::UnnamedNote(state_->findings),
        internal::PinnedNote(state_->module, state_->findings),
        internal::NodeOrderNote(state_->module, state_->findings,
                                state_->locator)}) {
    if (note.has_value()) notes.push_back(*note);
  }
  return notes;
}

}  // namespace namekeep
