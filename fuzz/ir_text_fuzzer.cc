// Parses any bytes as IR text, prints, and parses again.

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/netdef/netdef.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/tests/support/ir_texts.h"
#include "namekeep/tests/support/netdef_cases.h"

namespace namekeep::fuzz {

void TestOneInput(std::string_view input) {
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
  Require(Structure(again) == Structure(*module), "the structure is kept",
          text);
  if (const absl::StatusOr<std::string> net = WriteNetDef(*module); net.ok()) {
    const Module imported = Expect(ReadNetDef(*net), "an exported net loads");
    Require(imported.node_ids().size() == module->node_ids().size(),
            "it has an operator a node");
  }
  if (NameFixPass().Run(*module).ok()) {
    Expect(ParseIr(PrintIr(*module)), "the fixed text parses");
  }
}

std::vector<std::string> Seeds() {
  std::vector<std::string> seeds = {std::string(PyTorchText()),
                                    std::string(ExtendedText())};
  for (const auto& [title, net] : NetDefCases()) {
    seeds.push_back(PrintIr(Expect(ReadNetDefText(net), title)));
  }
  return seeds;
}

}  // namespace namekeep::fuzz
