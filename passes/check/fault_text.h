// Puts findings into words.

#ifndef NAMEKEEP_PASSES_CHECK_FAULT_TEXT_H_
#define NAMEKEEP_PASSES_CHECK_FAULT_TEXT_H_

#include <optional>
#include <string_view>

#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/check/fault.h"

namespace namekeep::internal {

std::string_view FaultCode(FaultKind kind);

Severity FaultSeverity(const Module& module, const Fault& fault);

Diagnostic DescribeFault(const Module& module, const Fault& fault,
                         Locator& locator);

// One-line notes. Each is absent where there is nothing to say.
std::optional<Diagnostic> UnnamedNote(const Findings& findings);
std::optional<Diagnostic> ReuseNote(const Findings& findings);
std::optional<Diagnostic> PinnedNote(const Module& module,
                                     const Findings& findings);
std::optional<Diagnostic> NodeOrderNote(const Module& module,
                                        const Findings& findings,
                                        Locator& locator);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_CHECK_FAULT_TEXT_H_
