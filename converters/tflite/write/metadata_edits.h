#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_METADATA_EDITS_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_METADATA_EDITS_H_

#include <cstddef>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/converters/tflite/write/survivors.h"
#include "namekeep/ir/module.h"

namespace namekeep::tflite_format {

// Data, by the number of its entry.
using NewMetadata = std::map<size_t, std::string>;

// Brings the metadata that counts tensors or operators up to date with an edit
// of the structure. Fails for any that it can neither mend nor show to be
// unaffected, unless that is unknown and its key is among the `trusted`.
absl::StatusOr<NewMetadata> ReviseMetadata(
    const Module& module, const Module& before, const Survivors& survivors,
    absl::Span<const std::string> trusted);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_METADATA_EDITS_H_
