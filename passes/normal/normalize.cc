#include "namekeep/passes/normalize.h"

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "namekeep/dialects/inference.h"
#include "namekeep/passes/normal/rules.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

constexpr std::string_view kNames[] = {
    "inline-calls",    "spell-out",  "strip-rounding", "fold-constants",
    "sink-transposes", "fold-norms", "fold-gains"};

// A phase waits for those before it. Sinking would hide what the first looks
// for, and folding goes by who reads a value in the end.
enum class Phase : uint8_t { kSpelling, kSinking, kFolding };

struct RuleSet {
  Phase phase;
  Normalization step;
  void (*add)(normal::Rules&);
};

// In the order in which they are tried.
constexpr RuleSet kRuleSets[] = {
    {Phase::kSpelling, Normalization::kInlineCalls, normal::AddInlining},
    {Phase::kSpelling, Normalization::kFoldNorms, normal::AddBatchNormFolding},
    {Phase::kSpelling, Normalization::kSpellOut, normal::AddCompoundSpelling},
    {Phase::kSpelling, Normalization::kSpellOut, normal::AddSpelling},

    {Phase::kSpelling, Normalization::kStripRounding, normal::AddStripping},
    {Phase::kSpelling, Normalization::kFoldConstants,
     normal::AddConstantFolding},
    {Phase::kSinking, Normalization::kSinkTransposes, normal::AddSinking},
    {Phase::kFolding, Normalization::kFoldNorms, normal::AddNormFolding},
    {Phase::kFolding, Normalization::kFoldGains, normal::AddGainFolding}};

// Before it, operands were broadcast in another way.
constexpr int64_t kFirstOpset = 7;

}  // namespace

std::string_view NormalizationName(Normalization step) {
  return kNames[static_cast<size_t>(step)];
}

absl::StatusOr<PassResult> NormalizePass::Run(Module& module) {
  PassResult whole;
  const auto opset = module.dialect_version(module.main_graph(), "onnx");
  if (opset.value_or(kFirstOpset) < kFirstOpset) {
    return whole;
  }
  std::optional<InferredTypes> own_types;
  RewriteOptions options = options_.rewriting;
  if (options.types == nullptr) {
    options.types =
        &own_types.emplace(module, InferredTypes::Defaults::kMayBeOverridden);
  }
  const normal::Facts facts(module, *options.types);
  for (const Phase phase :
       {Phase::kSpelling, Phase::kSinking, Phase::kFolding}) {
    normal::Rules rules = {facts, options_.drops_ranges, {}};
    for (const RuleSet& set : kRuleSets) {
      if (set.phase == phase &&
          absl::c_linear_search(options_.steps, set.step)) {
        set.add(rules);
      }
    }
    if (rules.all.empty()) continue;
    RewritePass pass(std::string(name()), std::move(rules.all), options);
    NK_ASSIGN_OR_RETURN(PassResult result, pass.Run(module));
    whole.changed |= result.changed;
    absl::c_move(result.diagnostics, std::back_inserter(whole.diagnostics));
  }
  return whole;
}

}  // namespace namekeep
