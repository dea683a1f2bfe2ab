// What the reader learns of a file, for the sake of patching it.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_LAYOUT_H_
#define NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_LAYOUT_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "namekeep/converters/tflite/layout/zip_archive.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/converters/tflite/schema/validator.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_map.h"

namespace namekeep::tflite_format {

// A table that has, or could have, a name.
struct NameSite {
  std::optional<Holder> holder;  // Absent for the model's description.
  NameId name;                   // As it was read.
  // Where the offset stands, and where it leads. Both are 0 without one.
  uint32_t field = 0;
  uint32_t string = 0;
};

// Bytes that are found by their position in the file.
struct OutsideData {
  enum Kind : uint8_t { kBuffer, kOptions, kBytecode };

  Kind kind = kBuffer;
  Extent extent;
  // What holds the position: a field, or for bytecode an operator's options.
  Extent mention;
};

struct Layout {
  Table model() const { return Table::Root(file); }

  // Empty for buffer 0. The reader has checked every index and position.
  std::string_view BufferBytes(uint32_t index) const {
    if (index == 0) return "";
    const Table buffer = model().List<Table>(ModelTable::kBuffers)[index];
    const auto position = buffer.Number<uint64_t>(BufferTable::kPosition);
    const std::string_view inside = buffer.Bytes(BufferTable::kData);
    if (position < kFirstPosition || !inside.empty()) return inside;
    return file.substr(position, buffer.Number<uint64_t>(BufferTable::kSize));
  }

  // `part` must be empty, or lie in the file.
  Extent ExtentOf(std::string_view part) const {
    if (part.empty()) return {};
    const auto begin = static_cast<uint64_t>(part.data() - file.data());
    return {begin, begin + part.size()};
  }

  // `end`, or past the data outside the flatbuffer if that is later.
  uint64_t PastOutsideData(uint64_t end) const {
    for (const OutsideData& data : outside) {
      if (!data.extent.empty()) end = std::max(end, data.extent.end);
    }
    return end;
  }

  uint64_t end_before_zip() const {
    return zip.has_value() ? zip->begin : file.size();
  }

  std::string_view file;
  Flavour flavour = Flavour::kTflite;
  Survey survey;
  bool awaits_zip = false;  // One is to be appended.
  // A table comes before those below it, which go in the order of their slots.
  std::vector<NameSite> sites;
  std::vector<OutsideData> outside;
  std::optional<ZipArchive> zip;
  bool has_custom_operator = false;
  bool has_unreadable_dispatch = false;
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_LAYOUT_H_
