#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_LABEL_EDITS_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_LABEL_EDITS_H_

#include "absl/status/status.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/write/patch.h"
#include "namekeep/ir/text_edits.h"

namespace namekeep::tflite_format {

// Adds to `patch`, which is otherwise complete, what `edits` ask of metadata,
// paths and associated files.
absl::Status PatchLabels(const Layout& layout, const TextEdits& edits,
                         Patch& patch);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_LABEL_EDITS_H_
