#ifndef NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_BYTE_SET_H_
#define NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_BYTE_SET_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "namekeep/converters/tflite/schema/extent.h"

namespace namekeep::tflite_format {

// A set of a file's bytes. Its memory and time follow the number of extents
// that are added, not their length.
class ByteSet {
 public:
  explicit ByteSet(uint64_t file_size);

  void Add(Extent extent);

  // Call it after the last Add, before the rest.
  void Seal();
  bool Overlaps(Extent extent) const;
  // Visits each longest run within `range` that is not in the set.
  void ForEachGap(Extent range, absl::FunctionRef<void(Extent)> visit) const;

 private:
  // The bits for the 64 bytes of `position`.
  uint64_t WordAt(uint64_t position) const;
  // The first position in `range` whose bit is `wanted`, else its end.
  uint64_t FindBit(Extent range, bool wanted) const;
  std::vector<Extent>::const_iterator FirstLongEndingAfter(
      uint64_t position) const;

  // Short extents are bits, in pages that are made when first needed.
  std::vector<size_t> page_starts_;  // In `words_`; page 0 stays clear.
  std::vector<uint64_t> words_;
  std::vector<Extent> long_;  // Once sealed, in order and apart.
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_BYTE_SET_H_
