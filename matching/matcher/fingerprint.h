#ifndef NAMEKEEP_MATCHING_MATCHER_FINGERPRINT_H_
#define NAMEKEEP_MATCHING_MATCHER_FINGERPRINT_H_

#include <cstdint>
#include <cstring>
#include <string_view>

#include "absl/numeric/bits.h"

namespace namekeep::matching {

// 64 bits that stand for some content. A change of one word always changes
// them. Unlike abseil's hash, all the bits count for short input too.
class Fingerprint {
 public:
  Fingerprint& Add(uint64_t word) {
    state_ =
        absl::rotl(state_ ^ word * 0x9E3779B97F4A7C15, 29) * 0xD6E8FEB86659FD93;
    state_ ^= state_ >> 32;
    return *this;
  }

  Fingerprint& AddBytes(std::string_view bytes) {
    Add(bytes.size());
    uint64_t word = 0;
    for (; bytes.size() >= sizeof(word); bytes.remove_prefix(sizeof(word))) {
      std::memcpy(&word, bytes.data(), sizeof(word));
      Add(word);
    }
    word = 0;
    for (const char byte : bytes) word = word << 8 | static_cast<uint8_t>(byte);
    return Add(word);
  }

  uint64_t value() const { return state_; }

 private:
  uint64_t state_ = 0x243F6A8885A308D3;
};

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_FINGERPRINT_H_
