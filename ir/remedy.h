// What a message tells the user to do, in terms that suit every front end.

#ifndef NAMEKEEP_IR_REMEDY_H_
#define NAMEKEEP_IR_REMEDY_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace namekeep {

enum class Action : uint8_t {
  kSame,  // The one that gave the message.
  kFix,
  kRename,
  kLegalize,
  kList,
  kConvert,
  kRunPasses,
};

// "fix", "rename", "legalize", "list", "convert" or "opt"; empty for kSame.
std::string_view ActionName(Action action);

// Something that the user can do: an action, an option, or both.
struct Remedy {
  Action action = Action::kSame;
  std::string option;  // Its key, such as "bind-in-order"; may be empty.
  std::string value;   // Ready to print; may be empty.
};

// Words for the user, with the remedies that they cite. In the text a remedy
// reads as "‹fix, option unique = model›".
struct UserMessage {
  UserMessage() = default;
  // NOLINTBEGIN(google-explicit-constructor): any of these is part of one.
  template <typename Text, typename = std::enable_if_t<std::is_constructible_v<
                               absl::AlphaNum, const Text&>>>
  UserMessage(const Text& words) : text(absl::StrCat(words)) {}
  UserMessage(const absl::Status& status);
  // NOLINTEND(google-explicit-constructor)

  UserMessage& operator+=(const UserMessage& more);
  friend UserMessage operator+(UserMessage start, const UserMessage& more) {
    return std::move(start += more);
  }

  std::string text;
  std::vector<Remedy> remedies;
};

UserMessage Cite(Action action, std::string_view option = "",
                 std::string_view value = "");
inline UserMessage CiteOption(std::string_view option,
                              std::string_view value = "") {
  return Cite(Action::kSame, option, value);
}

// Like absl::StrCat, but a part may be a UserMessage or a failed status.
template <typename... Parts>
UserMessage Say(const Parts&... parts) {
  UserMessage message;
  return std::move((message += ... += UserMessage(parts)));
}

// A failed status, which has the message's remedies as a payload.
absl::Status Failure(absl::StatusCode code, const UserMessage& message);
template <typename... Parts>
absl::Status InvalidArgument(const Parts&... parts) {
  return Failure(absl::StatusCode::kInvalidArgument, Say(parts...));
}
template <typename... Parts>
absl::Status FailedPrecondition(const Parts&... parts) {
  return Failure(absl::StatusCode::kFailedPrecondition, Say(parts...));
}
template <typename... Parts>
absl::Status NotFound(const Parts&... parts) {
  return Failure(absl::StatusCode::kNotFound, Say(parts...));
}

std::vector<Remedy> RemediesIn(const absl::Status& status);

// Puts a remedy in the terms of one front end, such as its flags.
using Wording = std::function<std::string(const Remedy&)>;

// `text`, with each of `remedies` as `wording` gives it. A null one changes
// nothing.
std::string Reword(std::string_view text, const std::vector<Remedy>& remedies,
                   const Wording& wording);
inline std::string Reword(const absl::Status& status, const Wording& wording) {
  return Reword(status.message(), RemediesIn(status), wording);
}

// For a text that has been parted from its status or diagnostic, as in a log.
// Whatever stands in those brackets passes for a remedy.
std::vector<Remedy> RemediesIn(std::string_view text);
inline std::string Reword(std::string_view text, const Wording& wording) {
  return Reword(text, RemediesIn(text), wording);
}

}  // namespace namekeep

#endif  // NAMEKEEP_IR_REMEDY_H_
