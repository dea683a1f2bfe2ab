#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_STRUCTURE_EDITS_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_STRUCTURE_EDITS_H_

#include <vector>

#include "absl/status/status.h"
#include "namekeep/converters/tflite/write/patch.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"

// In each, `before` is `module` as it was read.
namespace namekeep::tflite_format {

// The value of the file whose tensor this one has, or has a copy of. May be
// invalid, unless CheckStructureEdits has passed.
ValueId ValueAsRead(const Module& module, const Module& before, ValueId value);

// Fails unless all that was edited, beside names, is which inputs, outputs and
// signatures there are, the sizes in shapes, and what was erased.
absl::Status CheckStructureEdits(const Module& module, const Module& before);

// Whether the file is to lose anything.
bool HasErasures(const Module& module, const Module& before);

// TFLITE_METADATA describes inputs and outputs by their positions. This puts
// its entries in their new order, as far as there is one for each.
void PatchEndMetadata(const Module& module, const Module& before, Patch& patch,
                      std::vector<Diagnostic>& warnings);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_STRUCTURE_EDITS_H_
