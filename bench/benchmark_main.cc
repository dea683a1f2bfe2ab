#include "namekeep/bench/benchmark_main.h"

namespace namekeep::bench {

void RegisterAtAllSizes(const std::string& name,
                        const std::function<void(benchmark::State&)>& run,
                        int most) {
  benchmark::RegisterBenchmark(name,
                               [run](benchmark::State& state) {
                                 run(state);
                                 state.SetComplexityN(state.range(0));
                               })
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
