#ifndef NAMEKEEP_DIALECTS_ONNX_ELEMENTS_H_
#define NAMEKEEP_DIALECTS_ONNX_ELEMENTS_H_

#include <cstdint>

#include "namekeep/ir/types.h"

namespace namekeep::dialects {

// ONNX's numbers for element types. kUnknown for one that is newer than this
// program.
ElementType OnnxElementType(uint64_t code);
uint32_t OnnxCodeOf(ElementType type);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_ONNX_ELEMENTS_H_
