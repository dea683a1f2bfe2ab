#include "namekeep/ir/remedy.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace namekeep {
namespace {

constexpr std::string_view kOpener = "‹";
constexpr std::string_view kCloser = "›";
constexpr std::string_view kBeforeOption = "option ";
constexpr std::string_view kBeforeValue = " = ";
constexpr std::array<std::string_view, 7> kActionNames = {
    "", "fix", "rename", "legalize", "list", "convert", "opt"};

Remedy RemedyOf(std::string_view text) {
  Remedy remedy;
  for (size_t i = 1;
       i < kActionNames.size() && !absl::StartsWith(text, kBeforeOption); ++i) {
    if (absl::ConsumePrefix(&text, kActionNames[i])) {
      remedy.action = static_cast<Action>(i);
    }
  }
  absl::ConsumePrefix(&text, ", ");
  absl::ConsumePrefix(&text, kBeforeOption);
  const size_t split = std::min(text.find(kBeforeValue), text.size());
  remedy.option = text.substr(0, split);
  remedy.value = absl::StripPrefix(text.substr(split), kBeforeValue);
  return remedy;
}

}  // namespace

std::string_view ActionName(Action action) {
  return kActionNames[static_cast<size_t>(action)];
}

std::string Cite(Action action, std::string_view option,
                 std::string_view value) {
  return absl::StrCat(kOpener, ActionName(action),
                      action == Action::kSame || option.empty() ? "" : ", ",
                      option.empty() ? "" : kBeforeOption, option,
                      value.empty() ? "" : kBeforeValue, value, kCloser);
}

std::string Reword(std::string_view message, const Wording& wording) {
  std::string text;
  while (wording) {
    const size_t start = message.find(kOpener);
    const size_t end = message.find(kCloser, start);
    if (end == std::string_view::npos) break;
    absl::StrAppend(&text, message.substr(0, start),
                    wording(RemedyOf(message.substr(0, end).substr(
                        start + kOpener.size()))));
    message.remove_prefix(end + kCloser.size());
  }
  return text.append(message);
}

std::vector<Remedy> RemediesIn(std::string_view message) {
  std::vector<Remedy> remedies;
  Reword(message, [&](const Remedy& remedy) {
    remedies.push_back(remedy);
    return "";
  });
  return remedies;
}

}  // namespace namekeep
