#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_MODEL_WRITER_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_MODEL_WRITER_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/write/patch.h"
#include "namekeep/ir/module.h"

namespace namekeep::tflite_format {

// The patch that gives the module's file the module's names. Fails if anything
// else was edited, or if the patch would not be safe. Tests lower `max_bytes`.
absl::StatusOr<Patch> PlanPatch(const Module& module,
                                uint64_t max_bytes = kMaxFlatBufferBytes);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_MODEL_WRITER_H_
