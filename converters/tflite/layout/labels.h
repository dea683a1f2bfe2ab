#ifndef NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_LABELS_H_
#define NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_LABELS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/schema/extent.h"

namespace namekeep::tflite_format {

// Bytes that no runtime needs, a path or a variable's shared name, which can be
// overwritten where they stand without changing anything else.
struct Label {
  enum Kind : uint8_t { kKey, kData, kPath, kVariable };

  // The others get a new spelling.
  bool is_metadata() const { return kind == kKey || kind == kData; }

  // What a key or data is overwritten with.
  std::string Blank() const {
    std::string blank(extent.size(), kind == kKey ? '_' : '\0');
    return blank;
  }

  Kind kind = kData;
  Extent extent;
  std::string place;     // As in "metadata 2, key". Saved maps hold this.
  std::string_view key;  // Of its metadata entry.
};

struct Labels {
  std::vector<Label> changeable;
  std::vector<std::string_view> fixed;  // The keys and paths of all others.
};

Labels FindLabels(const Layout& layout);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_LABELS_H_
