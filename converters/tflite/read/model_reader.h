#ifndef NAMEKEEP_CONVERTERS_TFLITE_READ_MODEL_READER_H_
#define NAMEKEEP_CONVERTERS_TFLITE_READ_MODEL_READER_H_

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/format.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/ir/module.h"

namespace namekeep::tflite_format {

// The flavour that the identifier in `bytes` says, if it says one.
std::optional<Flavour> FlavourOf(std::string_view bytes);

// With `wanted`, the other flavour is an error.
absl::StatusOr<Module> ReadModel(const ModelFile& model,
                                 std::optional<Flavour> wanted = std::nullopt);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_READ_MODEL_READER_H_
