#ifndef NAMEKEEP_CONVERTERS_TEXT_PRINT_TEXT_WRITER_H_
#define NAMEKEEP_CONVERTERS_TEXT_PRINT_TEXT_WRITER_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/format.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep::text_format {

absl::StatusOr<EncodedModel> EncodeText(const Module& module,
                                        const FormatOptions& options);

// Refuses a module whose text would be out of all proportion to its file.
absl::Status CheckRepetition(const Module& module);

// Gives namesakes the names under which EncodeText would show them.
NameMap NameAsPrinted(Module& module, const FormatOptions& options);

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_PRINT_TEXT_WRITER_H_
