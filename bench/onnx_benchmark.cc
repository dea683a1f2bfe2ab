// Names per second for reading, fixing and writing ONNX, with a complexity fit.
// A name is a node's or a value's.

#include <cstdint>
#include <string>
#include <string_view>

#include "benchmark/benchmark.h"
#include "namekeep/bench/benchmark_main.h"
#include "namekeep/bench/synthetic_model.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"

namespace namekeep::bench {
namespace {

std::string ModelFor(const benchmark::State& state, std::string_view shape) {
  return MakeSyntheticModel(shape, static_cast<size_t>(state.range(0))).value();
}

void CountNames(benchmark::State& state, const std::string& bytes) {
  const Module module = ReadOnnxView(bytes).value();
  const size_t names = module.node_ids().size() + module.value_ids().size();
  state.counters["names"] =
      benchmark::Counter(static_cast<double>(names),
                         benchmark::Counter::kIsIterationInvariantRate);
}

void Read(benchmark::State& state, std::string_view shape) {
  const std::string bytes = ModelFor(state, shape);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(ReadOnnxView(bytes).value());
  }
  CountNames(state, bytes);
}

void RunPass(benchmark::State& state, std::string_view shape, Pass&& pass) {
  const std::string bytes = ModelFor(state, shape);
  Module module;
  while (state.KeepRunning()) {
    state.PauseTiming();
    module = ReadOnnxView(bytes).value();
    state.ResumeTiming();
    benchmark::DoNotOptimize(pass.Run(module).value());
  }
  CountNames(state, bytes);
}

void Fix(benchmark::State& state, std::string_view shape) {
  RunPass(state, shape, NameFixPass());
}

void Prefix(benchmark::State& state, std::string_view shape) {
  RenameOptions options;
  options.prefix = "p_";
  options.kinds = {HolderKind::kValue, HolderKind::kNode};
  RunPass(state, shape, RenamePass(options));
}

void Write(benchmark::State& state, std::string_view shape) {
  const std::string bytes = ModelFor(state, shape);
  Module module = ReadOnnxView(bytes).value();
  benchmark::DoNotOptimize(NameFixPass().Run(module).value());
  // An unedited model would only be copied.
  module.SetName(module.main_graph(), "edited");
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(WriteOnnx(module).value());
  }
  CountNames(state, bytes);
}

}  // namespace

void RegisterAll() {
  using Stage =
      std::pair<const char*, void (*)(benchmark::State&, std::string_view)>;
  for (const Stage& stage :
       {Stage("read/", Read), Stage("fix/", Fix), Stage("prefix/", Prefix),
        Stage("write/", Write)}) {
    for (const std::string_view shape : kShapes) {
      RegisterAtAllSizes(
          stage.first + std::string(shape),
          [=](benchmark::State& state) { stage.second(state, shape); });
    }
  }
}

}  // namespace namekeep::bench
