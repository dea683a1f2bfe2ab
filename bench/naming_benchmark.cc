// Every workload, with names a second and the memory that it takes for a value.
// Each value and each named node counts as a name.

#include <cstddef>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "benchmark/benchmark.h"
#include "namekeep/bench/benchmark_main.h"
#include "namekeep/bench/peak_memory.h"
#include "namekeep/bench/workloads.h"
#include "namekeep/ir/module.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::bench {
namespace {

struct Counts {
  double values = 0;
  double names = 0;
};

Counts CountsOf(const Module& module) {
  const auto values = static_cast<double>(module.value_ids().size());
  Counts counts = {values, values};
  for (const NodeId node : module.node_ids()) {
    if (module.name_id(node).valid()) ++counts.names;
  }
  return counts;
}

// A run that is not timed, since it has to fault all its memory in.
absl::Status SetCounters(const Workload& workload, size_t nodes,
                         benchmark::State& state) {
  Subject subject;
  NK_RETURN_IF_ERROR(workload.Prepare(nodes, subject));
  Counts counts = CountsOf(subject.module);
  const PeakMemory memory;
  NK_RETURN_IF_ERROR(workload.Run(subject));
  const std::optional<size_t> rise = memory.Rise();
  if (counts.values == 0) counts = CountsOf(subject.module);
  state.counters["names"] = benchmark::Counter(
      counts.names, benchmark::Counter::kIsIterationInvariantRate);
  if (rise.has_value()) {
    state.counters["bytes/value"] = static_cast<double>(*rise) / counts.values;
  }
  return absl::OkStatus();
}

absl::Status Measure(const Workload& workload, benchmark::State& state) {
  const auto nodes = static_cast<size_t>(state.range(0));
  NK_RETURN_IF_ERROR(SetCounters(workload, nodes, state));
  Subject subject;
  while (state.KeepRunning()) {
    state.PauseTiming();
    NK_RETURN_IF_ERROR(workload.Prepare(nodes, subject));
    state.ResumeTiming();
    NK_RETURN_IF_ERROR(workload.Run(subject));
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterAll() {
  for (const Workload& workload : Workload::All()) {
    const auto run = [=](benchmark::State& state) {
      return Measure(workload, state);
    };
    // A larger checkpoint would pass the limit on its header.
    absl::StrContains(workload.name(), "/safetensors/")
        ? RegisterAtAllSizes(workload.name(), run, 100000)
        : RegisterAtAllSizes(workload.name(), run);
  }
}

}  // namespace namekeep::bench
