#ifndef NAMEKEEP_CONVERTERS_TEXT_PRINT_TEXT_WRITER_H_
#define NAMEKEEP_CONVERTERS_TEXT_PRINT_TEXT_WRITER_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/file/write_options.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep::text_format {

// As WriteIrFile. With `always_print`, unedited text is printed anew too.
absl::StatusOr<WriteResult> WriteText(const Module& module,
                                      const std::string& path,
                                      const WriteOptions& options,
                                      bool always_print);

// Refuses a module whose text would be out of all proportion to its file.
absl::Status CheckRepetition(const Module& module);

// Gives namesakes the names under which WriteText would show them.
NameMap NameAsPrinted(Module& module, bool always_print);

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_PRINT_TEXT_WRITER_H_
