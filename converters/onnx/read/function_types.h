#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_FUNCTION_TYPES_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_FUNCTION_TYPES_H_

// Before IR version 10 a function has no value_info. Exporters then state the
// types of its values in the main graph, as DOMAIN::FUNCTION/VALUE.

#include <cstdint>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::onnx_format {

inline constexpr uint64_t kFirstIrVersionWithFunctionTypes = 10;

// For a value of a function's own graph.
std::string QualifiedName(const Module& module, ValueId value);

// All those, by that name. Of namesakes it has the last, as a declaration
// means.
absl::flat_hash_map<std::string, ValueId> ValuesByQualifiedName(
    const Module& module);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_FUNCTION_TYPES_H_
