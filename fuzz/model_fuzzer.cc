// Runs passes by name on a Model, alone and as pipelines, and asks for maps in
// between. The last map must lead the saved model back to its first interface,
// and carry a list of all old names to names that the model has.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "examples/fusions/fusions.h"
#include "namekeep/api/model.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/testing/random_module.h"

namespace namekeep::fuzz {
namespace {

constexpr std::array<std::string_view, 10> kPasses = {
    "fusions",
    "eliminate-identities",
    "dce",
    "sort",
    "name-fix",
    "name-fix{unique=model}",
    "rename{prefix=p_ kind=value kind=node}",
    "legalize{profile=c}",
    "autoname",
    "anonymize"};

std::vector<std::string> ValueNamesOf(const Model& model,
                                      bool only_interface = false) {
  ListOptions options;
  options.kinds = {"input", "output", "initializer", "value"};
  options.only_interface = only_interface;
  std::vector<std::string> names;
  model.ForEachName([&](const ListedName& each) { names.push_back(each.name); },
                    options);
  return names;
}

void RunSomePasses(Model& model, Choices& choices) {
  std::vector<std::string_view> texts;
  for (int64_t count = choices.Between(1, 3); count > 0; --count) {
    texts.push_back(choices.OneOf(kPasses));
  }
  const std::vector<PassRequest> passes =
      Expect(ParsePipeline(absl::StrJoin(texts, ",")), "the text parses");
  if (choices.OneIn(2)) {
    Expect(model.RunPipeline(passes), "the pipeline runs");
    return;
  }
  for (const PassRequest& pass : passes) Expect(model.Run(pass), "it runs");
}

void CheckList(const Model& original, const Model& model) {
  RemapOptions options;
  options.format = "list";
  options.kind = HolderKind::kValue;
  const auto carried =
      model.Remap(absl::StrJoin(ValueNamesOf(original), "\n") + "\n", options);
  if (absl::StrContains(carried.status().message(), "now has that name")) {
    return;
  }
  const RemapResult result = Expect(carried, "the list is carried");
  std::vector<std::string> known = ValueNamesOf(model);
  for (const Diagnostic& each : result.diagnostics) {
    Require(absl::StrContains(each.message, "was erased by the pass"),
            "a name is placed, or its pass is known", each.message);
    known.push_back(each.name);
  }
  for (const std::string_view name :
       absl::StrSplit(result.bytes, '\n', absl::SkipEmpty())) {
    Require(absl::c_linear_search(known, name), "the model has the name", name);
  }
}

}  // namespace

void TestOneInput(std::string_view input) {
  static const absl::Status kAdded = AddPass(Fusions(), "");
  Require(kAdded.ok(), "the pass is added");
  Choices of_model(input.substr(0, input.size() / 8 * 7));
  Choices choices(input.substr(input.size() / 8 * 7));
  const std::string bytes =
      Expect(WriteOnnx(RandomModule(of_model)), "the model is written");
  const Model original = Expect(Model::FromBytes(bytes), "it loads");
  Model model = Expect(Model::FromBytes(bytes), "it loads");
  for (int64_t count = choices.Between(1, 3); count > 0; --count) {
    if (choices.OneIn(4)) Expect(model.Map(), "there is a map on the way");
    RunSomePasses(model, choices);
  }
  Model saved = Expect(Model::FromBytes(Expect(model.ToBytes(), "it is saved")),
                       "the result loads");
  Require(saved.Check().errors == 0, "the result has no error");
  CheckList(original, model);

  const PassRequest undo = Expect(PassRequest::For("rename", {{"reverse", {}}}),
                                  "there is such a pass");
  undo.rename->map = Expect(model.Map(), "there is a map");
  Expect(saved.Run(undo), "the map can be reversed");
  const auto interface = [](const Model& of) {
    return absl::StrJoin(ValueNamesOf(of, /*only_interface=*/true), " ");
  };
  Require(interface(saved) == interface(original), "the interface comes back",
          interface(saved) + "\n" + interface(original));
}

std::vector<std::string> Seeds() { return NoiseSeeds(6, 128); }

}  // namespace namekeep::fuzz
