// Places in a file, and the little-endian numbers that stand there.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_EXTENT_H_
#define NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_EXTENT_H_

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <tuple>

#include "flatbuffers/flatbuffers.h"

namespace namekeep::tflite_format {

struct Extent {
  uint64_t begin = 0;
  uint64_t end = 0;

  uint64_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool Contains(uint64_t position) const {
    return begin <= position && position < end;
  }
  bool Overlaps(Extent other) const {
    return std::max(begin, other.begin) < std::min(end, other.end);
  }
  std::string_view In(std::string_view bytes) const {
    return bytes.substr(begin, size());
  }

  friend bool operator==(Extent a, Extent b) {
    return a.begin == b.begin && a.end == b.end;
  }
  friend bool operator<(Extent a, Extent b) {
    return std::tie(a.begin, a.end) < std::tie(b.begin, b.end);
  }
};

constexpr uint64_t RoundUp(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

// The largest power of two that divides `position`; 0 for 0.
constexpr uint64_t AlignmentAt(uint64_t position) {
  return position & (~position + 1);
}

// The number must lie within `bytes`, and need not be aligned.
template <typename T>
T Load(std::string_view bytes, uint64_t position) {
  T number;
  std::memcpy(&number, bytes.data() + position, sizeof(T));
  return flatbuffers::EndianScalar(number);
}

template <typename T>
void AppendNumber(std::string& bytes, T number) {
  number = flatbuffers::EndianScalar(number);
  bytes.append(reinterpret_cast<const char*>(&number), sizeof(T));
}

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_EXTENT_H_
