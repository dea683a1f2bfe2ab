#include "namekeep/passes/name_check.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/names/core/spelling.h"
#include "namekeep/passes/check/data_faults.h"
#include "namekeep/passes/check/definition_faults.h"
#include "namekeep/passes/check/fault.h"
#include "namekeep/passes/check/fault_text.h"
#include "namekeep/passes/check/illegal_names.h"
#include "namekeep/passes/check/readings.h"
#include "namekeep/passes/check/use_faults.h"
#include "namekeep/passes/name_profile.h"

namespace namekeep {

struct NameCheck::State {
  explicit State(const Module& checked) : module(checked), locator(checked) {}

  // Errors in names come first, then those of data, illegal names, and
  // warnings. Each of these is null for a fault of another sort.
  const internal::Fault* FaultAt(size_t number) const {
    if (number < error_count) return &findings.faults[number];
    const size_t others = of_data.size() + illegal.size();
    return number < error_count + others ? nullptr
                                         : &findings.faults[number - others];
  }
  const Diagnostic* DataFaultAt(size_t number) const {
    return number >= error_count && number - error_count < of_data.size()
               ? &of_data[number - error_count]
               : nullptr;
  }

  Holder IllegalAt(size_t number) const {
    return illegal[number - error_count - of_data.size()];
  }

  const Module& module;
  Locator locator;
  internal::Findings findings;
  size_t error_count = 0;
  std::vector<Diagnostic> of_data;

  std::optional<internal::Spelling> spelling;
  std::vector<Holder> illegal;  // Errors first.
  size_t illegal_errors = 0;
};

NameCheck::NameCheck(const Module& module)
    : state_(std::make_unique<State>(module)) {
  internal::FindDefinitionFaults(module, state_->findings);
  absl::flat_hash_set<UseId> paired_outputs;
  for (const internal::ContestedName& contested :
       internal::FindContestedNames(module, state_->findings)) {
    if (contested.reading != internal::Reading::kPairedOutputs) continue;
    const std::vector<UseId> outputs = internal::OutputsOf(module, contested);
    paired_outputs.insert(outputs.begin(), outputs.end());
  }
  internal::FindUseFaults(module, state_->findings);
  // Those only seem to return one value twice.
  auto& faults = state_->findings.faults;
  const auto is_paired = [&](const internal::Fault& fault) {
    const auto* use = std::get_if<UseId>(&fault.other);
    return use != nullptr && paired_outputs.contains(*use);
  };
  faults.erase(std::remove_if(faults.begin(), faults.end(), is_paired),
               faults.end());
  state_->of_data = internal::FindDataFaults(module);
  const auto is_error = [&](const internal::Fault& fault) {
    return internal::FaultSeverity(module, fault) == Severity::kError;
  };
  auto& all = state_->findings.faults;
  state_->error_count =
      std::stable_partition(all.begin(), all.end(), is_error) - all.begin();
}

NameCheck::NameCheck(const Module& module, NameProfile profile)
    : NameCheck(module) {
  std::vector<Holder>& illegal = state_->illegal;
  illegal = internal::FindIllegalNames(
      module, state_->spelling.emplace(std::move(profile)));
  const auto is_error = [&](Holder holder) {
    return !internal::IsPinned(module, holder);
  };
  state_->illegal_errors =
      std::stable_partition(illegal.begin(), illegal.end(), is_error) -
      illegal.begin();
}

NameCheck::~NameCheck() = default;

size_t NameCheck::error_count() const {
  return state_->error_count + state_->of_data.size() + state_->illegal_errors;
}

size_t NameCheck::fault_count() const {
  return state_->findings.faults.size() + state_->of_data.size() +
         state_->illegal.size();
}

std::string_view NameCheck::code(size_t fault) const {
  if (const Diagnostic* of_data = state_->DataFaultAt(fault)) {
    return of_data->code;
  }
  const internal::Fault* found = state_->FaultAt(fault);
  return found != nullptr ? internal::FaultCode(found->kind)
                          : internal::kIllegalNameCode;
}

bool NameCheck::is_repairable(size_t fault) const {
  const internal::Fault* found = state_->FaultAt(fault);
  return found != nullptr && found->repairable;
}

Diagnostic NameCheck::Describe(size_t fault) {
  if (const Diagnostic* of_data = state_->DataFaultAt(fault)) return *of_data;
  if (const internal::Fault* found = state_->FaultAt(fault)) {
    return internal::DescribeFault(state_->module, *found, state_->locator);
  }
  return internal::DescribeIllegalName(state_->module, *state_->spelling,
                                       state_->IllegalAt(fault),
                                       state_->locator);
}

std::vector<Holder> NameCheck::holders(size_t fault) const {
  if (state_->DataFaultAt(fault) != nullptr) return {};
  const internal::Fault* found = state_->FaultAt(fault);
  if (found == nullptr) return {state_->IllegalAt(fault)};
  std::vector<Holder> all;
  const auto add = [&](auto id) {
    if constexpr (std::is_same_v<decltype(id), UseId>) {
      if (state_->module.value(id).valid()) {
        all.emplace_back(state_->module.value(id));
      }
    } else if constexpr (!std::is_same_v<decltype(id), std::monostate>) {
      if (id.valid()) all.emplace_back(id);
    }
  };
  std::visit(add, found->subject);
  std::visit(add, found->other);
  return all;
}

std::optional<Diagnostic> NameCheck::Disorder() {
  return internal::NodeOrderNote(state_->module, state_->findings,
                                 state_->locator);
}

std::vector<Diagnostic> NameCheck::Notes() {
  std::vector<Diagnostic> notes;
  for (const std::optional<Diagnostic>& note :
       {internal::UnnamedNote(state_->findings),
        internal::ReuseNote(state_->findings),
        internal::PinnedNote(state_->module, state_->findings), Disorder()}) {
    if (note.has_value()) notes.push_back(*note);
  }
  return notes;
}

}  // namespace namekeep
