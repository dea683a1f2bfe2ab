// The zip of associated files that may end a model. Only its offsets matter
// here: they count from the start of the model's file.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_ZIP_ARCHIVE_H_
#define NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_ZIP_ARCHIVE_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/tflite/schema/extent.h"

namespace namekeep::tflite_format {

struct ZipArchive {
  struct Offset {
    Extent field;         // Of 4 bytes, or 8 in zip64.
    uint64_t target = 0;  // Where it ought to lead, whatever it says.
  };

  uint64_t begin = 0;
  std::vector<Offset> offsets;
};

// Absent if the file ends with no zip. A zip starts at `flatbuffer_end` or
// later, and all before `data_end` is the model's own, whatever it looks like.
// Offsets that are all wrong by the same amount are no error. Where
// `flatbuffer_end` is 0, the zip has been taken off its model.
absl::StatusOr<std::optional<ZipArchive>> FindZipArchive(
    std::string_view file, uint64_t flatbuffer_end, uint64_t data_end);

// Whether `bytes` might be taken for a zip, if they followed a model.
bool HasZipMark(std::string_view bytes);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_ZIP_ARCHIVE_H_
