// What a file format is to namekeep: a reader and a writer of modules.

#ifndef NAMEKEEP_CONVERTERS_FORMAT_H_
#define NAMEKEEP_CONVERTERS_FORMAT_H_

#include <any>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep {

namespace file {
class InputFile;
struct ModelOrigin;
}  // namespace file

// A model as it was given. A copy keeps the bytes alive.
struct ModelFile {
  std::string path;  // Empty for one from memory.
  std::string_view bytes;
  std::shared_ptr<const file::InputFile> storage;  // Null for the caller's.
};

// Each format heeds those that concern it.
struct FormatOptions {
  // One format's own options, by their type, such as DotOptions. Until they are
  // edited they are default-made.
  template <typename Own>
  Own Get() const {
    for (const std::any& each : own) {
      if (const Own* found = std::any_cast<Own>(&each)) return *found;
    }
    return Own();
  }
  template <typename Own>
  Own& Edit() {
    for (std::any& each : own) {
      if (Own* found = std::any_cast<Own>(&each)) return *found;
    }
    return own.emplace_back().template emplace<Own>();
  }

  // What the file that is written is called, without its folder; empty for a
  // stream. New files of external data are named after it.
  std::string file_name;
  bool always_print = false;  // Even IR text that was not edited.
  std::vector<std::any> own;
};

using PieceSink = absl::FunctionRef<void(std::string_view)>;

// A module that has passed every check, and must not change until it is
// written.
struct EncodedModel {
  // Called once. Returns warnings of what the format does not hold.
  std::function<std::vector<Diagnostic>(PieceSink)> write;
  size_t size = 0;  // In bytes, if it is known.
  // The file that long pieces lie in, whose external data goes along. May be
  // null.
  const file::ModelOrigin* origin = nullptr;
  // What replacing the file that was read would do, such as "lose its
  // comments".
  std::string why_not_in_place = {};  // NOLINT(*-redundant-member-init)

  // A further file, by its path from the model's folder.
  struct Shard {
    std::string location;
    std::function<std::vector<Diagnostic>(PieceSink)> write;
    const file::ModelOrigin* origin = nullptr;
    // Then an existing file may be another model's too, and is never replaced.
    bool may_be_shared = false;
  };
  std::vector<Shard> shards = {};  // NOLINT(*-redundant-member-init)
};

struct Format {
  std::string name;                     // Such as "onnx".
  std::string title;                    // Such as "ONNX".
  std::vector<std::string> extensions;  // In lower case, such as ".onnx".
  // Whether the bytes bear the format's mark. Null if it has none.
  bool (*has_mark)(std::string_view bytes) = nullptr;
  // Null for a drawing. The caller adds the path to an error.
  absl::StatusOr<Module> (*read)(const ModelFile&,
                                 const FormatOptions&) = nullptr;
  absl::StatusOr<EncodedModel> (*encode)(const Module&,
                                         const FormatOptions&) = nullptr;
  // The other formats whose modules it can encode; "*" for all.
  std::vector<std::string> takes;
  // Makes the changes to names that writing would make, so that a map can
  // record them. May be null.
  NameMap (*name_as_written)(Module&, const FormatOptions&) = nullptr;
};

struct WriteOptions {
  // Makes every check, and writes nothing.
  bool dry_run = false;
  // If set, it is called once the new file is whole, just before that takes its
  // place. An error leaves the old file. A dry run does not call it.
  std::function<absl::Status()> before_commit = nullptr;
};

struct WriteResult {
  std::vector<std::string> copied_files;  // External data, by its new path.
  std::vector<Diagnostic> warnings;
};

}  // namespace namekeep

#endif  // NAMEKEEP_CONVERTERS_FORMAT_H_
