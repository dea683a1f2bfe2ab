#include "namekeep/passes/pipeline.h"

#include <chrono>
#include <cstdint>
#include <future>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/ir/verify/cycles.h"
#include "namekeep/passes/report/interface_names.h"
#include "namekeep/support/arrays/background.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

template <typename... Text>
absl::Status Blame(const Pass& pass, absl::StatusCode code,
                   const Text&... what) {
  return Failure(code, Say("pass ", Quote(pass.name()), " ", what...));
}

std::future<UseId> FindCycleInBackground(const Module& module) {
  return internal::InBackground(module.node_ids().size(),
                                [&] { return internal::FindCycle(module); });
}

// What a pass is held to, from the module as it was before.
class Promises {
 public:
  Promises(const Module& module, bool has_cycle)
      : module_(module), interface_(module), had_cycle_(has_cycle) {}

  absl::Status Check(const Pass& pass, const PassResult& result) const {
    constexpr auto kFault = absl::StatusCode::kInternal;
    if (module_.revision() == revision_) return absl::OkStatus();
    if (!result.changed) {
      return Blame(pass, kFault, "changed the module but reported no change");
    }
    auto cycle = FindCycleInBackground(module_);
    if (const absl::Status status = Verify(module_); !status.ok()) {
      return Blame(pass, kFault, "broke the module: ", status.message());
    }
    if (const UseId use = cycle.get(); use.valid() && !had_cycle_) {
      return Blame(pass, kFault, "made a cycle, through ",
                   Locator(module_).Describe(use));
    }
    if (result.changes_interface) return absl::OkStatus();
    const std::string lost = interface_.FirstLost(
        internal::InterfaceNames(module_), result.renames, module_.names());
    if (lost.empty()) return absl::OkStatus();
    return Blame(pass, kFault, "lost the name of ", lost,
                 "; a pass that means to must set "
                 "PassResult::changes_interface");
  }

 private:
  const Module& module_;
  const internal::InterfaceNames interface_;
  const uint64_t revision_ = module_.revision();
  const bool had_cycle_;
};

absl::StatusOr<PassResult> RunOne(Pass& pass, Module& module,
                                  const PipelineOptions& options,
                                  bool has_cycle, const NameHistory* history) {
  std::optional<Promises> promises;
  if (options.verify) promises.emplace(module, has_cycle);

  const std::string_view outer_pass = module.SetRunningPass(pass.name());
  const auto start = std::chrono::steady_clock::now();
  absl::StatusOr<PassResult> result = pass.Run(module);
  const std::chrono::duration<double> time =
      std::chrono::steady_clock::now() - start;
  if (history != nullptr) {
    for (const Succession& each : history->UnnotedSuccessions()) {
      module.NoteSuccession(each);
    }
  }
  module.SetRunningPass(outer_pass);

  if (!result.ok() && !options.names_failing_pass) return result;
  if (!result.ok()) {
    return Blame(pass, result.status().code(), "failed: ", result.status());
  }
  if (promises.has_value()) NK_RETURN_IF_ERROR(promises->Check(pass, *result));
  if (options.after_pass) options.after_pass(pass, module, time.count());
  if (options.on_names) options.on_names(pass, history->Tally());
  return result;
}

absl::StatusOr<PassResult> RunAll(absl::Span<Pass* const> passes,
                                  Module& module,
                                  const PipelineOptions& options) {
  bool has_cycle = false;
  if (options.verify) {
    auto cycle = FindCycleInBackground(module);
    if (const absl::Status status = Verify(module); !status.ok()) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the module is broken before any pass: ", status.message()));
    }
    has_cycle = cycle.get().valid();
  }
  const NameHistory history(module);
  PassResult total;
  bool is_first = true;
  for (Pass* pass : passes) {
    // The first pass, often the only one, starts where the whole does.
    const bool follows_names = options.verify || options.on_names;
    std::optional<NameHistory> own;
    if (follows_names && !std::exchange(is_first, false)) own.emplace(module);
    const NameHistory& since = own.has_value() ? *own : history;
    NK_ASSIGN_OR_RETURN(PassResult result,
                        RunOne(*pass, module, options, has_cycle,
                               follows_names ? &since : nullptr));
    has_cycle = has_cycle && internal::FindCycle(module).valid();
    total.changed |= result.changed;
    total.changes_interface |= result.changes_interface;
    for (Diagnostic& diagnostic : result.diagnostics) {
      total.diagnostics.push_back(std::move(diagnostic));
    }
  }
  total.renames = history.Renames();
  return total;
}

}  // namespace

absl::StatusOr<PassResult> RunChecked(Pass& pass, Module& module,
                                      const PipelineOptions& options) {
  return RunAll({&pass}, module, options);
}

absl::StatusOr<PassResult> Pipeline::Run(Module& module) {
  std::vector<Pass*> passes;
  passes.reserve(passes_.size());
  for (const auto& pass : passes_) passes.push_back(pass.get());
  return RunAll(passes, module, options_);
}

}  // namespace namekeep
