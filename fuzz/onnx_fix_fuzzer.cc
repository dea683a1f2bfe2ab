// Reads, fixes, writes and reads again any bytes that load as ONNX.
// It requires that an unedited write is identical; names and edges survive a
// fix; no repairable fault remains; a second fix changes nothing.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/fuzz/seed_models.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/ir/walk.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/pass.h"

namespace namekeep::fuzz {
namespace {

// Every name and every edge, in terms that do not depend on ids. A dropped
// annotation takes its other mentions along only in the file.
std::vector<std::string> Outline(const Module& module, bool has_dropped) {
  Locator locator(module);
  std::vector<std::string> lines;
  const auto add_use = [&](UseId use) {
    const ValueId value = module.value(use);
    lines.push_back(value.valid()
                        ? locator.Describe(value).append(module.name(value))
                        : "omitted");
  };
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kEnterGraph) {
      lines.emplace_back(module.name(step.graph));
      ForEachDefinition(module, step.graph, [&](ValueId value) {
        lines.emplace_back(module.name(value));
      });
      for (const UseId use : module.output_uses(step.graph)) add_use(use);
      if (has_dropped) continue;
      for (const UseId use : module.references(step.graph)) add_use(use);
    } else if (step.event == WalkStep::kEnterNode) {
      lines.push_back(locator.Describe(step.node));
      for (size_t i = 0; i < module.operands(step.node).size(); ++i) {
        add_use(module.operand_use(step.node, i));
      }
      for (const UseId use : module.references(step.node)) add_use(use);
    }
  }
  return lines;
}

}  // namespace

void TestOneInput(std::string_view input) {
  absl::StatusOr<Module> module = ReadOnnxView(input);
  if (!module.ok()) return;
  Require(Verify(*module).ok(), "what is read verifies");
  Require(Expect(WriteOnnx(*module), "it can be written") == input,
          "an unedited write is identical");
  {
    NameCheck check(*module);
    for (size_t i = 0; i < check.fault_count(); ++i) {
      Require(!check.Describe(i).places.empty(), "a fault has a place");
    }
  }

  NameFixOptions options;
  options.unique =
      (input.size() & 1) != 0 ? Uniqueness::kModel : Uniqueness::kScope;
  options.keep_unnamed = (input.size() & 2) != 0;
  options.last_constant_wins = (input.size() & 4) != 0;
  absl::StatusOr<PassResult> result = NameFixPass(options).Run(*module);
  if (!result.ok()) {
    Require(Expect(WriteOnnx(*module), "it can be written") == input,
            "a refusal changes nothing");
    options.bind_in_order = true;
    result = NameFixPass(options).Run(*module);
  }
  const PassResult report = Expect(std::move(result), "the fix runs");
  const bool has_dropped = std::any_of(
      report.diagnostics.begin(), report.diagnostics.end(),
      [](const Diagnostic& each) { return each.code == "dropped-annotation"; });
  const std::string fixed =
      Expect(WriteOnnx(*module), "what is fixed can be written");
  Require(report.changed == (fixed != input),
          "the bytes change exactly if the pass says so");

  Module again = Expect(ReadOnnxView(fixed), "what is written can be read");
  Require(Outline(again, has_dropped) == Outline(*module, has_dropped),
          "names and edges survive writing");
  {
    const NameCheck check(again);
    for (size_t i = 0; i < check.fault_count(); ++i) {
      Require(!check.is_repairable(i), "no repairable fault remains",
              check.code(i));
    }
  }
  Require(
      !Expect(NameFixPass(options).Run(again), "the fix runs again").changed,
      "a second fix changes nothing");
}

std::vector<std::string> Seeds() { return OnnxSeeds(); }

}  // namespace namekeep::fuzz
