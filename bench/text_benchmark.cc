// Bytes per second for IR text, and operators per second for a NetDef that
// overwrites one blob again and again.

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "namekeep/bench/benchmark_main.h"
#include "namekeep/converters/netdef/netdef.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/name_fix.h"

namespace namekeep::bench {
namespace {

// As PyTorch prints a traced network.
std::string TracedText(int64_t nodes) {
  std::string text = "graph(%input.0 : Tensor):\n";
  for (int64_t i = 0; i < nodes; ++i) {
    absl::StrAppend(&text, "  %input.", i + 1, " : Float(1, ", 8 << i % 5,
                    ", strides=[8, 1], requires_grad=0, device=cpu) = "
                    "aten::add[alpha=1](%input.",
                    i, ", %input.", i / 2, ") # model.py:", i % 400, ":0\n");
  }
  return absl::StrCat(text, "  return (%input.", nodes, ")\n");
}

// The most nodes for its bytes.
std::string BareText(int64_t nodes) {
  std::string text = "graph(%0):\n";
  for (int64_t i = 0; i < nodes; ++i) {
    absl::StrAppend(&text, "  %", i + 1, " = aten::relu(%", i, ")\n");
  }
  return absl::StrCat(text, "  return (%", nodes, ")\n");
}

std::string OverwritingNet(int64_t writes) {
  std::string text = "graph(%in):\n  %x = caffe2::Copy(%in)\n";
  for (int64_t i = 1; i < writes; ++i) text += "  %x = caffe2::Relu(%x)\n";
  return WriteNetDef(ParseIr(text + "  return (%x)").value()).value();
}

template <std::string (*MakeText)(int64_t)>
void Parse(benchmark::State& state) {
  const std::string text = MakeText(state.range(0));
  while (state.KeepRunning()) benchmark::DoNotOptimize(ParseIr(text).value());
  state.SetBytesProcessed(state.iterations() *
                          static_cast<int64_t>(text.size()));
}

template <std::string (*MakeText)(int64_t)>
void Print(benchmark::State& state) {
  const std::string text = MakeText(state.range(0));
  const Module module = ParseIr(text).value();
  while (state.KeepRunning()) benchmark::DoNotOptimize(PrintIr(module));
  state.SetBytesProcessed(state.iterations() *
                          static_cast<int64_t>(text.size()));
}

void NetToText(benchmark::State& state) {
  const std::string net = OverwritingNet(state.range(0));
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(PrintIr(ReadNetDef(net).value()));
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void NetToFixedNet(benchmark::State& state) {
  const std::string net = OverwritingNet(state.range(0));
  while (state.KeepRunning()) {
    Module module = ReadNetDef(net).value();
    benchmark::DoNotOptimize(NameFixPass().Run(module).value());
    benchmark::DoNotOptimize(WriteNetDef(module).value());
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

}  // namespace

void RegisterAll() {
  RegisterAtAllSizes("parse/traced", Parse<TracedText>);
  RegisterAtAllSizes("print/traced", Print<TracedText>);
  RegisterAtAllSizes("parse/bare", Parse<BareText>);
  RegisterAtAllSizes("print/bare", Print<BareText>);
  RegisterAtAllSizes("overwrite/to_text", NetToText);
  RegisterAtAllSizes("overwrite/fix", NetToFixedNet);
}

}  // namespace namekeep::bench
