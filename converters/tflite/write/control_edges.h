#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_CONTROL_EDGES_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_CONTROL_EDGES_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"

namespace namekeep::tflite_format {

// LiteRT's edges between operators, by their new numbers. Those that had to run
// in some order still have to. An error is a clause about the metadata.
absl::StatusOr<std::string> RevisedControlEdges(std::string_view data,
                                                const Module& module,
                                                const Module& before);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_CONTROL_EDGES_H_
