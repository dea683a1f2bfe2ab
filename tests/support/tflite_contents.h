#ifndef NAMEKEEP_TESTS_SUPPORT_TFLITE_CONTENTS_H_
#define NAMEKEEP_TESTS_SUPPORT_TFLITE_CONTENTS_H_

#include <string>
#include <string_view>
#include <vector>

#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep {

// Every known field of a TFLite model but the names, as text. In place of a
// position stand the bytes there. Dies if the model does not load.
std::string ContentsButNames(std::string_view model);

// The names of the values, graphs or signatures of a model, in the IR's order.
std::vector<std::string> NamesOf(const Module& module, HolderKind kind);

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_TFLITE_CONTENTS_H_
