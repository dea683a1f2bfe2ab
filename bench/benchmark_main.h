#ifndef NAMEKEEP_BENCH_BENCHMARK_MAIN_H_
#define NAMEKEEP_BENCH_BENCHMARK_MAIN_H_

#include <functional>
#include <string>

#include "benchmark/benchmark.h"

namespace namekeep::bench {

// Each benchmark program defines it.
void RegisterAll();

// Registers `run` at every tenfold size from 1,000 to `most`, with a
// complexity fit.
void RegisterAtAllSizes(const std::string& name,
                        const std::function<void(benchmark::State&)>& run,
                        int most = 10000000);

}  // namespace namekeep::bench

#endif  // NAMEKEEP_BENCH_BENCHMARK_MAIN_H_
