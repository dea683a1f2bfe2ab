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
    kYaml,  // An item of a list, with any quotes.
    kProtoText,
    kBinary,  // It has no source, and its line is its number in the table.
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

  // Names that the file's reader assumes, since the file does not state them.
  struct Default {
    Mention mention;
    std::string_view path;  // Where it would stand, below its model.
  };
  std::vector<Default> defaults = {};  // NOLINT(*-redundant-member-init)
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
