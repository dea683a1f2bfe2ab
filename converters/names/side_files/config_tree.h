#ifndef NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_CONFIG_TREE_H_
#define NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_CONFIG_TREE_H_

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/names/side_files/mentions.h"

// A configuration as a tree that knows where each of its strings stands.
namespace namekeep::name_files {

inline constexpr int kMaxConfigDepth = 256;

struct ConfigNode {
  enum Kind : uint8_t {
    kString,
    kArray,
    kObject,
    kBlock,  // YAML's text of several lines.
    kOther,  // A number, null, or a YAML alias.
  };
  Kind kind = kOther;
  Mention key;   // Of a member of an object.
  Mention text;  // Of a string; else only its line, and in JSON its brace.
  std::vector<ConfigNode> children;
};

// The tree points into `text`.
absl::StatusOr<ConfigNode> ParseJsonTree(std::string_view text);
// A list of its documents.
absl::StatusOr<ConfigNode> ParseYamlTree(std::string_view text);
// Protobuf's text form, with no schema.
absl::StatusOr<ConfigNode> ParseProtoTree(std::string_view text);

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_CONFIG_TREE_H_
