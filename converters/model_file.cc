#include "namekeep/converters/model_file.h"

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/ir/escape.h"

namespace namekeep::internal {

std::vector<std::string> FormatNames() { return {"onnx"}; }

absl::StatusOr<Module> ReadModelFile(const std::string& path,
                                     std::string_view format) {
  if (format.empty() || format == "onnx") return ReadOnnxFile(path);
  return absl::InvalidArgumentError(
      absl::StrCat("unknown format ", Quote(format),
                   "; the formats are: ", absl::StrJoin(FormatNames(), ", ")));
}

absl::StatusOr<WriteResult> WriteModelFile(const Module& module,
                                           const std::string& path,
                                           const WriteOptions& options) {
  return WriteOnnxFile(module, path, options);
}

}  // namespace namekeep::internal
