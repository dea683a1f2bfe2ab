// Cuts the ONNX or TFLite model in any bytes, edits its interface or tidies it,
// as the first bytes choose.
// It requires that a refusal changes nothing; else the module is sound, and is
// written with the interface and the nodes that it has, and with no new error.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/types/span.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/fuzz/added_errors.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/fuzz/seed_models.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/passes/cut.h"
#include "namekeep/passes/dead_code.h"
#include "namekeep/passes/identity_elimination.h"
#include "namekeep/passes/interface.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/topological_sort.h"
#include "namekeep/testing/choices.h"

namespace namekeep::fuzz {
namespace {

constexpr size_t kChoiceBytes = 16;

std::vector<std::string> NamesIn(const Module& module,
                                 absl::Span<const ValueId> values) {
  std::vector<std::string> names;
  for (const ValueId value : values) {
    names.emplace_back(value.valid() ? module.name(value) : "");
  }
  return names;
}

std::vector<std::vector<std::string>> Outline(const Module& module) {
  const GraphId main = module.main_graph();
  std::vector<std::vector<std::string>> outline = {
      NamesIn(module, module.inputs(main)),
      NamesIn(module, module.outputs(main))};
  for (const NodeId node : module.nodes(main)) {
    outline.push_back(NamesIn(module, module.operands(node)));
    outline.push_back(NamesIn(module, module.results(node)));
  }
  return outline;
}

absl::StatusOr<PassResult> Edit(Module& module, Choices& choices) {
  const auto outline = Outline(module);
  const auto some = [&](const std::vector<std::string>& names) {
    std::vector<std::string> chosen;
    for (auto left = choices.Between(0, 2); left > 0 && !names.empty();
         --left) {
      chosen.push_back(choices.OneOf(names));
    }
    return chosen;
  };
  std::vector<std::string> all;
  for (const auto& names : outline) {
    all.insert(all.end(), names.begin(), names.end());
  }
  if (choices.OneIn(16)) return DeadCodePass().Run(module);
  if (choices.OneIn(16)) return IdentityEliminationPass().Run(module);
  if (choices.OneIn(16)) return TopologicalSortPass().Run(module);
  if (choices.OneIn(2)) {
    CutOptions options;
    options.inputs = some(all);
    options.outputs = some(all);
    return CutPass(options).Run(module);
  }
  InterfaceOptions options;
  options.exposed = some(all);
  options.first_inputs = some(outline[0]);
  options.first_outputs = some(outline[1]);
  for (const std::string& name : some(outline[0])) {
    AxisRule& rule = options.axes.emplace_back();
    rule.name = name;
    rule.axis = choices.Between(-1, 1);
    if (choices.OneIn(2)) rule.size = 7;
    if (choices.OneIn(2)) rule.symbol = "batch";
  }
  if (module.dim_ids().size() > 0 && choices.OneIn(4)) {
    options.sizes.push_back({std::string(module.name(DimId(0))), 3});
  }
  options.skips_axis_check = choices.OneIn(2);
  options.propagates_axes = choices.OneIn(2);
  if (choices.OneIn(8)) options.new_signature = "added";
  return InterfacePass(options).Run(module);
}

}  // namespace

void TestOneInput(std::string_view input) {
  if (input.size() < kChoiceBytes) return;
  Choices choices(input.substr(0, kChoiceBytes));
  const std::string bytes(input.substr(kChoiceBytes));
  const bool is_tflite = bytes.find("TFL3") == 4;
  const auto read = [&](const std::string& model) {
    return is_tflite ? ReadTflite(model) : ReadOnnx(model);
  };
  absl::StatusOr<Module> module = read(bytes);
  if (!module.ok() || !module->main_graph().valid()) return;
  const uint64_t revision = module->revision();
  const ErrorWatch errors(*module);
  if (!Edit(*module, choices).ok()) {
    return Require(module->revision() == revision, "a refusal changes nothing");
  }
  const absl::Status soundness = Verify(*module);
  Require(soundness.ok(), "the module is sound", soundness.message());
  absl::StatusOr<std::string> written =
      is_tflite ? WriteTflite(*module) : WriteOnnx(*module);
  // A binding would take a new output for its namesake in a training graph. The
  // writer advises `fix`, which must then help, unless it refuses the model.
  if (absl::StrContains(written.status().message(), "a training binding: ")) {
    if (!NameFixPass().Run(*module).ok()) return;
    written = WriteOnnx(*module);
  }
  // docs/tflite.md says which files cannot be changed.
  if (!written.ok() &&
      (is_tflite || absl::StrContains(written.status().message(), "opaque"))) {
    return;
  }
  const Module again =
      Expect(read(Expect(written, "it can be written")), "the result loads");
  Require(Outline(again) == Outline(*module), "it has what the module had");
  errors.RequireNoneAddedIn(again);
}

std::vector<std::string> Seeds() {
  std::vector<std::string> models = OnnxSeeds();
  for (std::string& model : TfliteSeeds()) models.push_back(std::move(model));
  constexpr size_t kEdits = 3;  // For each model.
  std::vector<std::string> seeds =
      NoiseSeeds(kEdits * models.size(), kChoiceBytes);
  for (size_t i = 0; i < seeds.size(); ++i) seeds[i] += models[i / kEdits];
  return seeds;
}

}  // namespace namekeep::fuzz
