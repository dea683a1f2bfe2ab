#include "namekeep/bench/benchmark_main.h"

#include <cstdlib>
#include <iostream>

namespace namekeep::bench {

void RegisterAtAllSizes(
    const std::string& name,
    const std::function<absl::Status(benchmark::State&)>& run, int most) {
  const auto run_or_exit = [name, run](benchmark::State& state) {
    if (const absl::Status status = run(state); !status.ok()) {
      // The library's complexity fit crashes on a skipped run.
      std::cerr << name << ": " << status << "\n";
      std::quick_exit(1);
    }
    state.SetComplexityN(state.range(0));
  };
  benchmark::RegisterBenchmark(name, run_or_exit)
      ->RangeMultiplier(10)
      ->Range(1000, most)
      ->Unit(benchmark::kMillisecond)
      ->UseRealTime()  // A rate by one thread's time would hide the others.
      ->Complexity();
}

}  // namespace namekeep::bench

int main(int argc, char** argv) {
  namekeep::bench::RegisterAll();
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  return benchmark::RunSpecifiedBenchmarks() == 0 ? 2 : 0;
}
