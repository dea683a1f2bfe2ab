// Options as data, so that flags, pipelines and bindings all take the same.

#ifndef NAMEKEEP_API_OPTIONS_H_
#define NAMEKEEP_API_OPTIONS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"

namespace namekeep {

using Words = absl::Span<const std::string>;

// What an option's words stand for.
enum class OptionType : uint8_t { kText, kFlag, kInteger, kReal, kPath };

// "text", "flag", "integer", "real" or "path".
std::string_view OptionTypeName(OptionType type);

// An option is bound to the variable that it sets, which must outlive it.
struct Option {
  std::string key;  // Such as "keep-unnamed".
  std::string help;
  // One for each word that it takes, such as "OLD=NEW". A flag has none, and is
  // set by "true" or "false".
  std::vector<std::string> placeholders;
  std::function<absl::Status(Words)> set;
  // NOLINTBEGIN(readability-redundant-member-init): so they may be left out.
  bool repeats = false;
  std::vector<std::string> choices = {};  // Empty allows any word.
  // For the words after the first, in a pipeline.
  std::vector<std::string> further_keys = {};
  // NOLINTEND(readability-redundant-member-init)
  OptionType type = OptionType::kText;
};
using Options = std::vector<Option>;

struct Setting {
  std::string key;
  std::vector<std::string> words;  // For a flag, none means "true".
};

// Applies the settings in order. Refuses an unknown key, wrong words, and a
// second value for an option that does not repeat.
absl::Status Configure(const Options& options,
                       absl::Span<const Setting> settings);

Option FlagOption(std::string key, bool& target, std::string help,
                  bool sets_to = true);
Option NumberOption(const std::string& key, size_t least,
                    std::optional<size_t>& target, std::string help);

Option IntegerOption(const std::string& key, int64_t& target, std::string help);
// It takes finite numbers.
Option RealOption(const std::string& key, double& target, std::string help);

// `target` is a string, or an optional one.
template <typename Text>
Option TextOption(std::string key, std::string placeholder, Text& target,
                  std::string help) {
  return {std::move(key),
          std::move(help),
          {std::move(placeholder)},
          [&target](Words words) {
            target = words.front();
            return absl::OkStatus();
          }};
}
Option TextsOption(std::string key, std::vector<std::string> placeholders,
                   std::vector<std::string>& target, std::string help);

Option WithType(Option option, OptionType type);
template <typename Text>
Option PathOption(std::string key, Text& target, std::string help) {
  return WithType(TextOption(std::move(key), "FILE", target, std::move(help)),
                  OptionType::kPath);
}
Option WithFurtherKeys(Option option, std::vector<std::string> keys);

// `option`, for one of those words alone. If it repeats, commas may join
// several.
Option WithChoices(Option option, std::vector<std::string> choices);

}  // namespace namekeep

#endif  // NAMEKEEP_API_OPTIONS_H_
