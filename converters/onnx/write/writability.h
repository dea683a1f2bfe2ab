#ifndef NAMEKEEP_CONVERTERS_ONNX_WRITE_WRITABILITY_H_
#define NAMEKEEP_CONVERTERS_ONNX_WRITE_WRITABILITY_H_

#include "absl/status/status.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/ir/module.h"

namespace namekeep::onnx_format {

// Refuses a module that an ONNX file cannot hold.
absl::Status CheckWritable(const Module& module, const OnnxSource& source);
// Refuses a writable module whose names would link its nodes differently from
// its edges.
absl::Status CheckLinks(const Module& module, const OnnxSource& source);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_WRITE_WRITABILITY_H_
