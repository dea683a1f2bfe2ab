// What Caffe2's operators do with the names of blobs.

#ifndef NAMEKEEP_DIALECTS_CAFFE2_H_
#define NAMEKEEP_DIALECTS_CAFFE2_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "namekeep/support/wire/field.h"

namespace namekeep::dialects {

// The part of a node's NodeNote::kUnmodelled that only describes it, and the
// rest.
inline constexpr uint32_t kDebugInfoTag = wire::Tag(10, wire::kBytes);
std::string DebugInfoIn(std::string_view fields);
std::string WithoutDebugInfo(std::string_view fields);

enum class ArgumentUse : uint8_t {
  kNone,
  kNamesOneBlob,
  kNamesBlobs,
  kNetAsText
};
ArgumentUse UseOfArgument(std::string_view type, std::string_view argument);

// For an operator that takes blob names as the keys of a database.
struct KeyRule {
  bool keys_are_outputs = false;
  std::string_view override_argument;
};
std::optional<KeyRule> KeyRuleOf(std::string_view type);

inline constexpr std::string_view kRecurrent = "RecurrentNetwork";
inline constexpr std::string_view kRecurrentGradient =
    "RecurrentNetworkGradient";

// Whether it does any of the last two, or derives names from others.
inline bool TreatsNamesAsText(std::string_view type) {
  return type == "Do" || type == kRecurrent || type == kRecurrentGradient ||
         KeyRuleOf(type).has_value();
}

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_CAFFE2_H_
