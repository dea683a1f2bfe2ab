#include "namekeep/passes/fix/rebinding.h"

#include <cstddef>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/passes/check/readings.h"
#include "namekeep/passes/fix/annotations.h"

namespace namekeep::internal {
namespace {

Reading Chosen(const Module& module, const ContestedName& contested,
               const NameFixOptions& options) {
  if (!contested.read.valid() && !options.last_constant_wins) {
    return contested.reading;
  }
  if (options.last_constant_wins && contested.can_be_overridden &&
      contested.reading != Reading::kAny) {
    return Reading::kLast;
  }
  if (!options.bind_in_order || !contested.read.valid()) {
    return contested.reading;
  }
  return OutputsOf(module, contested).size() == contested.definitions.size()
             ? Reading::kPairedOutputs
             : Reading::kInOrder;
}

void TellOfChoice(const Module& module, const ContestedName& contested,
                  Reading chosen, Locator& locator,
                  DiagnosticList& diagnostics) {
  const bool is_last = chosen == Reading::kLast;
  if (!contested.read.valid() || (chosen == contested.reading && !is_last)) {
    return;
  }
  diagnostics.Add(
      Severity::kWarning, is_last ? "conflicting-data" : "bound-in-order", [&] {
        Diagnostic warning;
        warning.name = module.name(contested.definitions.back());
        warning.message = absl::StrCat(
            "every read of ", Quote(warning.name), " now uses the ",
            is_last ? "last of its " : "latest before it of the ",
            contested.definitions.size(), " definitions, as ",
            chosen == contested.reading ? "in onnxruntime" : "asked");
        warning.places.emplace_back(locator.Locate(contested.read)).label =
            "read";
        return warning;
      });
}

void LetLastWin(Module& module, const ContestedName& contested,
                std::vector<ValueId>& yielding) {
  for (const ValueId value : absl::MakeConstSpan(contested.definitions)
                                 .first(contested.definitions.size() - 1)) {
    if (module.kind(value) != ValueKind::kInput) yielding.push_back(value);
    std::vector<UseId> reads;
    for (const UseId use : module.uses(value)) {
      if (IsRead(module.kind(use))) reads.push_back(use);
    }
    for (const UseId use : reads) {
      module.SetUse(use, contested.definitions.back());
    }
  }
}

}  // namespace

absl::StatusOr<std::vector<ValueId>> Rebind(Module& module,
                                            const NameFixOptions& options,
                                            Findings& findings,
                                            DiagnosticList& diagnostics) {
  std::vector<ContestedName> all = FindContestedNames(module, findings);
  Locator locator(module);
  for (ContestedName& contested : all) {
    const Reading chosen = Chosen(module, contested, options);
    if (IsDoubtful(chosen)) return RefuseToGuess(module, contested);
    TellOfChoice(module, contested, chosen, locator, diagnostics);
    contested.reading = chosen;
  }
  std::vector<ValueId> yielding;
  for (const ContestedName& contested : all) {
    if (contested.reading == Reading::kLast) {
      LetLastWin(module, contested, yielding);
    }
    if (contested.reading != Reading::kPairedOutputs) continue;
    const std::vector<UseId> outputs = OutputsOf(module, contested);
    for (size_t i = 0; i < outputs.size(); ++i) {
      module.SetUse(outputs[i], contested.definitions[i]);
    }
  }
  PlaceAnnotations(module, all, diagnostics);
  return yielding;
}

}  // namespace namekeep::internal
