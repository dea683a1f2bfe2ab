#ifndef NAMEKEEP_IR_TYPE_TEXT_H_
#define NAMEKEEP_IR_TYPE_TEXT_H_

#include <string>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep {

// The type without its shape, such as "float32" or "sequence<int64[2]>"; "?"
// for the invalid id. Names in it are escaped.
std::string TypeText(const Module& module, TypeId type);

// Such as "[batch,3,?]", or "[]" for a scalar. Empty where the rank is unknown.
std::string ShapeText(const Module& module, TypeId type);

// Such as "scale=0.5 zero-point=-128", "64 scales on axis 0" or "blocks of 32
// on axis 1". Empty where the type is not quantised.
std::string QuantizationText(const Module& module, TypeId type);
std::string QuantizationText(const Quantization& given);

}  // namespace namekeep

#endif  // NAMEKEEP_IR_TYPE_TEXT_H_
