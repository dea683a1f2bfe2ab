// The options of what is no pass. In every path, "-" is standard input or
// output.

#ifndef NAMEKEEP_API_REQUESTS_H_
#define NAMEKEEP_API_REQUESTS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/api/options.h"
#include "namekeep/converters/names/remap.h"
#include "namekeep/lowering/tfl_to_onnx.h"
#include "namekeep/passes/name_profile.h"

namespace namekeep {

struct LoadOptions {
  std::string format;    // Empty goes by the content, then by the extension.
  std::string init_net;  // The path of the net that fills a NetDef's weights.
  std::optional<std::string> op_prefix;  // As in NetDefOptions.
  // Reads files into memory, and does not map them, so that they may change
  // afterwards. External data is still read from its files.
  bool copies_files = false;
  // First waits for any other run that is to replace the file, and keeps the
  // next one waiting while the model lives. Otherwise the later save fails.
  bool takes_turn = false;
};

// A report counts everything, but by default lists only the first few of each
// kind.
struct ReportOptions {
  static constexpr size_t kListedRenames = 20;
  static constexpr size_t kListedPerCode = 10;

  size_t per_code() const {
    return all_diagnostics ? SIZE_MAX : kListedPerCode;
  }

  bool all_renames = false;
  bool all_diagnostics = false;
};

// A built-in profile, a limit on length, or both.
struct ProfileChoice {
  // Absent if it has neither.
  absl::StatusOr<std::optional<NameProfile>> Get() const;

  std::string name;
  std::optional<size_t> max_length;
};

struct CheckOptions {
  struct SideFile {
    std::string path;
    std::string bytes;
    SideFileOptions options;
  };

  std::optional<NameProfile> profile;
  ReportOptions report;
  // NOLINTBEGIN(readability-redundant-member-init): so they may be left out.
  std::vector<std::string> ignored =
      {};  // Codes, which then count for nothing.
  // Each name in these that the model lacks is an error.
  std::vector<SideFile> side_files = {};
  // NOLINTEND(readability-redundant-member-init)
};

struct CheckRequest {
  // Reads the side files, and refuses a code that does not exist.
  absl::StatusOr<CheckOptions> Get(const ReportOptions& report = {}) const;

  ProfileChoice profile;
  std::vector<std::string> ignored;
  std::vector<std::string> side_files;
  SideFileOptions side_file_options;
};

struct ListOptions {
  bool only_interface = false;
  bool with_edges = false;  // Fills in producers, readers and sizes.
  // NOLINTBEGIN(readability-redundant-member-init): so they may be left out.
  std::vector<std::string> kinds = {};  // As in ListedName. Empty means all.
  std::function<bool(std::string_view name)> accepts = nullptr;
  // NOLINTEND(readability-redundant-member-init)
  // Gives values their inferred types, and the scales that nodes give them.
  bool infers = false;
};

struct DiffOptions {
  bool only_interface = false;
  std::string page;  // Where DiffAndSave writes the differences as HTML.
};

struct ConvertOptions {
  TflToOnnxOptions lowering;
  // For a drawing; see DotOptions.
  std::optional<std::string> around;
  std::optional<size_t> depth;
};

struct OutputOptions {
  bool dry_run = false;  // Makes every check, and writes nothing.
  bool only_if_changed = false;
  // If set, it is called once every check has passed and every file is whole,
  // before any takes its place. An error leaves the old files.
  std::function<absl::Status()> before_commit;
};

struct SaveOptions : OutputOptions {
  std::string map;       // Where the map of all renames since loading goes.
  std::string init_net;  // Where the net that was loaded with the model goes.
  // Lets any extension choose the format, unless Convert has, and prints IR
  // text anew.
  bool converts = false;
  std::vector<std::string> trusted_metadata;  // As in TfliteOptions.
};

struct RemapRequest : RemapOptions {
  std::string map;                           // Its path.
  const StoredMap* map_in_memory = nullptr;  // In place of that.
  OutputOptions output;
};

// Each is bound to its argument.
Options OptionsOf(LoadOptions& target);
Options OptionsOf(ProfileChoice& target);
Options OptionsOf(CheckRequest& target);
Options OptionsOf(ListOptions& target);
Options OptionsOf(DiffOptions& target);
Options OptionsOf(ConvertOptions& target);
Options OptionsOf(SaveOptions& target);
Options OptionsOf(RemapRequest& target);

}  // namespace namekeep

#endif  // NAMEKEEP_API_REQUESTS_H_
