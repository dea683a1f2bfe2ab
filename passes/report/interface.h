// The names by which a model's users know it.

#ifndef NAMEKEEP_PASSES_REPORT_INTERFACE_H_
#define NAMEKEEP_PASSES_REPORT_INTERFACE_H_

#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/passes/report/diagnostic_list.h"

namespace namekeep::internal {

// The entry graphs' inputs and outputs, the values tied to them, the dimensions
// in their types, and the signatures with their values.
HolderTable<bool> InterfaceHolders(const Module& module);

// Warns of each graph among `renames` whose new name tells a runtime to treat
// it otherwise.
void WarnOfNewMeanings(const Module& module, const NameMap& renames,
                       DiagnosticList& diagnostics);

// Warns of each input or output among `renames`, which have been made.
void WarnOfInterfaceChanges(const Module& module, const NameMap& renames,
                            DiagnosticList& diagnostics);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_REPORT_INTERFACE_H_
