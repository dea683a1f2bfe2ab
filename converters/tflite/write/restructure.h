#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_RESTRUCTURE_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_RESTRUCTURE_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/converters/tflite/write/patch.h"
#include "namekeep/ir/module.h"

namespace namekeep::tflite_format {

// The patch that gives the file of `before`, which has the module's names
// already, the module's structure. CheckStructureEdits must have passed.
//
// Where nothing was erased, the tables that change are copied in front of the
// file. Otherwise all are made anew, and only the data that is needed stays.
absl::StatusOr<Patch> Restructure(
    const Module& module, const Module& before,
    absl::Span<const std::string> trusted_metadata);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_RESTRUCTURE_H_
