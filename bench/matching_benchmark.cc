// Nodes per second for diff and restore, on layers that are all identical.

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "namekeep/bench/benchmark_main.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/ir/module.h"
#include "namekeep/matching/diff.h"
#include "namekeep/matching/restore.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::bench {
namespace {

enum class Version : uint8_t {
  kOriginal,
  kRenamed,
  kReordered,
  kFused,
  kUnrelated
};

std::string Weights(std::string_view name, std::string_view shape,
                    std::string_view numbers) {
  return absl::StrCat("%", name, " = namekeep::initializer[value=tensor(Float(",
                      shape, "), [", numbers, "])]()\n");
}

// Residual blocks of a convolution, a normalisation and an activation, all with
// the same weights, so that only its place tells a layer from another.
Module Layers(int64_t nodes, Version version) {
  const std::string_view p = version == Version::kOriginal ? "%layer" : "%v";
  const bool is_fused = version == Version::kFused;
  std::string text = absl::StrCat(
      "graph(", p, "0 : Float(1, 2, 8, 8)):\n",
      Weights("w", "2, 2, 1, 1", is_fused ? "2, 4, 9, 12" : "1, 2, 3, 4"),
      Weights("gain", "2", "2, 3"), Weights("bias", "2", "5, 6"),
      Weights("mean", "2", "0, 0"), Weights("variance", "2", "1, 1"));
  const int64_t blocks = nodes / 5;
  for (int64_t i = 1; i <= blocks; ++i) {
    const std::string in = absl::StrCat(p, i - 1);
    const std::string out = absl::StrCat(p, i);
    const std::string side = absl::StrCat(
        out, "s = onnx::", version == Version::kUnrelated ? "Exp(" : "Tanh(",
        in, ")\n");
    if (version == Version::kReordered) text += side;
    absl::StrAppend(&text, out, is_fused ? "n" : "c",
                    " = onnx::Conv[pads=[0, 0, 0, 0]](", in,
                    is_fused ? ", %w, %bias)\n" : ", %w)\n");
    if (!is_fused) {
      absl::StrAppend(&text, out, "n = onnx::BatchNormalization[epsilon=0.](",
                      out, "c, %gain, %bias, %mean, %variance)\n");
    }
    absl::StrAppend(&text, out, "r = onnx::Relu(", out, "n)\n",
                    version == Version::kReordered ? "" : side);
    absl::StrAppend(&text, out, " = onnx::",
                    version == Version::kUnrelated ? "Max(" : "Add(", out,
                    "r, ", out, "s)\n");
  }
  return ParseIr(absl::StrCat(text, "return (", p, blocks, ")")).value();
}

absl::Status Compare(benchmark::State& state, Version version) {
  const Module first = Layers(state.range(0), Version::kOriginal);
  const Module second = Layers(state.range(0), version);
  while (state.KeepRunning()) benchmark::DoNotOptimize(Diff(first, second));
  state.SetItemsProcessed(state.iterations() * state.range(0));
  return absl::OkStatus();
}

absl::Status Restore(benchmark::State& state, Version version) {
  const Module reference = Layers(state.range(0), Version::kOriginal);
  Module module;
  while (state.KeepRunning()) {
    state.PauseTiming();
    module = Layers(state.range(0), version);
    state.ResumeTiming();
    NK_ASSIGN_OR_RETURN(const PassResult result,
                        RestorePass(reference).Run(module));
    state.counters["restored"] = static_cast<double>(result.renames.size());
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
  return absl::OkStatus();
}

}  // namespace

void RegisterAll() {
  using Case = std::pair<std::string, Version>;
  for (const Case& each :
       {Case("renamed", Version::kRenamed),
        Case("reordered", Version::kReordered), Case("fused", Version::kFused),
        Case("unrelated", Version::kUnrelated)}) {
    RegisterAtAllSizes("diff/" + each.first, [=](benchmark::State& state) {
      return Compare(state, each.second);
    });
    RegisterAtAllSizes("restore/" + each.first, [=](benchmark::State& state) {
      return Restore(state, each.second);
    });
  }
}

}  // namespace namekeep::bench
