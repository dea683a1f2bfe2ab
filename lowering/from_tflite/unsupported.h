#ifndef NAMEKEEP_LOWERING_FROM_TFLITE_UNSUPPORTED_H_
#define NAMEKEEP_LOWERING_FROM_TFLITE_UNSUPPORTED_H_

#include "absl/status/status.h"
#include "namekeep/ir/module.h"

namespace namekeep::lowering {

// Refuses, in one message, every operator, option and tensor that cannot be
// lowered.
absl::Status CheckTflIsSupported(const Module& module);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_FROM_TFLITE_UNSUPPORTED_H_
