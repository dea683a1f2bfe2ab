#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_BINDING_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_BINDING_H_

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::onnx_format {

// Works out which value each use would mean in an ONNX file in which it was
// spelled as in `spellings`. The result is invalid where nothing is meant. The
// uses' present values play no part, so the reader can use this to set them and
// the writer to check them.
//
// - A read means the latest earlier definition, looking from the innermost
//   graph outwards; failing that, the first later one, in the same way.
// - A graph's outputs and annotations are reads at the graph's end.
// - A sharding spec means its own node's operand, else its result.
// - A training binding means an initializer, or an output, where there is one.
IdVector<UseId, ValueId> BindNames(const Module& module,
                                   const IdVector<UseId, NameId>& spellings);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_BINDING_H_
