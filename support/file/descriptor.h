#ifndef NAMEKEEP_SUPPORT_FILE_DESCRIPTOR_H_
#define NAMEKEEP_SUPPORT_FILE_DESCRIPTOR_H_

#include <unistd.h>

#include <utility>

namespace namekeep::file {

// Owns a file descriptor; a negative one is none.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) close(fd_);
  }

  bool is_open() const { return fd_ >= 0; }
  int get() const { return fd_; }

 private:
  int fd_ = -1;
};

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_FILE_DESCRIPTOR_H_
