#ifndef NAMEKEEP_CONVERTERS_FILE_SHARING_LIMIT_H_
#define NAMEKEEP_CONVERTERS_FILE_SHARING_LIMIT_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"

namespace namekeep::file {

// Parts of a file may be referred to many times, so a small file can stand for
// a huge model. This bounds the bytes that it may unfold to; a file that shares
// nothing stays far below.
class SharingLimit {
 public:
  // A part up to this size costs no more than the reference to it.
  static constexpr uint64_t kShortBytes = 256;

  explicit SharingLimit(uint64_t file_bytes)
      : left_(kFreeBytes + kBytesPerFileByte * file_bytes) {}

  // False once the limit is passed.
  bool Spend(uint64_t bytes) {
    if (bytes > left_) return false;
    left_ -= bytes;
    return true;
  }
  bool SpendIfLong(uint64_t bytes) {
    return bytes <= kShortBytes || Spend(bytes);
  }
  // For weights, which those who read them know again by their address.
  bool SpendOnce(std::string_view part) {
    const Place place(part.data(), part.size());
    if (part.size() <= kShortBytes || seen_.contains(place)) return true;
    return Spend(part.size()) && seen_.insert(place).second;
  }

 private:
  static constexpr uint64_t kFreeBytes = uint64_t{1} << 24;
  static constexpr uint64_t kBytesPerFileByte = 4;
  using Place = std::pair<const void*, size_t>;

  uint64_t left_;
  absl::flat_hash_set<Place> seen_;
};

}  // namespace namekeep::file

#endif  // NAMEKEEP_CONVERTERS_FILE_SHARING_LIMIT_H_
