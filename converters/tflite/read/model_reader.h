#ifndef NAMEKEEP_CONVERTERS_TFLITE_READ_MODEL_READER_H_
#define NAMEKEEP_CONVERTERS_TFLITE_READ_MODEL_READER_H_

#include <memory>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/ir/module.h"

namespace namekeep::tflite_format {

// The flavour that the identifier in `bytes` says, if it says one.
std::optional<Flavour> FlavourOf(std::string_view bytes);

// Reads the model in `source->layout.file`, and fills in the rest of `source`,
// which the module then keeps. With `wanted`, the other flavour is an error.
absl::StatusOr<Module> ReadModel(const std::shared_ptr<TfliteSource>& source,
                                 std::optional<Flavour> wanted = std::nullopt);

absl::StatusOr<Module> ReadModel(file::ModelOrigin origin,
                                 std::optional<Flavour> wanted = std::nullopt);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_READ_MODEL_READER_H_
