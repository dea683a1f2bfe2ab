// ONNX's numbers for element types.

#ifndef NAMEKEEP_CONVERTERS_ONNX_ELEMENT_TYPES_H_
#define NAMEKEEP_CONVERTERS_ONNX_ELEMENT_TYPES_H_

#include <cstddef>
#include <cstdint>

#include "namekeep/ir/types.h"

namespace namekeep::onnx_format {

// kUnknown for a number that is newer than this program.
ElementType ElementTypeOf(uint64_t code);
uint32_t CodeOf(ElementType type);

// How many bytes of raw data one number of a tensor's integer lists stands for.
size_t BytesPerListedInteger(ElementType type);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_ELEMENT_TYPES_H_
