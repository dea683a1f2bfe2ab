#ifndef NAMEKEEP_FUZZ_CHOSEN_TFL_TEXT_H_
#define NAMEKEEP_FUZZ_CHOSEN_TFL_TEXT_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "namekeep/testing/choices.h"

namespace namekeep::fuzz {

// A tfl:: model as IR text, with quantised tensors, variables and subgraphs
// that share their names. It grows by one operator at a time, and keeps those
// with which `accepts` takes it. Empty if it takes none.
std::string ChosenTflText(Choices& choices,
                          absl::FunctionRef<bool(const std::string&)> accepts);

}  // namespace namekeep::fuzz

#endif  // NAMEKEEP_FUZZ_CHOSEN_TFL_TEXT_H_
