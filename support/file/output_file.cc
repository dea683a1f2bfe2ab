#include "namekeep/support/file/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <functional>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/support/arrays/background.h"
#include "namekeep/support/file/interrupts.h"
#include "namekeep/support/file/journal.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::file {
namespace {

constexpr size_t kBufferBytes = size_t{1} << 20;
constexpr size_t kMinKernelCopyBytes = size_t{1} << 16;
constexpr int kMaxNameAttempts = 1000;

bool IsMappedFrom(std::string_view bytes, const InputFile& origin) {
  const std::string_view whole = origin.bytes();
  const std::less<> before;
  return origin.mapped_descriptor() >= 0 &&
         !before(bytes.data(), whole.data()) &&
         !before(whole.data() + whole.size(), bytes.data() + bytes.size());
}

// Returns how much of `bytes` was copied; any failure is left for write to
// meet.
size_t CopyInKernel([[maybe_unused]] std::string_view bytes,
                    [[maybe_unused]] const InputFile& origin,
                    [[maybe_unused]] int to) {
  size_t copied = 0;
#ifdef __linux__
  off64_t offset = bytes.data() - origin.bytes().data();
  while (copied < bytes.size()) {
    const ssize_t count =
        copy_file_range(origin.mapped_descriptor(), &offset, to, nullptr,
                        bytes.size() - copied, 0);
    if (count <= 0) break;
    copied += static_cast<size_t>(count);
  }
#endif
  return copied;
}

// A file that replaces another is private until it has that one's permissions.
mode_t CreationMode(const OutputTarget& target) {
  return target.existing.has_value() ? S_IRUSR | S_IWUSR
                                     : DEFFILEMODE & target.access.mode;
}

}  // namespace

OutputFile::OutputFile(OutputTarget target) : target_(std::move(target)) {
  buffer_.reserve(kBufferBytes);
}

absl::StatusOr<std::unique_ptr<OutputFile>> OutputFile::Create(
    OutputTarget target) {
  std::unique_ptr<OutputFile> file(new OutputFile(std::move(target)));
  const OutputTarget& where = file->target_;
  if (where.is_standard_output) {
    file->descriptor_ = Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  } else if (where.is_stream) {
    file->descriptor_ =
        Descriptor(open(where.path.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (!file->OpenNameless()) {
    file->OpenTemporary();
  }
  if (!file->descriptor_.is_open()) {
    return SystemError(where.shown_path, "cannot write", errno);
  }
  return file;
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

// A file with no name leaves no litter even if the process is killed.
bool OutputFile::OpenNameless() {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0) {
    descriptor_ = Descriptor(open(FolderOf(target_.path).c_str(),
                                  O_TMPFILE | O_WRONLY | O_CLOEXEC,
                                  CreationMode(target_)));
  }
#endif
  return descriptor_.is_open();
}

bool OutputFile::LinkNameless(const std::filesystem::path& path) const {
  const std::string self = absl::StrCat("/proc/self/fd/", descriptor_.get());
  return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(),
                AT_SYMLINK_FOLLOW) == 0;
}

void OutputFile::OpenTemporary() {
  for (int attempt = 0; attempt < kMaxNameAttempts; ++attempt) {
    std::filesystem::path path =
        FolderOf(target_.path) /
        absl::StrCat(".namekeep-", getpid(), "-", attempt);
    descriptor_ =
        Descriptor(open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC,
                        CreationMode(target_)));
    if (descriptor_.is_open()) temporary_ = std::move(path);
    if (descriptor_.is_open() || errno != EEXIST) return;
  }
}

void OutputFile::Append(std::string_view bytes, const InputFile* origin) {
  if (bytes.size() >= kMinKernelCopyBytes && origin != nullptr &&
      IsMappedFrom(bytes, *origin)) {
    FlushBuffer();
    if (error_ != 0) return;
    bytes.remove_prefix(CopyInKernel(bytes, *origin, descriptor_.get()));
  }
  while (bytes.size() > kBufferBytes - buffer_.size()) {
    const std::string_view part =
        bytes.substr(0, kBufferBytes - buffer_.size());
    buffer_.append(part);
    bytes.remove_prefix(part.size());
    StartFlush();
    if (origin != nullptr) origin->NoteProgress(kBufferBytes);
  }
  buffer_.append(bytes);
}

void OutputFile::Write(std::string_view bytes) {
  while (!bytes.empty() && error_ == 0) {
    const ssize_t count = write(descriptor_.get(), bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<size_t>(count));
    } else if (errno != EINTR) {
      error_ = errno;
    }
  }
}

