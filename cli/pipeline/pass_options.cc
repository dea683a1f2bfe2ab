#include "namekeep/cli/pipeline/pass_options.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

constexpr std::string_view kSeparators = " \t\r\n,";

std::string TakeUpTo(std::string_view& text, std::string_view stops) {
  std::string taken(text.substr(0, text.find_first_of(stops)));
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

PassOptions::PassOptions(std::string_view& text) {
  if (!absl::ConsumePrefix(&text, "{")) return;
  while (true) {
    text.remove_prefix(
        std::min(text.find_first_not_of(kSeparators), text.size()));
    if (text.empty()) Reject("its \"{\" is never closed");
    if (text.empty() || absl::ConsumePrefix(&text, "}")) return;
    Option& option = options_.emplace_back();
    option.key = TakeUpTo(text, absl::StrCat(kSeparators, "=}"));
    if (absl::ConsumePrefix(&text, "=")) option.value = TakeValue(text);
  }
}

std::string PassOptions::TakeValue(std::string_view& text) {
  const std::string stops = absl::StrCat(kSeparators, "}\"");
  std::string value = TakeUpTo(text, stops);
  while (absl::ConsumePrefix(&text, "\"")) {
    value += TakeUpTo(text, "\"");
    if (!absl::ConsumePrefix(&text, "\"")) Reject("a quote is never closed");
    value += TakeUpTo(text, stops);
  }
  return value;
}

std::vector<std::optional<std::string>> PassOptions::Ask(
    std::string_view key, std::string_view usage) {
  absl::StrAppend(&asked_, asked_.empty() ? "" : " ", key, usage);
  std::vector<std::optional<std::string>> values;
  for (Option& option : options_) {
    if (option.key != key) continue;
    option.is_known = true;
    values.push_back(option.value);
  }
  return values;
}

bool PassOptions::Flag(std::string_view key) {
  bool is_set = false;
  for (const std::optional<std::string>& value : Ask(key, "")) {
    if (!absl::SimpleAtob(value.value_or("true"), &is_set)) {
      Reject(absl::StrCat(key, " is true or false, not ", Quote(*value)));
    }
  }
  return is_set;
}

std::vector<std::string> PassOptions::Texts(std::string_view key,
                                            std::string_view placeholder) {
  std::vector<std::string> texts;
  for (const std::optional<std::string>& value :
       Ask(key, absl::StrCat("=", placeholder))) {
    value.has_value() ? texts.push_back(*value)
                      : Reject(absl::StrCat(key, " needs a value, as in ", key,
                                            "=", placeholder));
  }
  return texts;
}

std::optional<std::string> PassOptions::Text(std::string_view key,
                                             std::string_view placeholder) {
  const std::vector<std::string> texts = Texts(key, placeholder);
  if (texts.size() > 1) Reject(absl::StrCat(key, " is given twice"));
  if (texts.empty()) return std::nullopt;
  return texts.front();
}

absl::Status PassOptions::Finish() const {
  NK_RETURN_IF_ERROR(status_);
  for (const Option& option : options_) {
    if (option.is_known) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("there is no option ", Quote(option.key),
                     asked_.empty() ? "" : "; it takes ", asked_));
  }
  return absl::OkStatus();
}

}  // namespace namekeep::cli
