#ifndef NAMEKEEP_CONVERTERS_ONNX_WRITE_FOREBEARS_H_
#define NAMEKEEP_CONVERTERS_ONNX_WRITE_FOREBEARS_H_

#include "absl/container/flat_hash_map.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::onnx_format {

// For each node, those of the file that it has succeeded, and that have a doc
// string, metadata or devices. The one whose name it took comes first.
using Forebears = absl::flat_hash_map<NodeId, internal::SmallList<NodeId>>;
Forebears FindForebears(const Module& module, const OnnxSource& source);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_WRITE_FOREBEARS_H_