void OutputFile::StartFlush() {
  if (flush_.valid()) flush_.get();
  buffer_.swap(flushed_);
  buffer_.clear();
  buffer_.reserve(kBufferBytes);
  flush_ = internal::InBackground(flushed_.size(), [this] { Write(flushed_); });
}

void OutputFile::FlushBuffer() {
  if (flush_.valid()) flush_.get();
  Write(buffer_);
  buffer_.clear();
}

// Only root may give a file away, and some file systems have no modes.
void OutputFile::SetPermissions() {
  const int fd = descriptor_.get();
  const auto set_group = [fd](gid_t group) {
    return fchown(fd, static_cast<uid_t>(-1), group) == 0;
  };
  if (const std::optional<struct stat>& old = target_.existing) {
    if (fchown(fd, old->st_uid, old->st_gid) != 0) set_group(old->st_gid);
    fchmod(fd, old->st_mode & ACCESSPERMS);
  } else if (target_.access.group.has_value() &&
             !set_group(*target_.access.group)) {
    fchmod(fd, S_IRUSR | S_IWUSR);
  }
}

absl::Status OutputFile::Finish() {
  FlushBuffer();
  const int fd = descriptor_.get();
  if (error_ == 0 && !target_.is_stream) {
    SetPermissions();
    if (target_.existing.has_value() && fsync(fd) != 0 && errno != EINVAL) {
      error_ = errno;
    }
  }
  // A network file system may report a full disk only on closing.
  if (error_ == 0) {
    const int duplicate = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (duplicate >= 0 && close(duplicate) != 0) error_ = errno;
  }
  return error_ == 0 ? absl::OkStatus()
                     : SystemError(target_.shown_path, "cannot write", error_);
}

absl::Status OutputFile::Move() {
  if (temporary_.empty()) {
    if (LinkNameless(target_.path)) return absl::OkStatus();
    std::filesystem::path spare = FolderOf(target_.path) / Journal::kSpareName;
    unlink(spare.c_str());
    if (LinkNameless(spare)) temporary_ = std::move(spare);
  }
  int error = temporary_.empty() ? errno : 0;
  if (error == 0 &&
      std::rename(temporary_.c_str(), target_.path.c_str()) != 0) {
    error = errno;
    unlink(temporary_.c_str());
  }
  temporary_.clear();
  return error == 0 ? absl::OkStatus()
                    : SystemError(target_.shown_path,
                                  "cannot move the new file into place", error);
}

absl::Status OutputFile::MoveIntoPlace(
    std::vector<OutputFile*> files, absl::FunctionRef<absl::Status()> check) {
  const auto is_stream = [](OutputFile* file) {
    return file->target_.is_stream;
  };
  files.erase(std::remove_if(files.begin(), files.end(), is_stream),
              files.end());
  const bool is_group = files.size() > 1;
  // Sorted, so that two runs never wait for each other.
  std::map<std::filesystem::path, std::vector<Journal::Move>> moves;
  std::vector<std::filesystem::path> folders;  // Of each file.
  for (const OutputFile* file : files) {
    const int fd = file->descriptor_.get();
    struct stat written = {};
    if ((file != files.back() && fsync(fd) != 0 && errno != EINVAL) ||
        fstat(fd, &written) != 0) {
      return SystemError(file->target_.shown_path, "cannot write", errno);
    }
    moves[folders.emplace_back(RealPath(FolderOf(file->target_.path)))]
        .push_back({file->target_.path.filename(),
                    StampOf(file->target_.existing), StampOf(written)});
  }
  const HeldInterrupts interrupts;
  std::map<std::filesystem::path, Journal> journals;
  for (const auto& each : moves) {
    NK_ASSIGN_OR_RETURN(Journal journal, Journal::Begin(each.first));
    journals.emplace(each.first, std::move(journal));
  }
  NK_RETURN_IF_ERROR(check());
  if (!is_group) {
    return files.empty() ? absl::OkStatus() : files.front()->Move();
  }

  for (const OutputFile* file : files) {
    if (StampAt(file->target_.path) == StampOf(file->target_.existing)) {
      continue;
    }
    return AtPath(
        file->target_.shown_path,
        absl::AbortedError(
            "another program has written this file meanwhile; start again"));
  }
  for (auto& [folder, journal] : journals) {
    NK_RETURN_IF_ERROR(journal.Announce(std::move(moves[folder])));
  }
  for (OutputFile* file : files) NK_RETURN_IF_ERROR(file->Move());
  for (const auto& [folder, journal] : journals) journal.Sync();
  // In the order of the files, so that no model is kept without its map.
  for (const std::filesystem::path& folder : folders) {
    NK_RETURN_IF_ERROR(journals.at(folder).Keep());
  }
  return absl::OkStatus();
}

}  // namespace namekeep::file
