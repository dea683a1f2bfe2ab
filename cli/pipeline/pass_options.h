#ifndef NAMEKEEP_CLI_PIPELINE_PASS_OPTIONS_H_
#define NAMEKEEP_CLI_PIPELINE_PASS_OPTIONS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace namekeep::cli {

// The options that follow a pass's name, as in {flag key=value key="a b"}.
class PassOptions {
 public:
  // Takes them from the front of `text`, if it starts with a brace.
  explicit PassOptions(std::string_view& text);

  bool Flag(std::string_view key);
  std::optional<std::string> Text(std::string_view key,
                                  std::string_view placeholder);
  // May be given again and again.
  std::vector<std::string> Texts(std::string_view key,
                                 std::string_view placeholder);
  void Reject(std::string_view why) {
    status_.Update(absl::InvalidArgumentError(why));
  }

  // The first fault, or an option that nobody has asked for.
  absl::Status Finish() const;
  // The options that were asked for, as a user would write them.
  const std::string& asked() const { return asked_; }

 private:
  struct Option {
    std::string key;
    std::optional<std::string> value;
    bool is_known = false;
  };

  std::string TakeValue(std::string_view& text);
  std::vector<std::optional<std::string>> Ask(std::string_view key,
                                              std::string_view usage);

  std::vector<Option> options_;
  std::string asked_;
  absl::Status status_;
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_PIPELINE_PASS_OPTIONS_H_
