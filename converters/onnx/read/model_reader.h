#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_MODEL_READER_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_MODEL_READER_H_

#include "absl/status/statusor.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/format.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/ir/module.h"

namespace namekeep::onnx_format {

absl::StatusOr<Module> ReadModel(const ModelFile& model);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_MODEL_READER_H_
