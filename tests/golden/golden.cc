// Each file in cases/ starts with "# opt ARGUMENTS", and FILE.out holds what
// `namekeep opt FILE ARGUMENTS` prints. To write those anew:
//
//   ./bazelw run //tests/golden -- --update

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/tests/support/scratch_folder.h"

namespace namekeep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolder = "tests/golden/cases";
constexpr std::string_view kCommand = "# opt";

std::string OutputFor(const fs::path& input) {
  const std::string text = ReadWholeFile(input);
  const std::string first_line = text.substr(0, text.find('\n'));
  if (!absl::StartsWith(first_line, kCommand)) {
    std::cerr << input << " does not start with " << kCommand << "\n";
    std::abort();
  }
  const ScratchFolder folder;
  const std::string name = input.filename();
  folder.Write(name, text.substr(first_line.size()));
  const ProcessResult result = folder.Run(
      "cli/namekeep",
      absl::StrCat("$1 opt ", name, first_line.substr(kCommand.size())));
  return absl::StrCat(result.out, "---- exit status ", result.exit_status, "\n",
                      result.err);
}

int CheckAll(const char* workspace_to_update) {
  int count = 0;
  int failures = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(kFolder)) {
    if (entry.path().extension() == ".out") continue;
    ++count;
    const fs::path golden = entry.path().string() + ".out";
    const std::string output = OutputFor(entry.path());
    if (workspace_to_update != nullptr) {
      failures += std::ofstream(workspace_to_update / golden) << output ? 0 : 1;
    } else if (!fs::exists(golden) || ReadWholeFile(golden) != output) {
      ++failures;
      std::cerr << golden << " differs from:\n" << output;
    }
  }
  std::cerr << count << " cases, " << failures << " failed\n";
  return count > 0 && failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace namekeep

int main(int argc, char** argv) {
  const bool updates = argc > 1 && std::string_view(argv[1]) == "--update";
  return namekeep::CheckAll(updates ? std::getenv("BUILD_WORKSPACE_DIRECTORY")
                                    : nullptr);
}
