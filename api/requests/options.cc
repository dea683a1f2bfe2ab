#include "namekeep/api/options.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/types/span.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/nearest_names.h"

namespace namekeep {
namespace {

absl::Status Wrong(const Option& option, std::string_view what) {
  return InvalidArgument(CiteOption(option.key), " ", what);
}

absl::Status NotA(std::string_view key, std::string_view what,
                  std::string_view word) {
  return InvalidArgument(CiteOption(key), " takes a ", what, ", not ",
                         Quote(word));
}

absl::Status Apply(const Option& option, Words words) {
  if (option.placeholders.empty()) {
    return option.set({words.empty() ? "true" : words.front()});
  }
  if (words.size() != option.placeholders.size()) {
    return Wrong(option, "takes " + absl::StrJoin(option.placeholders, " "));
  }
  if (option.choices.empty()) return option.set(words);
  std::vector<std::string> chosen = {words.front()};
  if (option.repeats) chosen = absl::StrSplit(words.front(), ',');
  for (const std::string& word : chosen) {
    if (std::count(option.choices.begin(), option.choices.end(), word) == 0) {
      return Wrong(option, absl::StrCat("takes ", option.placeholders.front(),
                                        ", not ", Quote(word)));
    }
    NK_RETURN_IF_ERROR(option.set({word}));
  }
  return absl::OkStatus();
}

}  // namespace

std::string_view OptionTypeName(OptionType type) {
  constexpr std::array<std::string_view, 5> kNames = {"text", "flag", "integer",
                                                      "real", "path"};
  return kNames[static_cast<size_t>(type)];
}

absl::Status Configure(const Options& options,
                       absl::Span<const Setting> settings) {
  std::set<std::string_view> given;
  for (const Setting& setting : settings) {
    const auto option = std::find_if(
        options.begin(), options.end(),
        [&](const Option& each) { return each.key == setting.key; });
    if (option == options.end()) {
      internal::NearestNames nearest(setting.key);
      for (const Option& each : options) nearest.Offer(each.key);
      return absl::InvalidArgumentError(
          absl::StrCat("there is no option ", Quote(setting.key),
                       nearest.Suggestion("").text));
    }
    if (!given.insert(setting.key).second && !option->repeats &&
        !option->placeholders.empty()) {
      return Wrong(*option, "is given twice");
    }
    NK_RETURN_IF_ERROR(Apply(*option, setting.words));
  }
  return absl::OkStatus();
}

Option FlagOption(std::string key, bool& target, std::string help,
                  bool sets_to) {
  const auto set = [key, &target, sets_to](Words words) {
    bool is_set = false;
    if (!absl::SimpleAtob(words.front(), &is_set)) {
      return InvalidArgument(CiteOption(key) + " is true or false, not " +
                             Quote(words.front()));
    }
    target = is_set == sets_to;
    return absl::OkStatus();
  };
  return WithType({std::move(key), std::move(help), {}, set},
                  OptionType::kFlag);
}

Option NumberOption(const std::string& key, size_t least,
                    std::optional<size_t>& target, std::string help) {
  const auto set = [key, least, &target](Words words) {
    if (absl::SimpleAtoi(words.front(), &target.emplace()) &&
        *target >= least) {
      return absl::OkStatus();
    }
    return NotA(key, absl::StrCat("number from ", least), words.front());
  };
  return WithType({key, std::move(help), {"N"}, set}, OptionType::kInteger);
}

Option IntegerOption(const std::string& key, int64_t& target,
                     std::string help) {
  const auto set = [key, &target](Words words) {
    return absl::SimpleAtoi(words.front(), &target)
               ? absl::OkStatus()
               : NotA(key, "whole number", words.front());
  };
  return WithType({key, std::move(help), {"N"}, set}, OptionType::kInteger);
}

Option RealOption(const std::string& key, double& target, std::string help) {
  const auto set = [key, &target](Words words) {
    return absl::SimpleAtod(words.front(), &target) && std::isfinite(target)
               ? absl::OkStatus()
               : NotA(key, "number", words.front());
  };
  return WithType({key, std::move(help), {"X"}, set}, OptionType::kReal);
}

Option WithType(Option option, OptionType type) {
  option.type = type;
  return option;
}

Option TextsOption(std::string key, std::vector<std::string> placeholders,
                   std::vector<std::string>& target, std::string help) {
  const auto append = [&target](Words words) {
    target.insert(target.end(), words.begin(), words.end());
    return absl::OkStatus();
  };
  return {std::move(key), std::move(help), std::move(placeholders), append,
          /*repeats=*/true};
}

Option WithFurtherKeys(Option option, std::vector<std::string> keys) {
  option.further_keys = std::move(keys);
  return option;
}

Option WithChoices(Option option, std::vector<std::string> choices) {
  option.placeholders = {absl::StrJoin(choices, "|")};
  option.choices = std::move(choices);
  return option;
}

}  // namespace namekeep
