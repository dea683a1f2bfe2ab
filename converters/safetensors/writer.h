#ifndef NAMEKEEP_CONVERTERS_SAFETENSORS_WRITER_H_
#define NAMEKEEP_CONVERTERS_SAFETENSORS_WRITER_H_

#include "absl/status/statusor.h"
#include "namekeep/converters/format.h"
#include "namekeep/ir/module.h"

namespace namekeep::safetensors_format {

// Only for a module that was read as a checkpoint, and has kept its tensors.
absl::StatusOr<EncodedModel> Encode(const Module& module);

}  // namespace namekeep::safetensors_format

#endif  // NAMEKEEP_CONVERTERS_SAFETENSORS_WRITER_H_
