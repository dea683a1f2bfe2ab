#include "namekeep/ir/remedy.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace namekeep {
namespace {

// Three lines for each remedy: its action, its option and its value.
constexpr std::string_view kPayload = "namekeep/remedies";
constexpr std::string_view kOpener = "‹";
constexpr std::string_view kCloser = "›";
constexpr std::string_view kBeforeOption = "option ";
constexpr std::string_view kBeforeValue = " = ";
constexpr std::array<std::string_view, 7> kActionNames = {
    "", "fix", "rename", "legalize", "list", "convert", "opt"};

Action ActionNamed(std::string_view name) {
  const auto* found = absl::c_find(kActionNames, name);
  return found == kActionNames.end()
             ? Action::kSame
             : static_cast<Action>(found - kActionNames.begin());
}

Remedy RemedyOf(std::string_view text) {
  Remedy remedy;
  remedy.action = ActionNamed(text.substr(0, text.find(',')));
  text.remove_prefix(ActionName(remedy.action).size());
  absl::ConsumePrefix(&text, ", ");
  absl::ConsumePrefix(&text, kBeforeOption);
  const size_t split = std::min(text.find(kBeforeValue), text.size());
  remedy.option = text.substr(0, split);
  remedy.value = absl::StripPrefix(text.substr(split), kBeforeValue);
  return remedy;
}

std::string TextOf(const Remedy& remedy) {
  const bool has_option = !remedy.option.empty();
  return absl::StrCat(kOpener, ActionName(remedy.action),
                      remedy.action != Action::kSame && has_option ? ", " : "",
                      has_option ? kBeforeOption : "", remedy.option,
                      remedy.value.empty() ? "" : kBeforeValue, remedy.value,
                      kCloser);
}

}  // namespace

std::string_view ActionName(Action action) {
  return kActionNames[static_cast<size_t>(action)];
}

UserMessage::UserMessage(const absl::Status& status)
    : text(status.message()), remedies(RemediesIn(status)) {}

UserMessage& UserMessage::operator+=(const UserMessage& more) {
  text += more.text;
  remedies.insert(remedies.end(), more.remedies.begin(), more.remedies.end());
  return *this;
}

UserMessage Cite(Action action, std::string_view option,
                 std::string_view value) {
  const Remedy remedy = {action, std::string(option), std::string(value)};
  UserMessage message = TextOf(remedy);
  message.remedies.push_back(remedy);
  return message;
}

absl::Status Failure(absl::StatusCode code, const UserMessage& message) {
  absl::Status status(code, message.text);
  std::string lines;
  for (const Remedy& remedy : message.remedies) {
    absl::StrAppend(&lines, ActionName(remedy.action), "\n", remedy.option,
                    "\n", remedy.value, "\n");
  }
  if (!lines.empty()) status.SetPayload(kPayload, absl::Cord(lines));
  return status;
}

std::vector<Remedy> RemediesIn(const absl::Status& status) {
  const std::string payload(status.GetPayload(kPayload).value_or(absl::Cord()));
  const std::vector<std::string> lines = absl::StrSplit(payload, '\n');
  std::vector<Remedy> remedies;
  for (size_t i = 0; i + 2 < lines.size(); i += 3) {
    remedies.push_back({ActionNamed(lines[i]), lines[i + 1], lines[i + 2]});
  }
  return remedies;
}

std::string Reword(std::string_view text, const std::vector<Remedy>& remedies,
                   const Wording& wording) {
  if (!wording) return std::string(text);
  std::vector<std::pair<std::string, std::string>> replacements;
  replacements.reserve(remedies.size());
  for (const Remedy& remedy : remedies) {
    replacements.emplace_back(TextOf(remedy), wording(remedy));
  }
  return absl::StrReplaceAll(text, replacements);
}

std::vector<Remedy> RemediesIn(std::string_view text) {
  std::vector<Remedy> remedies;
  while (true) {
    const size_t start = text.find(kOpener);
    const size_t end = text.find(kCloser, start);
    if (end == std::string_view::npos) return remedies;
    remedies.push_back(
        RemedyOf(text.substr(0, end).substr(start + kOpener.size())));
    text.remove_prefix(end + kCloser.size());
  }
}

}  // namespace namekeep
