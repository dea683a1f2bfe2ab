#include "namekeep/converters/tflite/layout/byte_set.h"

#include <algorithm>
#include <utility>

#include "absl/numeric/bits.h"
#include "namekeep/converters/tflite/schema/extent.h"

namespace namekeep::tflite_format {
namespace {

constexpr uint64_t kWordBits = 64;
constexpr uint64_t kPageWords = 256;
constexpr uint64_t kPageBytes = kWordBits * kPageWords;
constexpr uint64_t kLongBytes = 1024;
constexpr uint64_t kAllBits = ~uint64_t{0};

}  // namespace

ByteSet::ByteSet(uint64_t file_size)
    : page_starts_(file_size / kPageBytes + 1), words_(kPageWords) {}

void ByteSet::Add(Extent extent) {
  if (extent.size() >= kLongBytes) return long_.push_back(extent);
  for (uint64_t at = extent.begin; at < extent.end;) {
    size_t& start = page_starts_[at / kPageBytes];
    if (start == 0) {
      start = words_.size();
      words_.resize(start + kPageWords);
    }
    const uint64_t count =
        std::min(extent.end - at, kWordBits - at % kWordBits);
    words_[start + at % kPageBytes / kWordBits] |=
        kAllBits >> (kWordBits - count) << at % kWordBits;
    at += count;
  }
}

void ByteSet::Seal() {
  std::sort(long_.begin(), long_.end());
  std::vector<Extent> merged;
  for (const Extent extent : long_) {
    if (merged.empty() || merged.back().end < extent.begin) {
      merged.push_back(extent);
    } else {
      merged.back().end = std::max(merged.back().end, extent.end);
    }
  }
  long_ = std::move(merged);
}

uint64_t ByteSet::WordAt(uint64_t position) const {
  return words_[page_starts_[position / kPageBytes] +
                position % kPageBytes / kWordBits];
}

uint64_t ByteSet::FindBit(Extent range, bool wanted) const {
  for (uint64_t at = range.begin; at < range.end;
       at += kWordBits - at % kWordBits) {
    const uint64_t bits = (wanted ? WordAt(at) : ~WordAt(at)) >> at % kWordBits;
    if (bits != 0) {
      return std::min(range.end,
                      at + static_cast<uint64_t>(absl::countr_zero(bits)));
    }
  }
  return range.end;
}

std::vector<Extent>::const_iterator ByteSet::FirstLongEndingAfter(
    uint64_t position) const {
  return std::partition_point(long_.begin(), long_.end(), [&](Extent extent) {
    return extent.end <= position;
  });
}

bool ByteSet::Overlaps(Extent extent) const {
  const auto next = FirstLongEndingAfter(extent.begin);
  return (next != long_.end() && next->Overlaps(extent)) ||
         FindBit(extent, true) < extent.end;
}

void ByteSet::ForEachGap(Extent range,
                         absl::FunctionRef<void(Extent)> visit) const {
  uint64_t at = range.begin;
  for (auto next = FirstLongEndingAfter(at); at < range.end; ++next) {
    const uint64_t stop =
        next == long_.end() ? range.end : std::min(range.end, next->begin);
    while (at < stop) {
      const uint64_t begin = FindBit({at, stop}, false);
      at = FindBit({begin, stop}, true);
      if (begin < at) visit({begin, at});
    }
    if (next == long_.end()) break;
    at = next->end;
  }
}

}  // namespace namekeep::tflite_format
