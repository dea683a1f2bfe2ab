#include "namekeep/support/text/text_runs.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::internal {

void ForEachTextRun(std::string_view bytes,
                    absl::FunctionRef<void(std::string_view)> visit) {
  // The more bytes there are, the longer the runs that chance makes.
  constexpr size_t kFewBytes = 4096;
  const size_t least = bytes.size() <= kFewBytes ? 4 : 12;
  const auto is_control = [](unsigned char c) {
    return absl::ascii_iscntrl(c) && !absl::ascii_isspace(c);
  };
  const auto is_letter = [](unsigned char c) {
    return absl::ascii_isalpha(c) || c >= 0x80;
  };
  const auto is_printable = [](unsigned char c) {
    return absl::ascii_isprint(c);
  };
  const auto offer = [&](std::string_view run) {
    if (run.size() >= least && std::any_of(run.begin(), run.end(), is_letter)) {
      visit(run);
    }
  };
  if (std::none_of(bytes.begin(), bytes.end(), is_control) && IsUtf8(bytes)) {
    return offer(bytes);
  }
  while (!bytes.empty()) {
    const auto size = static_cast<size_t>(
        std::find_if_not(bytes.begin(), bytes.end(), is_printable) -
        bytes.begin());
    offer(bytes.substr(0, size));
    bytes.remove_prefix(std::min(size + 1, bytes.size()));
  }
}

}  // namespace namekeep::internal
