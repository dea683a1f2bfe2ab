#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_MEMORY_PLAN_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_MEMORY_PLAN_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/converters/tflite/write/survivors.h"
#include "namekeep/ir/module.h"

namespace namekeep::tflite_format {

// TFLite Micro's plan of its arena, for the module's tensors. Each keeps its
// place, unless it now lives longer or has another size: the runtime places
// those itself. An error is a clause about the metadata.
absl::StatusOr<std::string> RevisedMemoryPlan(std::string_view data,
                                              const Module& module,
                                              const Module& before,
                                              const Survivors& survivors);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_MEMORY_PLAN_H_
