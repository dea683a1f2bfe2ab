#ifndef NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_GENAI_DEFAULTS_H_
#define NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_GENAI_DEFAULTS_H_

#include <array>
#include <string_view>

#include "absl/types/span.h"

namespace namekeep::name_files {

// A name that onnxruntime-genai looks up unless genai_config.json gives
// another.
struct GenAiDefault {
  std::string_view
      group;  // "inputs" or "outputs"; empty for an output of the decoder.
  std::string_view key;
  std::string_view name;
  // For an output, the keys of the inputs that make the runtime look for it.
  std::array<std::string_view, 2> asked_with = {};
};

// For the model under that key, such as "decoder", as of release 0.18.
absl::Span<const GenAiDefault> GenAiDefaultsOf(std::string_view model);

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_GENAI_DEFAULTS_H_
