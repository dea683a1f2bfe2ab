#ifndef NAMEKEEP_SUPPORT_WIRE_EMITTER_H_
#define NAMEKEEP_SUPPORT_WIRE_EMITTER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::wire {

// Protobuf's limit on the size of a message.
inline constexpr uint64_t kMaxMessageBytes = INT32_MAX;

using Sink = absl::FunctionRef<void(std::string_view)>;

// Streams an encoding that is part new fields and part spans of a source.
//
// A message's length precedes it, so the caller makes the same calls twice:
// once to measure, then, after StartWriting, to write. A message that comes out
// equal to its source is copied whole the second time, without running its
// body, and neighbouring spans reach the sink as one.
class Emitter {
 public:
  Emitter() = default;
  Emitter(const Emitter&) = delete;
  Emitter& operator=(const Emitter&) = delete;
  ~Emitter() = default;

  // The size of all that was measured.
  uint64_t size() const { return size_; }

  // Requires size() <= kMaxMessageBytes. `sink` must last until Finish.
  void StartWriting(Sink sink);
  void Finish();

  // `bytes` are whole fields, and must last until Finish.
  void Copy(std::string_view bytes) {
    if (!sink_.has_value()) {
      size_ += bytes.size();
      resume_ = resume_ == bytes.data() ? bytes.data() + bytes.size() : nullptr;
    } else if (pending_.data() + pending_.size() == bytes.data()) {
      pending_ = {pending_.data(), pending_.size() + bytes.size()};
    } else {
      PutPending();
      pending_ = bytes;
    }
  }

  // A hint that the source goes on much as in `field`, and is needed for
  // writing but not for measuring.
  void ExpectBeyond(std::string_view field) const {
    constexpr size_t kLineBytes = 64;
    if (!sink_.has_value()) return;
    for (size_t i = 0; i < std::min(field.size(), 4 * kLineBytes);
         i += kLineBytes) {
      PrefetchBeyond(field.substr(i));
    }
  }

  void Varint(uint32_t tag, uint64_t value) {
    if (!sink_.has_value()) {
      return Count(VarintSize(tag) + VarintSize(value));
    }
    PutPending();
    if (cursor_ > full_) Drain();
    cursor_ = PutVarint(PutVarint(cursor_, tag), value);
  }
  void Float(uint32_t tag, float value);

  void Bytes(uint32_t tag, std::string_view bytes) {
    if (!sink_.has_value()) return Count(ShortestFieldSize(tag, bytes.size()));
    Varint(tag, bytes.size());
    Put(bytes);
  }

  // Copies `source`, the field in whose place this stands, if it says the same.
  // It may be null.
  void Bytes(uint32_t tag, std::string_view bytes, const Field* source) {
    if (source != nullptr && source->payload == bytes) {
      return Copy(source->whole);
    }
    Length(tag, bytes.size(), source);
    Fresh(bytes);
  }

  // `body` emits the message's fields. `source` is as above, or null.
  template <typename Body>
  void Message(uint32_t tag, const Field* source, const Body& body) {
    if (sink_.has_value()) {
      const uint32_t size = sizes_[next_size_++];
      if (source != nullptr && size == kUnchanged) return Copy(source->whole);
      Length(tag, size, source);
      body();
      return;
    }
    const Outer outer = BeginMeasuring(source);
    body();
    EndMeasuring(tag, source, outer);
  }

 private:
  static constexpr uint32_t kUnchanged = UINT32_MAX;

  struct Outer {
    size_t slot;
    uint64_t size;
    const char* resume;
  };

  Outer BeginMeasuring(const Field* source) {
    sizes_.push_back(kUnchanged);
    return {sizes_.size() - 1, std::exchange(size_, 0),
            std::exchange(
                resume_, source != nullptr ? source->payload.data() : nullptr)};
  }
  void EndMeasuring(uint32_t tag, const Field* source, const Outer& outer);

  void Length(uint32_t tag, uint64_t length, const Field* source) {
    if (source == nullptr ||
        source->whole.size() ==
            ShortestFieldSize(tag, source->payload.size())) {
      return Varint(tag, length);
    }
    PaddedLength(tag, length, *source);
  }
  void PaddedLength(uint32_t tag, uint64_t length, const Field& source);

  void Fresh(std::string_view bytes) {
    if (!sink_.has_value()) return Count(bytes.size());
    PutPending();
    Put(bytes);
  }
  void Count(size_t fresh_bytes) {
    size_ += fresh_bytes;
    resume_ = nullptr;
  }

  static char* PutVarint(char* place, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
      *place++ = static_cast<char>(value | 0x80);
    }
    *place = static_cast<char>(value);
    return place + 1;
  }
  void PutPending() {
    if (!pending_.empty()) Put(std::exchange(pending_, {}));
  }
  void Put(std::string_view bytes) {
    if (static_cast<ptrdiff_t>(bytes.size()) > full_ - cursor_) {
      return PutLong(bytes);
    }
    cursor_ = std::copy(bytes.begin(), bytes.end(), cursor_);
  }
  void PutLong(std::string_view bytes);
  void Drain();

  std::vector<uint32_t> sizes_;  // Of each message, in the order they begin.
  uint64_t size_ = 0;
  // While the message so far equals the start of its source: where that ends.
  const char* resume_ = nullptr;

  std::optional<Sink> sink_;
  size_t next_size_ = 0;
  std::string_view pending_;
  std::vector<char> buffer_;  // Spares the sink a call for each small piece.
  char* cursor_ = nullptr;
  char* full_ = nullptr;  // Past it, the buffer has room for one Varint.
};

}  // namespace namekeep::wire

#endif  // NAMEKEEP_SUPPORT_WIRE_EMITTER_H_
