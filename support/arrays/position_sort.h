#ifndef NAMEKEEP_SUPPORT_ARRAYS_POSITION_SORT_H_
#define NAMEKEEP_SUPPORT_ARRAYS_POSITION_SORT_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "namekeep/support/arrays/array_allocator.h"

namespace namekeep::internal {

// As std::sort, for items whose order goes by `position_of` first. A radix
// sort: FlatBuffers are built back to front, and those long falling runs drive
// std::sort into its slow fallback.
template <typename T, typename PositionOf>
void SortByPosition(LargeVector<T>& items, const PositionOf& position_of) {
  constexpr int kDigitBits = 12;
  constexpr uint64_t kDigits = uint64_t{1} << kDigitBits;
  if (items.size() < kDigits) return std::sort(items.begin(), items.end());

  uint64_t all_bits = 0;
  for (const T& item : items) all_bits |= position_of(item);
  LargeVector<T> sorted(items.size());
  for (int shift = 0; shift < 64 && all_bits >> shift != 0;
       shift += kDigitBits) {
    const auto digit_of = [&](const T& item) {
      return (uint64_t{position_of(item)} >> shift) % kDigits;
    };
    std::vector<size_t> starts(kDigits + 1);
    for (const T& item : items) ++starts[digit_of(item) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const T& item : items) sorted[starts[digit_of(item)]++] = item;
    items.swap(sorted);
  }
  for (auto first = items.begin(); first != items.end();) {
    const auto last = std::find_if(first, items.end(), [&](const T& item) {
      return position_of(item) != position_of(*first);
    });
    if (last - first > 1) std::sort(first, last);
    first = last;
  }
}

}  // namespace namekeep::internal

#endif  // NAMEKEEP_SUPPORT_ARRAYS_POSITION_SORT_H_
