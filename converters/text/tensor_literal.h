// tensor(TYPE, DATA) or tensor(TYPE, DATA, "NAME"). The data is a list of
// numbers, a string of packed bytes, or "..." where it is elided.

#ifndef NAMEKEEP_CONVERTERS_TEXT_TENSOR_LITERAL_H_
#define NAMEKEEP_CONVERTERS_TEXT_TENSOR_LITERAL_H_

#include <string>

#include "namekeep/converters/text/scanner.h"
#include "namekeep/converters/text/type_syntax.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::text_format {

// Returns whether the data was printed too.
bool AppendTensor(std::string& out, const Module& module, TensorId id);

// Takes what follows "tensor(".
TensorId TakeTensor(Scanner& scanner, TypeParser& types, GraphId graph,
                    Module& module);

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_TENSOR_LITERAL_H_
