#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_KEPT_EXTENTS_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_KEPT_EXTENTS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/write/patch.h"

namespace namekeep::tflite_format {

// The data that stays of a file whose tables are all made anew. It keeps its
// order and its alignment, and the gaps between close up.
class KeptExtents {
 public:
  static constexpr uint64_t kAlignment = 64;

  // They may overlap. The appended zip stays too.
  KeptExtents(const Layout& layout, std::vector<Extent> extents);

  // From the end of the new tables, for a position in one of the extents.
  uint64_t Moved(uint64_t position) const;

  // Puts `front`, whose size is a multiple of kAlignment, in place of all else.
  absl::Status Apply(std::string_view front, Patch& patch) const;

 private:
  struct Run {
    Extent extent;
    uint64_t start = 0;  // From the end of the new tables.
  };

  const Layout& layout_;
  std::vector<Run> runs_;
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_KEPT_EXTENTS_H_
