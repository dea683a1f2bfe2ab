// Parses any bytes as IR text, prints, and parses again.
// It requires that printing is a fixed point and keeps the structure and any
// name; an exported net loads; every pass refuses the module or leaves it
// sound.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_replace.h"
#include "namekeep/converters/dot/dot.h"
#include "namekeep/converters/netdef/netdef.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/lowering/canon_to_onnx.h"
#include "namekeep/lowering/nn_to_canon.h"
#include "namekeep/lowering/tfl_to_nn.h"
#include "namekeep/matching/diff.h"
#include "namekeep/matching/restore.h"
#include "namekeep/matching/value_pairs.h"
#include "namekeep/passes/dead_code.h"
#include "namekeep/passes/identity_elimination.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/normalize.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/topological_sort.h"
#include "namekeep/tests/support/ir_texts.h"
#include "namekeep/tests/support/netdef_cases.h"

namespace namekeep::fuzz {

namespace {

// Text can say anything, so each pass may refuse; what it accepts must be
// sound.
void RunEveryPass(std::string_view text, const Module& original) {
  Module module = Expect(ParseIr(text), "it parses");
  const auto run = [&](Pass&& pass) {
    const bool is_accepted = pass.Run(module).ok();
    Require(Verify(module).ok(), pass.name(), Verify(module).message());
    return is_accepted;
  };
  run(NameFixPass());
  run(TopologicalSortPass());
  run(IdentityEliminationPass());
  run(DeadCodePass());
  Diff(original, module);
  run(RestorePass(original));
  run(TflToNnPass());
  run(NnToCanonPass());
  if (run(CanonToOnnxPass())) WriteOnnx(module).IgnoreError();
  Expect(ParseIr(PrintIr(module)), "the result parses");
  Expect(PrintDot(module), "it can be drawn");

  module = Expect(ParseIr(text), "it parses");
  run(NormalizePass());
  PairValues(original, module);
  run(RestorePass(original));
}

// Printing turns the control characters of a kind or a type into escapes.
std::string Spelled(std::string_view text) {
  return absl::StrReplaceAll(Escape(text), {{"\\", ""}});
}

// Mutation seldom gets an odd name past the parser, so this goes the other way.
void TestAsName(std::string_view name) {
  Module module;
  module.AddInput(module.main_graph(), name);
  const Module again = Expect(ParseIr(PrintIr(module)), "any name parses");
  Require(again.name(again.inputs(again.main_graph()).front()) == name,
          "any name comes back");
}

}  // namespace

void TestOneInput(std::string_view input) {
  constexpr size_t kNameBytes = 6;
  if (!input.empty()) TestAsName(input.substr(0, kNameBytes));
  ValuesByName values;
  absl::StatusOr<Module> module = ParseIr(input, values);
  if (!module.ok()) {
    Require(!module.status().message().empty() && values.empty(),
            "a refusal has a message and no values");
    return;
  }
  Require(Verify(*module).ok(), "the module is sound",
          Verify(*module).message());
  const std::string text = PrintIr(*module);
  const Module again = Expect(ParseIr(text), "the printed text parses");
  Require(PrintIr(again) == text, "printing is a fixed point",
          text + PrintIr(again));
  Require(Spelled(Structure(again)) == Spelled(Structure(*module)),
          "the structure is kept", text);
  if (const absl::StatusOr<std::string> net = WriteNetDef(*module); net.ok()) {
    const Module imported = Expect(ReadNetDef(*net), "an exported net loads");
    Require(imported.node_ids().size() == module->node_ids().size(),
            "it has an operator a node");
  }
  RunEveryPass(input, *module);
}

std::vector<std::string> Seeds() {
  std::vector<std::string> seeds = {std::string(PyTorchText()),
                                    std::string(ExtendedText())};
  for (const auto& [title, net] : NetDefCases()) {
    seeds.push_back(PrintIr(Expect(ReadNetDefText(net), title)));
  }
  Module lowered = Expect(ParseIr(seeds.emplace_back(TflText())), "it parses");
  Expect(TflToNnPass().Run(lowered), "it lowers");
  seeds.push_back(PrintIr(lowered));
  Expect(NnToCanonPass().Run(lowered), "it lowers");
  seeds.push_back(PrintIr(lowered));
  return seeds;
}

}  // namespace namekeep::fuzz
