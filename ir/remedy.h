// What a message tells the user to do, in terms that suit every front end.

#ifndef NAMEKEEP_IR_REMEDY_H_
#define NAMEKEEP_IR_REMEDY_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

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

// A remedy as it stands in a message: "‹fix, option unique = model›". Escape
// leaves no such brackets, so a name never passes for a remedy.
std::string Cite(Action action, std::string_view option = "",
                 std::string_view value = "");
inline std::string CiteOption(std::string_view option,
                              std::string_view value = "") {
  return Cite(Action::kSame, option, value);
}

// Puts a remedy in the terms of one front end, such as its flags.
using Wording = std::function<std::string(const Remedy&)>;

// `message`, with each remedy as `wording` gives it. A null one changes
// nothing.
std::string Reword(std::string_view message, const Wording& wording);

std::vector<Remedy> RemediesIn(std::string_view message);

}  // namespace namekeep

#endif  // NAMEKEEP_IR_REMEDY_H_
