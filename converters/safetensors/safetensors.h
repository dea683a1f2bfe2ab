#ifndef NAMEKEEP_CONVERTERS_SAFETENSORS_SAFETENSORS_H_
#define NAMEKEEP_CONVERTERS_SAFETENSORS_SAFETENSORS_H_

#include "namekeep/converters/format.h"

namespace namekeep {

// A checkpoint is a module of initializers alone. Writing one changes its
// header, and copies its data.
Format SafetensorsFormat();

// The JSON file that says which of several such files has each tensor.
Format SafetensorsIndexFormat();

}  // namespace namekeep

#endif  // NAMEKEEP_CONVERTERS_SAFETENSORS_SAFETENSORS_H_
