// Reads any bytes as a NetDef, binary or text, and takes it round every trip.
// It requires that an unedited write is identical; wiring and interface survive
// protobuf's text, IR text, a prefix and a fix.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/converters/netdef/netdef.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/fuzz/seed_models.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"

namespace namekeep::fuzz {
namespace {

Module Reread(const Module& module) {
  return Expect(ReadNetDef(Expect(WriteNetDef(module), "it can be written")),
                "the result loads");
}

// Each operator's type, and for each operand the write that it reads.
std::string Wiring(const Module& module) {
  IdVector<ValueId, size_t> writes(module.value_ids().size());
  size_t count = 0;
  std::string wiring;
  for (const NodeId node : module.nodes(module.main_graph())) {
    wiring += module.kind(node);
    for (const ValueId operand : module.operands(node)) {
      absl::StrAppend(&wiring, " ", writes.GetOrDefault(operand));
    }
    for (const ValueId result : module.results(node)) {
      if (result.valid()) writes[result] = ++count;
    }
  }
  return wiring;
}

std::vector<std::string_view> Interface(const Module& module) {
  std::vector<ValueId> values = module.outputs(module.main_graph());
  const absl::Span<const ValueId> inputs = module.inputs(module.main_graph());
  values.insert(values.end(), inputs.begin(), inputs.end());
  std::vector<std::string_view> names;
  for (const ValueId value : values) {
    if (value.valid() && module.name_id(value).valid()) {
      names.push_back(module.name(value));
    }
  }
  return names;
}

void TakeRoundTrips(const std::string& bytes) {
  const Module module = Expect(ReadNetDef(bytes), "it loads");
  Require(Expect(WriteNetDef(module), "it can be written") == bytes,
          "an unedited write is identical");
  const std::string wiring = Wiring(module);

  const Module from_text =
      Expect(ReadNetDefText(Expect(WriteNetDefText(module), "it prints")),
             "its text loads");
  Require(
      Wiring(from_text) == wiring && Interface(from_text) == Interface(module),
      "protobuf's text keeps it");

  const std::string ir = PrintIr(module);
  if (const absl::StatusOr<std::string> net =
          WriteNetDef(Expect(ParseIr(ir), "its IR text parses"));
      net.ok()) {
    const Module from_ir =
        Expect(ReadNetDef(*net), "the net from IR text loads");
    Require(Wiring(from_ir) == wiring, "IR text keeps the wiring", ir);
    const std::vector<std::string_view> kept = Interface(from_ir);
    for (const std::string_view name : Interface(module)) {
      Require(std::count(kept.begin(), kept.end(), name) > 0,
              "IR text keeps the interface", ir);
    }
  }

  Module edited = Expect(ReadNetDef(bytes), "it loads");
  RenameOptions prefix;
  prefix.prefix = "p/";
  if (RenamePass(prefix).Run(edited).ok()) {
    Require(Wiring(Reread(edited)) == wiring, "a prefix keeps the wiring", ir);
  }
  if (NameFixPass().Run(edited).ok()) {
    Require(Wiring(Reread(edited)) == wiring, "a fix keeps the wiring", ir);
  }
}

}  // namespace

void TestOneInput(std::string_view input) {
  if (ReadNetDef(std::string(input)).ok()) TakeRoundTrips(std::string(input));
  if (const absl::StatusOr<Module> module = ReadNetDefText(std::string(input));
      module.ok()) {
    Require(Expect(WriteNetDefText(*module), "it prints") == input,
            "unedited text is identical");
    TakeRoundTrips(Expect(WriteNetDef(*module), "it can be written"));
  }
}

std::vector<std::string> Seeds() {
  std::vector<std::string> seeds;
  for (const std::string& net : NetDefTextSeeds()) {
    seeds.push_back(net);
    seeds.push_back(Expect(WriteNetDef(Expect(ReadNetDefText(net), net)), net));
  }
  return seeds;
}

}  // namespace namekeep::fuzz
