#ifndef NAMEKEEP_BENCH_PEAK_MEMORY_H_
#define NAMEKEEP_BENCH_PEAK_MEMORY_H_

#include <cstddef>
#include <optional>

namespace namekeep::bench {

// Watches how far the process's resident memory rises above what it was.
class PeakMemory {
 public:
  PeakMemory();

  // In bytes. Absent where the system does not tell.
  std::optional<size_t> Rise() const;

 private:
  std::optional<size_t> start_;
};

}  // namespace namekeep::bench

#endif  // NAMEKEEP_BENCH_PEAK_MEMORY_H_
