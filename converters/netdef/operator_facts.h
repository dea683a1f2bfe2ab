// What Caffe2's operators do with the names of blobs.

#ifndef NAMEKEEP_CONVERTERS_NETDEF_OPERATOR_FACTS_H_
#define NAMEKEEP_CONVERTERS_NETDEF_OPERATOR_FACTS_H_

#include <cstdint>
#include <optional>
#include <string_view>

namespace namekeep::netdef_format {

// Whether it is known to compute its outputs from its inputs alone, into any
// blobs. Another operator may read its output, share storage with its input,
// keep hold of either, or work only in place.
bool IsPure(std::string_view type);

// Whether its nets run then and there, on the blobs of the net around them.
bool RunsNetsInPlace(std::string_view type);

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

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_OPERATOR_FACTS_H_
