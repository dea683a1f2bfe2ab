// The annex holds the names that do not fit where the file first had them. It
// is a run of ordinary FlatBuffer strings after all else of the FlatBuffer:
//
//   zeros up to a multiple of 4
//   "namekeep", the number of those zeros, the size of it all
//   for each string: how far back its home is (0 for none), then the string
//   zeros
//
// Numbers take 32 bits. A string's home is the one that it stands in for. Each
// write makes the annex anew, so it does not grow, and a name that fits again
// goes home.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_ANNEX_H_
#define NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_ANNEX_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/schema/extent.h"

namespace namekeep::tflite_format {

// The annex that some of the names lie in, if there is one that nothing else
// of the model overlaps. Empty otherwise.
Extent FindAnnex(const Layout& layout);

// The home of a string in the annex; 0 if it has none, or no string is there.
uint32_t HomeOf(std::string_view file, Extent annex, uint32_t string);

class AnnexBuilder {
 public:
  // `text` must outlive the object. Returns a number for PositionOf.
  uint64_t Add(std::string_view text, uint32_t home);

  // For an annex that starts at `begin`. One with no string takes no room.
  uint64_t SizeAt(uint64_t begin, uint64_t alignment) const;
  static uint64_t PositionOf(uint64_t number, uint64_t begin);
  std::string Build(uint64_t begin, uint64_t alignment) const;

 private:
  std::vector<std::pair<std::string_view, uint32_t>> entries_;
  uint64_t entry_bytes_ = 0;
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_ANNEX_H_
