// Reads and writes a model in whichever format it has.

#ifndef NAMEKEEP_CONVERTERS_MODEL_FILE_H_
#define NAMEKEEP_CONVERTERS_MODEL_FILE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/file/write_options.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// The values that `format` may take, beside empty.
std::vector<std::string> FormatNames();

// An empty `format` leaves it to the file's content, then its extension.
absl::StatusOr<Module> ReadModelFile(const std::string& path,
                                     std::string_view format);

// Writes the format that the module was read from.
absl::StatusOr<WriteResult> WriteModelFile(const Module& module,
                                           const std::string& path,
                                           const WriteOptions& options);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_CONVERTERS_MODEL_FILE_H_
