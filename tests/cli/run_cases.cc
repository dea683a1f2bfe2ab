// Runs the text cases in cases/, whose format is in docs/building.md. A file
// passes if running it gives its own text again. To write the results anew:
//
//   ./bazelw run //tests/cli:cases_test -- --update [FILE_STEM]...

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "namekeep/tests/support/scratch_folder.h"
#include "rapidjson/document.h"

namespace namekeep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolder = "tests/cli/cases";
constexpr std::string_view kResultMarks = "|!?+~-\\";

struct Step {
  std::string lines;    // As they stand in the file.
  std::string command;  // Empty for a comment or a title.
};
using Case = std::vector<Step>;

// The first case is the set-up of all others.
std::vector<Case> Parse(const fs::path& path) {
  std::vector<Case> cases(1);
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const char mark = line.empty() ? '#' : line.front();
    const std::string rest = line.substr(std::min<size_t>(2, line.size()));
    if (absl::StrContains(kResultMarks, mark)) continue;
    if (mark == '=') cases.emplace_back();
    if (mark == '>' && !cases.back().empty()) {
      absl::StrAppend(&cases.back().back().lines, line, "\n");
      absl::StrAppend(&cases.back().back().command, "\n", rest);
    } else if (absl::StrContains("=#$", mark)) {
      cases.back().push_back({line + "\n", mark == '$' ? rest : ""});
    } else {
      std::cerr << path << ": no mark starts this line: " << line << "\n";
      std::abort();
    }
  }
  return cases;
}

std::string Marked(char mark, std::string_view output) {
  std::string lines;
  bool starts_line = true;
  for (const char byte : output) {
    if (starts_line) lines += {mark, ' '};
    starts_line = byte == '\n';
    if (absl::ascii_isprint(byte) || byte == '\t' || byte == '\n') {
      lines += byte;
    } else {
      absl::StrAppend(&lines, "<", absl::Hex(byte, absl::kZeroPad2), ">");
    }
  }
  return starts_line ? lines : lines + "\n\\ no end of line\n";
}

// Contents by path. A folder's path ends with a slash.
using Snapshot = std::map<std::string, std::string>;

Snapshot SnapshotOf(const ScratchFolder& folder) {
  Snapshot files;
  for (const std::string& entry : folder.Entries()) {
    const fs::path path = folder.Path(entry);
    if (fs::is_symlink(path)) {
      files[entry] = "-> " + fs::read_symlink(path).string();
    } else if (fs::is_directory(path)) {
      files[entry + "/"];
    } else {
      files[entry] = fs::is_regular_file(path) ? folder.Read(entry) : "";
    }
  }
  return files;
}

// What `files` has and `others` lacks. A folder stands for all in it.
std::string Extras(char mark, const Snapshot& files, const Snapshot& others) {
  std::string lines;
  std::string folder = "/";
  for (const auto& [path, contents] : files) {
    if (others.count(path) > 0 || absl::StartsWith(path, folder)) continue;
    if (path.back() == '/') folder = path;
    lines += Marked(mark, path + "\n");
  }
  return lines;
}

std::string ResultOf(const std::string& command, const ScratchFolder& folder) {
  const Snapshot before = SnapshotOf(folder);
  const ProcessResult result =
      folder.Run("source \"$BUILT/tests/cli/prelude.sh\"\n" + command);
  const Snapshot after = SnapshotOf(folder);

  const auto portable = [&](const std::string& text) {
    return absl::StrReplaceAll(text, {{folder.Path(""), "$PWD/"}});
  };
  std::string lines =
      Marked('|', portable(result.out)) + Marked('!', portable(result.err));
  if (result.exit_status != 0) {
    absl::StrAppend(&lines, "? ", result.exit_status, "\n");
  }
  // The line has no mark, so that no update can make it pass.
  if (absl::EndsWith(command, "--json") &&
      rapidjson::Document().Parse(result.out.c_str()).HasParseError()) {
    lines += "THAT IS NOT JSON\n";
  }
  for (const auto& [path, contents] : after) {
    const auto old = before.find(path);
    if (old != before.end() && old->second != contents) {
      lines += Marked('~', path + "\n");
    }
  }
  return lines + Extras('+', after, before) + Extras('-', before, after);
}

std::string Transcript(const Case& steps, const ScratchFolder& folder) {
  std::string text;
  for (const Step& step : steps) {
    text += step.lines;
    if (!step.command.empty()) text += ResultOf(step.command, folder);
  }
  return text;
}

std::string Transcript(const std::vector<Case>& cases) {
  std::string text;
  for (const Case& steps : cases) {
    const ScratchFolder folder;
    if (&steps != &cases.front()) Transcript(cases.front(), folder);
    text += Transcript(steps, folder);
  }
  return text;
}

bool Passes(const fs::path& path, const std::string& transcript) {
  if (transcript == ReadWholeFile(path)) return true;
  const ScratchFolder folder;
  folder.Write("expected", ReadWholeFile(path));
  folder.Write("actual", transcript);
  std::cerr << path.string() << " differs:\n"
            << folder.Run("diff -u -F ^= expected actual").out;
  return false;
}

int RunAll(std::vector<std::string> stems) {
  const bool updates = !stems.empty() && stems.front() == "--update";
  const char* checkout = std::getenv("BUILD_WORKSPACE_DIRECTORY");
  if (updates) stems.erase(stems.begin());
  if (updates && checkout == nullptr) {
    std::cerr << "--update works only through `bazel run`\n";
    return 2;
  }
  int passed = 0;
  int failed = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(kFolder)) {
    const fs::path& path = entry.path();
    const auto chosen = std::find(stems.begin(), stems.end(), path.stem());
    if (!stems.empty() && chosen == stems.end()) continue;
    const std::string transcript = Transcript(Parse(path));
    if (updates) std::ofstream(checkout / path) << transcript;
    ++(Passes(updates ? checkout / path : path, transcript) ? passed : failed);
  }
  std::cerr << passed << " passed, " << failed << " failed\n";
  return passed > 0 && failed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace namekeep

int main(int argc, char** argv) {
  return namekeep::RunAll({argv + 1, argv + argc});
}
