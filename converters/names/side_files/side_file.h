#ifndef NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_SIDE_FILE_H_
#define NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_SIDE_FILE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/names/remap.h"
#include "namekeep/converters/names/side_files/flat_table.h"
#include "namekeep/converters/names/side_files/mentions.h"

namespace namekeep::name_files {

// What is to stand in the place of a mention's source.
struct Edit {
  const Mention* mention;
  std::string text;  // As its reader is to see it.
};

// A side file of any format, and the names in it.
class SideFile {
 public:
  SideFile() = default;
  SideFile(const SideFile&) = delete;
  SideFile& operator=(const SideFile&) = delete;
  ~SideFile() = default;

  // `bytes` must outlive the object. The rest is as for FindLineMentions.
  absl::Status Read(std::string_view bytes, const SideFileOptions& options,
                    absl::FunctionRef<bool(std::string_view)> is_name,
                    bool knows_every_name);

  const Mentions& mentions() const { return mentions_; }

  absl::StatusOr<std::string> With(std::vector<Edit> edits) const;

 private:
  std::string_view bytes_;
  std::string storage_;
  std::string_view text_;
  std::vector<FlatEntry> flat_entries_;
  Mentions mentions_;
};

// As in "line 3: ".
std::string PlaceOf(const Mention& mention);

// A pattern is tried with each number below this.
inline constexpr int kMaxLayers = 1024;
std::string NameOfLayer(std::string_view pattern, int layer);

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_SIDE_FILE_H_
