#ifndef NAMEKEEP_TESTING_PASS_FUZZING_H_
#define NAMEKEEP_TESTING_PASS_FUZZING_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/passes/pass.h"
#include "namekeep/testing/choices.h"
#include "namekeep/testing/random_module.h"

namespace namekeep {

// Runs the pass on an ONNX model that has no fault, and then NameFixPass. It
// fails, and says why, unless
//  - the checks of a Pipeline pass, and the nodes are in order;
//  - the result is written, and reads back with the same names and no fault;
//  - the map tells of every old value and node, and leads to names that the
//    result has.
// The pass may refuse the model, with the code kInvalidArgument, kNotFound or
// kUnimplemented, and then this gives false. Nothing is run, so wrong
// arithmetic goes unnoticed.
absl::StatusOr<bool> CheckPassOn(Pass& pass, std::string_view onnx_model);

// The source of a namekeep_pass_fuzzer defines this. It may choose the pass's
// options, and ask for more in the model.
std::unique_ptr<Pass> PassToFuzz(Choices& choices, RandomModuleOptions& model);

}  // namespace namekeep

#endif  // NAMEKEEP_TESTING_PASS_FUZZING_H_
