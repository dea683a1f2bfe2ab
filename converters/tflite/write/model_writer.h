#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_MODEL_WRITER_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_MODEL_WRITER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/write/patch.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"

namespace namekeep::tflite_format {

// The patch that makes the module of its file. Fails for edits that
// CheckStructureEdits refuses, or if the patch would not be safe. Tests lower
// `max_bytes`.
absl::StatusOr<Patch> PlanPatch(
    const Module& module, uint64_t max_bytes = kMaxFlatBufferBytes,
    std::vector<Diagnostic>* warnings = nullptr,
    absl::Span<const std::string> trusted_metadata = {});

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_MODEL_WRITER_H_
