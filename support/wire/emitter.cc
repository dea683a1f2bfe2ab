#include "namekeep/support/wire/emitter.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace namekeep::wire {
namespace {

constexpr uint64_t kBufferBytes = uint64_t{1} << 19;
constexpr size_t kMaxHeaderBytes = 16;

// A tag and one number.
class Header {
 public:
  void AddVarint(uint64_t value, size_t min_size = 1) {
    for (size_t size = 1; value >= 0x80 || size < min_size;
         value >>= 7, ++size) {
      AddByte(value | 0x80);
    }
    AddByte(value);
  }
  void AddByte(uint64_t value) { bytes_[size_++] = static_cast<char>(value); }
  std::string_view bytes() const { return {bytes_.data(), size_}; }

 private:
  std::array<char, kMaxHeaderBytes> bytes_ = {};
  size_t size_ = 0;
};

// How many bytes to give `length`, where `old_length` had `old_size`. Some
// writers reserve 4 or 5 bytes for every length; less padding than that is kept
// as an amount. Either way, undoing an edit gives the same bytes again.
size_t LengthSize(uint64_t length, uint64_t old_length, size_t old_size) {
  constexpr size_t kLeastReserved = 4;
  constexpr size_t kMost = 5;
  const size_t padding = old_size - VarintSize(old_length);
  if (padding > 0 && old_size >= kLeastReserved) return old_size;
  return std::min(VarintSize(length) + padding, kMost);
}

}  // namespace

void Emitter::Float(uint32_t tag, float value) {
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  Header header;
  header.AddVarint(tag);
  for (int shift = 0; shift < 32; shift += 8) header.AddByte(bits >> shift);
  Fresh(header.bytes());
}

void Emitter::EndMeasuring(uint32_t tag, const Field* source,
                           const Outer& outer) {
  const bool unchanged =
      source != nullptr &&
      resume_ == source->payload.data() + source->payload.size();
  const uint64_t inner_size = std::exchange(size_, outer.size);
  resume_ = outer.resume;
  if (unchanged) {
    sizes_.resize(outer.slot + 1);
    return Copy(source->whole);
  }
  sizes_[outer.slot] =
      static_cast<uint32_t>(std::min(inner_size, kMaxMessageBytes));
  Length(tag, inner_size, source);
  size_ += inner_size;
}

void Emitter::PaddedLength(uint32_t tag, uint64_t length, const Field& source) {
  const size_t old_size = source.whole.size() - source.payload.size();
  size_t tag_size = 1;
  while (static_cast<unsigned char>(source.whole[tag_size - 1]) >= 0x80) {
    ++tag_size;
  }
  Header header;
  header.AddVarint(tag, tag_size);
  header.AddVarint(
      length, LengthSize(length, source.payload.size(), old_size - tag_size));
  Fresh(header.bytes());
}

void Emitter::StartWriting(Sink sink) {
  sink_.emplace(sink);
  buffer_.resize(std::min(size_, kBufferBytes) + kMaxHeaderBytes);
  cursor_ = buffer_.data();
  full_ = cursor_ + buffer_.size() - kMaxHeaderBytes;
}

void Emitter::Drain() {
  const auto size = static_cast<size_t>(cursor_ - buffer_.data());
  if (size > 0) (*sink_)({buffer_.data(), size});
  cursor_ = buffer_.data();
}

void Emitter::PutLong(std::string_view bytes) {
  Drain();
  if (static_cast<ptrdiff_t>(bytes.size()) > full_ - cursor_) {
    return (*sink_)(bytes);
  }
  cursor_ = std::copy(bytes.begin(), bytes.end(), cursor_);
}

void Emitter::Finish() {
  PutPending();
  Drain();
}

}  // namespace namekeep::wire
