#include "namekeep/support/file/input_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/support/file/path_error.h"

namespace namekeep::file {
namespace {

constexpr size_t kReadBytes = size_t{1} << 16;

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
    const std::string& path, uint64_t max_bytes) {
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

  if (S_ISREG(status.st_mode) && status.st_size > 0) {
    const auto size = static_cast<size_t>(status.st_size);
    if (size > max_bytes) return TooLarge(path, max_bytes);
    if (void* mapping = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd, 0);
        mapping != MAP_FAILED) {
      file->mapping_ = mapping;
      file->bytes_ = {static_cast<const char*>(mapping), size};
      return file;
    }
  }

  std::vector<char> chunk(kReadBytes);
  while (const ssize_t count = read(fd, chunk.data(), chunk.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return SystemError(path, "cannot read", errno);
    file->contents_.append(chunk.data(), static_cast<size_t>(count));
    if (file->contents_.size() > max_bytes) return TooLarge(path, max_bytes);
  }
  file->bytes_ = file->contents_;
  return file;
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

InputFile::~InputFile() {
  all_parts_aside -= parts_aside_;
  if (mapping_ != nullptr) munmap(mapping_, bytes_.size());
}

}  // namespace namekeep::file
