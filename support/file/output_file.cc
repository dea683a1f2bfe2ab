#include "namekeep/support/file/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/support/arrays/background.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::file {
namespace {

constexpr size_t kBufferBytes = size_t{1} << 20;
constexpr size_t kMinKernelCopyBytes = size_t{1} << 16;
constexpr int kMaxNameAttempts = 1000;
constexpr mode_t kNewFileMode = 0666;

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
  return target.existing.has_value() ? S_IRUSR | S_IWUSR : kNewFileMode;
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
    file->TakeTemporaryName(/*link_nameless=*/false);
  }
  if (!file->descriptor_.is_open()) {
    return SystemError(where.shown_path, "cannot write", errno);
  }
  return file;
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
  if (takes_back_ && !former_.empty()) {
    std::rename(former_.c_str(), target_.path.c_str());
  } else if (takes_back_ && !target_.existing.has_value()) {
    unlink(target_.path.c_str());
  } else if (!former_.empty()) {
    unlink(former_.c_str());
  }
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

bool OutputFile::TakeTemporaryName(bool link_nameless) {
  for (int attempt = 0; attempt < kMaxNameAttempts; ++attempt) {
    std::filesystem::path path =
        FolderOf(target_.path) /
        absl::StrCat(".namekeep-", getpid(), "-", attempt);
    if (!link_nameless) {
      descriptor_ =
          Descriptor(open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC,
                          CreationMode(target_)));
    }
    if (link_nameless ? LinkNameless(path) : descriptor_.is_open()) {
      temporary_ = std::move(path);
      return true;
    }
    if (errno != EEXIST) break;
  }
  return false;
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

absl::Status OutputFile::Finish() {
  FlushBuffer();
  const int fd = descriptor_.get();
  if (error_ == 0 && target_.existing.has_value() && !target_.is_stream) {
    const struct stat& old = *target_.existing;
    // Only root may give a file away, and some file systems have no modes.
    [[maybe_unused]] const bool owned =
        fchown(fd, old.st_uid, old.st_gid) == 0 ||
        fchown(fd, static_cast<uid_t>(-1), old.st_gid) == 0;
    fchmod(fd, old.st_mode & ACCESSPERMS);
    if (fsync(fd) != 0 && errno != EINVAL) error_ = errno;
  }
  // A network file system may report a full disk only on closing.
  if (error_ == 0) {
    const int duplicate = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (duplicate >= 0 && close(duplicate) != 0) error_ = errno;
  }
  return error_ == 0 ? absl::OkStatus()
                     : SystemError(target_.shown_path, "cannot write", error_);
}

absl::Status OutputFile::Commit() {
  if (target_.is_stream) return absl::OkStatus();
  if (temporary_.empty() && !target_.existing.has_value() &&
      LinkNameless(target_.path)) {
    return absl::OkStatus();
  }
  if ((temporary_.empty() && !TakeTemporaryName(/*link_nameless=*/true)) ||
      std::rename(temporary_.c_str(), target_.path.c_str()) != 0) {
    return SystemError(target_.shown_path,
                       "cannot move the new file into place", errno);
  }
  temporary_.clear();
  return absl::OkStatus();
}

absl::Status OutputFile::CommitForNow() {
  if (target_.is_stream) return absl::OkStatus();
  if (fsync(descriptor_.get()) != 0 && errno != EINVAL) {
    return SystemError(target_.shown_path, "cannot write", errno);
  }
  const std::filesystem::path folder = FolderOf(target_.path);
  // Where a file system has no links, there is no way back.
  std::filesystem::path former =
      folder / absl::StrCat(".namekeep-", getpid(), "-old-", descriptor_.get());
  if (target_.existing.has_value() &&
      link(target_.path.c_str(), former.c_str()) == 0) {
    former_ = std::move(former);
  }
  NK_RETURN_IF_ERROR(Commit());
  takes_back_ = true;
  fsync(Descriptor(open(folder.c_str(), O_RDONLY | O_CLOEXEC)).get());
  return absl::OkStatus();
}

}  // namespace namekeep::file
