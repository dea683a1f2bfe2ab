#ifndef NAMEKEEP_BENCH_BENCHMARK_MAIN_H_
#define NAMEKEEP_BENCH_BENCHMARK_MAIN_H_

#include <functional>
#include <string>

#include "absl/status/status.h"
#include "benchmark/benchmark.h"

namespace namekeep::bench {

// Each benchmark program defines it.
void RegisterAll();

// Registers `run` at every tenfold size from 1,000 to `most`, with a
// complexity fit. The program ends with the first error.
void RegisterAtAllSizes(
    const std::string& name,
    const std::function<absl::Status(benchmark::State&)>& run,
    int most = 10000000);

}  // namespace namekeep::bench

#endif  // NAMEKEEP_BENCH_BENCHMARK_MAIN_H_
