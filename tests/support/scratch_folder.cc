#include "namekeep/tests/support/scratch_folder.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace namekeep {

namespace fs = std::filesystem;

std::string ReadWholeFile(const fs::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::temp_directory_path() / "scratchXXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) std::abort();
  root_ = fs::canonical(pattern);
  folder_ = root_ / "files";
  fs::create_directory(folder_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string ScratchFolder::Write(std::string_view name,
                                 std::string_view contents) const {
  const fs::path path = Path(name);
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << contents;
  return path;
}

std::vector<std::string> ScratchFolder::Entries() const {
  std::vector<std::string> entries;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(folder_)) {
    entries.push_back(entry.path().lexically_relative(folder_));
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

ProcessResult ScratchFolder::Run(const std::string& command) const {
  const std::string script =
      "export BUILT=\"$PWD\"; cd \"$1\" || exit; "
      "exec </dev/null >../out 2>../err; shift; " +
      command;
  const pid_t child = fork();
  if (child == 0) {
    execlp("bash", "bash", "-c", script.c_str(), "bash", folder_.c_str(),
           nullptr);
    _exit(127);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) std::abort();
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          ReadWholeFile(root_ / "out"), ReadWholeFile(root_ / "err")};
}

}  // namespace namekeep
