#include "namekeep/support/file/journal.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <fstream>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::file {
namespace {

constexpr const char* kJournalName = ".namekeep-journal";
constexpr std::string_view kBackupStart = ".namekeep-old-";
constexpr std::string_view kEndOfField("\0", 1);

std::filesystem::path BackupOf(const std::filesystem::path& folder,
                               size_t move) {
  return folder / absl::StrCat(kBackupStart, move);
}

// Its last holder may have removed or replaced it meanwhile.
bool IsStillAt(const Descriptor& file, const std::filesystem::path& path) {
  struct stat held = {};
  struct stat named = {};
  return fstat(file.get(), &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

// False where the file system has no locks.
bool Lock(const Descriptor& file) {
  while (flock(file.get(), LOCK_EX) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

// A journal may have come with a download, so it names only its neighbours.
std::vector<Journal::Move> ReadMoves(const std::filesystem::path& journal) {
  std::vector<Journal::Move> moves;
  std::ifstream fields(journal, std::ios::binary);
  for (Journal::Move move; std::getline(fields, move.name, '\0') &&
                           std::getline(fields, move.old_stamp, '\0') &&
                           std::getline(fields, move.new_stamp, '\0') &&
                           !absl::StrContains(move.name, '/');) {
    moves.push_back(move);
  }
  return moves;
}

absl::Status LeftHalfDone(const std::filesystem::path& folder,
                          std::string_view why) {
  return AtPath(
      (folder / kJournalName).string(),
      absl::FailedPreconditionError(absl::StrCat(
          "a run was killed while it replaced the files that this lists, and ",
          why, ". The old files are ", kBackupStart,
          "0 and so on, in that order: move back those that you want, and then "
          "remove this file")));
}

// It may itself be killed, and begun again.
absl::Status TakeBack(const std::filesystem::path& folder,
                      const std::vector<Journal::Move>& moves) {
  for (const Journal::Move& move : moves) {
    const std::string stamp = StampAt(folder / move.name);
    if (!stamp.empty() && stamp != move.old_stamp && stamp != move.new_stamp) {
      return LeftHalfDone(folder, Quote(move.name) + " has changed since");
    }
  }
  for (size_t i = 0; i < moves.size(); ++i) {
    const std::filesystem::path path = folder / moves[i].name;
    const int result =
        moves[i].old_stamp.empty()
            ? unlink(path.c_str())
            : std::rename(BackupOf(folder, i).c_str(), path.c_str());
    if (result != 0 && errno != ENOENT) {
      return LeftHalfDone(
          folder, absl::ErrnoToStatus(
                      errno, Quote(moves[i].name) + " cannot be put back")
                      .message());
    }
  }
  return absl::OkStatus();
}

void RemoveLeftovers(const std::filesystem::path& folder) {
  std::error_code error;
  for (std::filesystem::directory_iterator each(folder, error), end;
       each != end; each.increment(error)) {
    const std::string name = each->path().filename();
    if (absl::StartsWith(name, kBackupStart) || name == Journal::kSpareName) {
      unlink(each->path().c_str());
    }
  }
}

}  // namespace

std::string StampOf(const std::optional<struct stat>& file) {
  return file.has_value()
             ? absl::StrCat(file->st_size, " ", file->st_mtim.tv_sec, ".",
                            file->st_mtim.tv_nsec)
             : "";
}

std::string StampAt(const std::filesystem::path& path) {
  struct stat status = {};
  return lstat(path.c_str(), &status) == 0 ? StampOf(status) : "";
}

absl::Status Settle(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kJournalName;
  while (true) {
    // A network file system locks only what is open for writing.
    constexpr int kFlags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    Descriptor journal(open(path.c_str(), O_RDWR | kFlags));
    if (!journal.is_open() && errno != ENOENT) {
      journal = Descriptor(open(path.c_str(), O_RDONLY | kFlags));
    }
    std::error_code error;
    if (!journal.is_open()) return absl::OkStatus();
    const bool is_locked = Lock(journal);
    if (!IsStillAt(journal, path)) continue;
    if (!std::filesystem::is_regular_file(path, error)) return absl::OkStatus();
    const std::vector<Journal::Move> moves = ReadMoves(path);
    if (!is_locked && !moves.empty()) {
      return LeftHalfDone(folder,
                          "with no locks here, it may even be running still");
    }
    NK_RETURN_IF_ERROR(TakeBack(folder, moves));
    RemoveLeftovers(folder);
    unlink(path.c_str());
    return absl::OkStatus();
  }
}

absl::StatusOr<Journal> Journal::Begin(const std::filesystem::path& folder) {
  // Each further attempt means that another run has had its turn.
  constexpr int kMaxAttempts = 10000;
  const std::filesystem::path path = folder / kJournalName;
  int error = EEXIST;
  for (int attempt = 0; attempt < kMaxAttempts && error == EEXIST; ++attempt) {
    Descriptor file(
        open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE));
    if (!file.is_open()) {
      error = errno;
      NK_RETURN_IF_ERROR(Settle(folder));
      continue;
    }
    Lock(file);
    if (IsStillAt(file, path)) return Journal(folder, std::move(file));
  }
  return SystemError(path.string(), "cannot write", error);
}

Journal::~Journal() {
  // What cannot be taken back is left for the next run to report.
  if (!file_.is_open() || (!is_kept_ && !TakeBack(folder_, moves_).ok())) {
    return;
  }
  for (size_t i = 0; i < moves_.size(); ++i) {
    unlink(BackupOf(folder_, i).c_str());
  }
  unlink((folder_ / kJournalName).c_str());
}

absl::Status Journal::Announce(std::vector<Move> moves) {
  std::string text;
  for (size_t i = 0; i < moves.size(); ++i) {
    absl::StrAppend(&text, moves[i].name, kEndOfField, moves[i].old_stamp,
                    kEndOfField, moves[i].new_stamp, kEndOfField);
    // It stays where a user has removed an earlier journal.
    unlink(BackupOf(folder_, i).c_str());
  }
  errno = ENOSPC;  // A short write sets none.
  if (write(file_.get(), text.data(), text.size()) !=
          static_cast<ssize_t>(text.size()) ||
      (fsync(file_.get()) != 0 && errno != EINVAL)) {
    return SystemError((folder_ / kJournalName).string(), "cannot write",
                       errno);
  }
  moves_ = std::move(moves);
  for (size_t i = 0; i < moves_.size(); ++i) {
    const std::filesystem::path path = folder_ / moves_[i].name;
    const std::filesystem::path backup = BackupOf(folder_, i);
    // Where a file system has no links, the file is absent for a moment.
    if (!moves_[i].old_stamp.empty() &&
        link(path.c_str(), backup.c_str()) != 0 &&
        std::rename(path.c_str(), backup.c_str()) != 0) {
      return SystemError(path.string(), "cannot keep the old file", errno);
    }
  }
  Sync();
  return absl::OkStatus();
}

void Journal::Sync() const {
  fsync(Descriptor(open(folder_.c_str(), O_RDONLY | O_CLOEXEC)).get());
}

absl::Status Journal::Keep() {
  if (is_kept_) return absl::OkStatus();
  if (ftruncate(file_.get(), 0) != 0) {
    return SystemError((folder_ / kJournalName).string(), "cannot write",
                       errno);
  }
  is_kept_ = true;
  fsync(file_.get());
  return absl::OkStatus();
}

Descriptor WaitForTurn(const std::filesystem::path& path) {
  // To open a file for writing makes a container's file system copy it.
  constexpr off_t kMaxHeldBytes = 100'000'000;
  struct stat status = {};
  while (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         status.st_size <= kMaxHeldBytes) {
    Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
    // Not flock, which a script may hold on the model around this run.
    struct flock whole = {};
    whole.l_type = F_WRLCK;
    if (fcntl(file.get(), F_OFD_SETLKW, &whole) != 0) break;
    if (IsStillAt(file, path)) return file;
  }
  return {};
}

}  // namespace namekeep::file
