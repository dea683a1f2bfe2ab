// Finds the names in side files. docs/name_maps.md describes the formats.

#ifndef NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_MENTIONS_H_
#define NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_MENTIONS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/name_map.h"

namespace namekeep::name_files {

// One name in a side file.
struct Mention {
  enum Syntax : uint8_t {
    kLine,          // Bare, on a line of its own or before a number.
    kListItem,      // Bare, between delimiters.
    kQuoted,        // As in CSV.
    kSingleQuoted,  // The source is what stands between the quotes.
    kJson,
    kYaml,       // An item of a list, with any quotes.
    kYamlBlock,  // Its name is its source, indents and all.
    kProtoText,
    kVerbatim,  // Text is put there as it is.
    kBinary,    // It has no source, and its line is its number in the table.
  };

  std::string name;
  std::string_view source;  // What to replace, quotes and all.
  Syntax syntax = kLine;
  size_t line = 0;

  // Absent in a plain list, which may hold values or nodes.
  std::optional<HolderKind> kind;

  // Where a name may stand only once: its table, from 1.
  int table = 0;

  // For a configuration, which names what a runtime feeds and fetches.
  enum Role : uint8_t { kAny, kInput, kOutput };
  Role role = kAny;
  bool is_pattern = false;  // "%d" stands for the number of a layer.
  size_t model = 0;         // Among Mentions::models.
};

struct Mentions {
  std::string_view format;
  std::vector<Mention> all;  // In the order of the text.

  // Where a configuration describes several models.
  struct Model {
    std::string key;   // What chooses it alone.
    std::string file;  // Empty if the configuration does not say.
  };
  std::vector<Model> models = {};  // NOLINT(*-redundant-member-init)

  // A name that the file's reader assumes, since the file does not state it.
  struct Default {
    Mention mention;  // Its source is the brace that opens the nearest object.
    std::string owner;       // The key of the model under which it would stand.
    std::string_view group;  // Such as "inputs"; may be empty.
    std::string_view key;
    bool has_group = false;       // Else that object is the model's.
    bool is_first_entry = false;  // Of that object.
    // The reader looks for an output if the model has any of these inputs.
    std::vector<Mention> asked_with;

    std::string Path() const {
      return absl::StrCat("model.", owner, group.empty() ? "" : ".", group, ".",
                          key);
    }
  };

  // A string of a configuration, where no name is known to stand.
  struct Other {
    Mention text;
    size_t step = 0;  // The last of its path.
    bool is_key = false;
  };
  struct Step {
    std::string key;
    size_t parent = 0;  // The first step is the root's, and has no key.
  };

  // NOLINTBEGIN(readability-redundant-member-init): so they may be left out.
  std::vector<Default> defaults = {};
  std::vector<Other> others = {};
  std::vector<Step> steps = {};
  // NOLINTEND(readability-redundant-member-init)
};

inline constexpr std::string_view kTensorRt = "tensorrt";
inline constexpr std::string_view kAimet = "aimet";
inline constexpr std::string_view kOnnxRuntime = "onnxruntime";
inline constexpr std::string_view kList = "list";
inline constexpr std::string_view kTriton = "triton";
inline constexpr std::string_view kGenAi = "genai";
inline constexpr std::string_view kJson = "json";
inline constexpr std::string_view kYaml = "yaml";
inline constexpr std::array kFormats = {kTensorRt, kAimet, kOnnxRuntime, kList,
                                        kTriton,   kGenAi, kJson,        kYaml};

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_MENTIONS_H_
