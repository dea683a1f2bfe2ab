// IR text that between it uses all of the syntax. Stored text must go on
// opening, so add to these and never change them.

#ifndef NAMEKEEP_TESTS_SUPPORT_IR_TEXTS_H_
#define NAMEKEEP_TESTS_SUPPORT_IR_TEXTS_H_

#include <string>
#include <string_view>

#include "namekeep/ir/module.h"

namespace namekeep {

// As PyTorch prints, and as namekeep prints it again.
std::string_view PyTorchText();

// With every addition of namekeep's own, as it prints them.
std::string_view ExtendedText();

// A graph that can be lowered.
std::string_view TflText();

// One line for each graph, node and value, with all but their names. Values go
// by their order of definition.
std::string Structure(const Module& module);

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_IR_TEXTS_H_
