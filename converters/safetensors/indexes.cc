#include "namekeep/converters/safetensors/indexes.h"

#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/file/paths.h"

namespace namekeep::safetensors_format {

bool MayBeIndex(const std::filesystem::path& path) {
  return absl::StrContains(path.filename().string(), "index") &&
         path.extension() == ".json";
}

absl::Status CheckLeavesNoIndexBehind(const std::string& shard,
                                      const std::string& own_index) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(shard, error)) return absl::OkStatus();
  const std::filesystem::path real = file::RealPath(shard);
  const std::string listed = absl::StrCat("\"", real.filename().string(), "\"");
  for (std::filesystem::directory_iterator each(real.parent_path(), error), end;
       each != end; each.increment(error)) {
    if (!MayBeIndex(*each) || !each->is_regular_file(error) ||
        std::filesystem::equivalent(*each, own_index, error)) {
      continue;
    }
    const auto index = file::InputFile::Open(each->path());
    if (!index.ok() || !absl::StrContains((*index)->bytes(), listed)) continue;
    return file::AtPath(
        shard, FailedPrecondition("replacing this file would leave its index, ",
                                  Quote(each->path().filename().string()),
                                  ", behind; write the result to another with ",
                                  CiteOption("output")));
  }
  return absl::OkStatus();
}

}  // namespace namekeep::safetensors_format
