#include "namekeep/passes/pipeline.h"

#include <chrono>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/ir/verify/cycles.h"
#include "namekeep/passes/report/accumulate.h"

namespace namekeep {
namespace {

absl::StatusOr<PassResult> RunOne(Pass& pass, Module& module,
                                  const PipelineOptions& options,
                                  double& seconds) {
  const bool verify = options.verify;
  const auto blame = [&](absl::StatusCode code, std::string_view what,
                         std::string_view why) {
    return absl::Status(code,
                        absl::StrCat("pass ", Quote(pass.name()), what, why));
  };
  const uint64_t revision = module.revision();
  const bool must_stay_acyclic = verify && !internal::FindCycle(module).valid();
  const auto start = std::chrono::steady_clock::now();
  absl::StatusOr<PassResult> result = pass.Run(module);
  seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
          .count();
  if (!result.ok() && !options.names_failing_pass) return result;
  if (!result.ok()) {
    return blame(result.status().code(),
                 " failed: ", result.status().message());
  }
  if (!verify || module.revision() == revision) return result;
  if (!result->changed) {
    return blame(absl::StatusCode::kInternal,
                 " changed the module but reported no change", "");
  }
  if (const absl::Status status = Verify(module); !status.ok()) {
    return blame(absl::StatusCode::kInternal,
                 " broke the module: ", status.message());
  }
  if (const UseId use =
          must_stay_acyclic ? internal::FindCycle(module) : UseId();
      use.valid()) {
    return blame(absl::StatusCode::kInternal, " made a cycle, through ",
                 Locator(module).Describe(use));
  }
  return result;
}

}  // namespace

absl::StatusOr<PassResult> Pipeline::Run(Module& module) {
  if (options_.verify) {
    if (const absl::Status status = Verify(module); !status.ok()) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the module is broken before any pass: ", status.message()));
    }
  }
  PassResult total;
  for (const std::unique_ptr<Pass>& pass : passes_) {
    double seconds = 0;
    absl::StatusOr<PassResult> result =
        RunOne(*pass, module, options_, seconds);
    if (!result.ok()) return result;
    if (options_.after_pass) options_.after_pass(*pass, module, seconds);
    internal::Accumulate(module, *std::move(result), total);
  }
  return total;
}

}  // namespace namekeep
