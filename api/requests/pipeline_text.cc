#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/api/passes.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

constexpr std::string_view kSeparators = " \t\r\n,";

std::string TakeUpTo(std::string_view& text, std::string_view stops) {
  std::string taken(text.substr(0, text.find_first_of(stops)));
  text.remove_prefix(taken.size());
  return taken;
}

absl::StatusOr<std::string> TakeValue(std::string_view& text) {
  const std::string stops = absl::StrCat(kSeparators, "}\"");
  std::string value = TakeUpTo(text, stops);
  while (absl::ConsumePrefix(&text, "\"")) {
    value += TakeUpTo(text, "\"");
    if (!absl::ConsumePrefix(&text, "\"")) {
      return absl::InvalidArgumentError("a quote is never closed");
    }
    value += TakeUpTo(text, stops);
  }
  return value;
}

// As in {flag key=value key="a b"}.
absl::StatusOr<std::vector<Setting>> TakeSettings(std::string_view& text) {
  std::vector<Setting> settings;
  if (!absl::ConsumePrefix(&text, "{")) return settings;
  while (true) {
    text.remove_prefix(
        std::min(text.find_first_not_of(kSeparators), text.size()));
    if (text.empty()) {
      return absl::InvalidArgumentError("its \"{\" is never closed");
    }
    if (absl::ConsumePrefix(&text, "}")) return settings;
    Setting& setting = settings.emplace_back();
    setting.key = TakeUpTo(text, absl::StrCat(kSeparators, "=}"));
    if (absl::ConsumePrefix(&text, "=")) {
      NK_ASSIGN_OR_RETURN(setting.words.emplace_back(), TakeValue(text));
    }
  }
}

// The first "replacement" goes to the first "regex", and so on.
absl::Status JoinFurtherWords(const Option& option, const std::string& key,
                              std::vector<Setting>& settings) {
  const auto is_first = [&](const Setting& each) {
    return each.key == option.key;
  };
  const auto seconds = std::stable_partition(
      settings.begin(), settings.end(),
      [&](const Setting& each) { return each.key != key; });
  if (std::count_if(settings.begin(), seconds, is_first) !=
      settings.end() - seconds) {
    return absl::InvalidArgumentError(option.key + " and " + key +
                                      " go together");
  }
  auto first = settings.begin();
  for (auto second = seconds; second != settings.end(); ++second, ++first) {
    first = std::find_if(first, seconds, is_first);
    first->words.insert(first->words.end(), second->words.begin(),
                        second->words.end());
  }
  settings.erase(seconds, settings.end());
  return absl::OkStatus();
}

absl::Status TakeOptions(std::string_view& text, const PassRequest& request) {
  NK_ASSIGN_OR_RETURN(std::vector<Setting> settings, TakeSettings(text));
  for (const Option& option : request.options) {
    for (const std::string& key : option.further_keys) {
      NK_RETURN_IF_ERROR(JoinFurtherWords(option, key, settings));
    }
  }
  NK_RETURN_IF_ERROR(Configure(request.options, settings));
  return request.check();
}

}  // namespace

absl::StatusOr<std::vector<PassRequest>> ParsePipeline(std::string_view text) {
  std::vector<PassRequest> passes;
  do {
    const std::string name(absl::StripAsciiWhitespace(TakeUpTo(text, "{,")));
    NK_ASSIGN_OR_RETURN(passes.emplace_back(), PassRequest::For(name));
    if (const absl::Status status = TakeOptions(text, passes.back());
        !status.ok()) {
      return InvalidArgument("pass ", Quote(name), ": ", status);
    }
    text = absl::StripLeadingAsciiWhitespace(text);
  } while (absl::ConsumePrefix(&text, ","));
  if (text.empty()) return passes;
  return absl::InvalidArgumentError("expected \",\" between passes, before " +
                                    Quote(text));
}

}  // namespace namekeep
