#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_MODEL_READER_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_MODEL_READER_H_

#include <memory>

#include "absl/status/statusor.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/ir/module.h"

namespace namekeep::onnx_format {

// Reads the model in `source->contents`, and fills in the rest of `source`,
// which the module then keeps.
absl::StatusOr<Module> ReadModel(const std::shared_ptr<OnnxSource>& source);

absl::StatusOr<Module> ReadModel(file::ModelOrigin origin);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_MODEL_READER_H_
