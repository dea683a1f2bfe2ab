#include "namekeep/cli/process.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <new>
#include <string_view>
#include <system_error>

#include "namekeep/cli/command.h"

namespace namekeep::cli {
namespace {

volatile std::sig_atomic_t files_are_written = 0;

// Safe in a signal handler.
[[noreturn]] void Die(std::string_view message) {
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, message.data(), message.size());
  _exit(FailureStatus());
}

void OnUnreadablePage(int /*signal*/) {
  Die("namekeep: error: a file shrank, or its disk failed, while it was being "
      "read\n");
}

void OnNoMemory() { Die("namekeep: error: out of memory\n"); }

}  // namespace

void ReturnToUsersFolder() {
  // bazelw sets the first where it had to change folders itself.
  const char* folder = std::getenv("NAMEKEEP_WORKING_DIRECTORY");
  if (folder == nullptr) folder = std::getenv("BUILD_WORKING_DIRECTORY");
  std::error_code error;
  // A script under `bazel run` passes the variable on, but chooses its own
  // folder.
  if (folder != nullptr &&
      std::filesystem::current_path(error).parent_path().filename() ==
          "namekeep.runfiles") {
    std::filesystem::current_path(folder, error);
  }
}

void ExplainFatalConditions() {
  std::signal(SIGXFSZ, SIG_IGN);  // The write then fails, and is reported.
  std::signal(SIGBUS, OnUnreadablePage);
  std::set_new_handler(OnNoMemory);
}

void AllowManyOpenFiles() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void NoteFilesWritten() { files_are_written = 1; }

ExitStatus FailureStatus() {
  return files_are_written != 0 ? kUnreported : kRefused;
}

void FillClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) {
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

}  // namespace namekeep::cli
