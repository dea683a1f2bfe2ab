#include "namekeep/support/file/input_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/file/paths.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::file {
namespace {

constexpr size_t kFirstRoom = size_t{1} << 20;

// Each splits a mapping, and a process may have only about 65,000 pieces.
constexpr int kMaxPartsAside = 4096;
std::atomic<int> all_parts_aside = 0;

absl::Status TooLarge(std::string_view path, uint64_t max_bytes) {
  return AtPath(path, absl::ResourceExhaustedError(absl::StrCat(
                          "the file is larger than its format's limit of ",
                          max_bytes, " bytes")));
}

}  // namespace

absl::StatusOr<std::unique_ptr<InputFile>> InputFile::Open(
    const std::string& path, const Limits& limits) {
  std::unique_ptr<InputFile> file(new InputFile);
  file->descriptor_ = Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const int fd = file->descriptor_.get();
  struct stat status = {};
  if (fd < 0 || fstat(fd, &status) != 0) {
    return SystemError(path, "cannot open", errno);
  }
  if (S_ISDIR(status.st_mode)) {
    return AtPath(path, absl::InvalidArgumentError(
                            "this is a folder (directory), not a file"));
  }

  file->path_ = FixedPath(path);
  file->access_ = Access::Of(status);
  const size_t size = S_ISREG(status.st_mode) ? status.st_size : 0;
  if (size > limits.bytes) return TooLarge(path, limits.bytes);
  if (size > 0 && limits.may_map) {
    if (void* mapping = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd, 0);
        mapping != MAP_FAILED) {
      file->mapping_ = mapping;
      file->bytes_ = {static_cast<const char*>(mapping), size};
      return file;
    }
  }

  NK_RETURN_IF_ERROR(file->Read(path, limits, size));
  return file;
}

std::unique_ptr<InputFile> InputFile::Holding(std::string bytes) {
  std::unique_ptr<InputFile> file(new InputFile);
  file->bytes_ = file->held_ = std::move(bytes);
  return file;
}

absl::Status InputFile::Read(const std::string& path, const Limits& limits,
                             size_t known_size) {
  const uint64_t limit = std::min(
      limits.bytes, std::max<uint64_t>(limits.streamed_bytes, known_size));
  size_t size = 0;
  for (size_t room = 0;;) {
    if (size == room) {
      if (size == kFirstRoom && limits.objection != nullptr) {
        const std::string_view why = limits.objection({contents_, size});
        if (!why.empty()) return AtPath(path, absl::InvalidArgumentError(why));
      }
      room = std::min<uint64_t>(
          std::max({2 * room, kFirstRoom, known_size + 1}), limit + 1);
      void* grown = std::realloc(contents_, room);
      if (grown == nullptr) return SystemError(path, "cannot read", ENOMEM);
      contents_ = static_cast<char*>(grown);
      // Touching fresh pages one by one takes longer than the reading.
      const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
      if (known_size >= kFirstRoom) {
        madvise(contents_ + page - reinterpret_cast<uintptr_t>(grown) % page,
                room - page, MADV_HUGEPAGE);
      }
    }
    const ssize_t count =
        read(descriptor_.get(), contents_ + size, room - size);
    if (count == 0) break;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return SystemError(path, "cannot read", errno);
    size += static_cast<size_t>(count);
    if (size > limits.bytes) return TooLarge(path, limits.bytes);
    if (size > limit) {
      return AtPath(
          path,
          absl::ResourceExhaustedError(absl::StrCat(
              "more than the limit of ", limit,
              " bytes came through the pipe; a larger input must be a file")));
    }
  }
  bytes_ = {contents_, size};
  CloseDescriptor();
  return absl::OkStatus();
}

void InputFile::SetAside(std::string_view part) const {
  if (mapping_ == nullptr || all_parts_aside >= kMaxPartsAside) return;
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const auto offset = static_cast<size_t>(part.data() - bytes_.data());
  const size_t begin = (offset + page - 1) / page * page;
  const size_t end = (offset + part.size()) / page * page;
  if (begin >= end) return;
  ++all_parts_aside;
  ++parts_aside_;
  // Advice of its own keeps a fault next to the part from reaching into it.
  char* pages = static_cast<char*>(mapping_) + begin;
  madvise(pages, end - begin, MADV_SEQUENTIAL);
  madvise(pages, end - begin, MADV_DONTNEED);
}

void InputFile::Release() const {
  if (mapping_ != nullptr) madvise(mapping_, bytes_.size(), MADV_DONTNEED);
}

void InputFile::NoteProgress(size_t bytes) const {
  constexpr size_t kLeastWindow = size_t{1} << 22;
  constexpr size_t kWindows = 32;
  passed_bytes_ += bytes;
  if (passed_bytes_ > std::max(kLeastWindow, bytes_.size() / kWindows)) {
    passed_bytes_ = 0;
    Release();
  }
}

InputFile::~InputFile() {
  all_parts_aside -= parts_aside_;
  std::free(contents_);
  if (mapping_ != nullptr) munmap(mapping_, bytes_.size());
}

}  // namespace namekeep::file
