#ifndef NAMEKEEP_CONVERTERS_TFLITE_READ_OPTION_READER_H_
#define NAMEKEEP_CONVERTERS_TFLITE_READ_OPTION_READER_H_

#include "absl/status/status.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::tflite_format {

// Gives `node` an attribute for each known field of the operator's options,
// with the default where a number is absent. Fails on the number of a subgraph
// that the module does not have.
absl::Status ReadOptions(Flavour flavour, Table operation, NodeId node,
                         Module& module);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_READ_OPTION_READER_H_
