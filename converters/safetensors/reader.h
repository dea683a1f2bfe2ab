#ifndef NAMEKEEP_CONVERTERS_SAFETENSORS_READER_H_
#define NAMEKEEP_CONVERTERS_SAFETENSORS_READER_H_

#include "absl/status/statusor.h"
#include "namekeep/converters/format.h"
#include "namekeep/ir/module.h"

namespace namekeep::safetensors_format {

// Neither touches the tensors' data.
absl::StatusOr<Module> ReadSingle(const ModelFile& model);
absl::StatusOr<Module> ReadSharded(const ModelFile& index);

}  // namespace namekeep::safetensors_format

#endif  // NAMEKEEP_CONVERTERS_SAFETENSORS_READER_H_
