// The formats of model files, and how to tell which a file has.

#ifndef NAMEKEEP_CONVERTERS_FORMATS_H_
#define NAMEKEEP_CONVERTERS_FORMATS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "namekeep/ir/module.h"

namespace namekeep::internal {

enum class Format : uint8_t {
  kOnnx,
  kTflite,
  kCircle,
  kNetDef,
  kNetDefText,
  kIr
};

// As --format takes them.
std::vector<std::string> FormatNames();
std::optional<Format> FormatNamed(std::string_view name);

// As in "ONNX".
std::string_view FormatTitle(Format format);

// ".pb" means NetDef, though ONNX files use it too.
std::optional<Format> FormatOfExtension(const std::string& path);

// Absent for ONNX, which has no mark, and for what is no model.
std::optional<Format> FormatOfContent(std::string_view bytes);

// What the module was read from or lowered to; IR text for one that was built
// by hand.
Format FormatOf(const Module& module);

constexpr bool IsNetDef(Format format) {
  return format == Format::kNetDef || format == Format::kNetDefText;
}

}  // namespace namekeep::internal

#endif  // NAMEKEEP_CONVERTERS_FORMATS_H_
