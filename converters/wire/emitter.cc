#include "namekeep/converters/wire/emitter.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace namekeep::wire {
namespace {

// A tag and one number.
class Header {
 public:
  void AddVarint(uint64_t value) {
    for (; value >= 0x80; value >>= 7) AddByte(value | 0x80);
    AddByte(value);
  }
  void AddByte(uint64_t value) { bytes_[size_++] = static_cast<char>(value); }
  std::string_view bytes() const { return {bytes_.data(), size_}; }

 private:
  std::array<char, 16> bytes_ = {};
  size_t size_ = 0;
};

}  // namespace

void Emitter::Varint(uint32_t tag, uint64_t value) {
  Header header;
  header.AddVarint(tag);
  header.AddVarint(value);
  Fresh(header.bytes());
}

void Emitter::Float(uint32_t tag, float value) {
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  Header header;
  header.AddVarint(tag);
  for (int shift = 0; shift < 32; shift += 8) header.AddByte(bits >> shift);
  Fresh(header.bytes());
}

void Emitter::Bytes(uint32_t tag, std::string_view bytes, const Field* source) {
  if (source != nullptr && source->payload == bytes) return Copy(source->whole);
  Varint(tag, bytes.size());
  Fresh(bytes);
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
  Varint(tag, inner_size);
  size_ += inner_size;
}

void Emitter::Fresh(std::string_view bytes) {
  if (!sink_.has_value()) {
    size_ += bytes.size();
    resume_ = nullptr;
    return;
  }
  Flush();
  if (!bytes.empty()) (*sink_)(bytes);
}

void Emitter::Flush() {
  if (sink_.has_value() && !pending_.empty()) {
    (*sink_)(std::exchange(pending_, {}));
  }
}

}  // namespace namekeep::wire
