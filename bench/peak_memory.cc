#include "namekeep/bench/peak_memory.h"

#include <algorithm>
#include <fstream>
#include <string>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace namekeep::bench {
namespace {

std::optional<size_t> PeakResidentBytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    size_t kibibytes = 0;
    if (word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024;
  }
  return std::nullopt;
}

}  // namespace

PeakMemory::PeakMemory() {
#ifdef __GLIBC__
  malloc_trim(0);  // Or memory that is used again would not count.
#endif
  constexpr char kResetPeak = '5';
  if (std::ofstream("/proc/self/clear_refs") << kResetPeak << std::flush) {
    start_ = PeakResidentBytes();
  }
}

std::optional<size_t> PeakMemory::Rise() const {
  const std::optional<size_t> peak = PeakResidentBytes();
  if (!start_.has_value() || !peak.has_value()) return std::nullopt;
  return std::max(*peak, *start_) - *start_;
}

}  // namespace namekeep::bench
