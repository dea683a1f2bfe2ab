#ifndef NAMEKEEP_CONVERTERS_NETDEF_WRITABILITY_H_
#define NAMEKEEP_CONVERTERS_NETDEF_WRITABILITY_H_

#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"

namespace namekeep::netdef_format {

// Fails, naming the place, on all that NetDef cannot express, but for the
// values of attributes. Kinds that start with `prefix` are Caffe2's own.
absl::Status CheckWritable(const Module& module, std::string_view prefix);

// Warns of what NetDef has no need to express.
std::vector<Diagnostic> DescribeLosses(const Module& module);

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_WRITABILITY_H_
