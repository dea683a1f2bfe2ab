#include "namekeep/converters/safetensors/safetensors.h"

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/strings/match.h"
#include "namekeep/converters/safetensors/reader.h"
#include "namekeep/converters/safetensors/source.h"
#include "namekeep/converters/safetensors/writer.h"
#include "namekeep/support/text/json_cursor.h"
#include "namekeep/support/text/unicode.h"

namespace namekeep {
namespace {

absl::StatusOr<EncodedModel> EncodeCheckpoint(
    const Module& module, const FormatOptions& /*options*/) {
  return safetensors_format::Encode(module);
}

}  // namespace

Format SafetensorsFormat() {
  // The upper half of the header's length, and its first character.
  const auto has_mark = [](std::string_view bytes) {
    return bytes.size() > safetensors_format::kLengthBytes &&
           bytes.substr(4, 5) == std::string_view("\0\0\0\0{", 5);
  };
  const auto read = [](const ModelFile& model,
                       const FormatOptions& /*options*/) {
    return safetensors_format::ReadSingle(model);
  };
  return {std::string(safetensors_format::kSingle),
          "safetensors",
          {".safetensors"},
          has_mark,
          read,
          EncodeCheckpoint,
          {}};
}

Format SafetensorsIndexFormat() {
  const auto has_mark = [](std::string_view bytes) {
    constexpr size_t kSampleBytes = size_t{1} << 16;
    std::string storage;
    const std::string_view text =
        file::AsUtf8(bytes.substr(0, kSampleBytes), storage).value_or("");
    return file::StartsLikeJson(text) &&
           absl::StrContains(text, "\"weight_map\"");
  };
  const auto read = [](const ModelFile& model,
                       const FormatOptions& /*options*/) {
    return safetensors_format::ReadSharded(model);
  };
  return {std::string(safetensors_format::kIndex),
          "a safetensors index",
          {},
          has_mark,
          read,
          EncodeCheckpoint,
          {}};
}

}  // namespace namekeep
