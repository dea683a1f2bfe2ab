#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_PATCH_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_PATCH_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/support/arrays/array_allocator.h"

namespace namekeep::tflite_format {

// Changes to a file, which is never held in memory as a whole.
class Patch {
 public:
  explicit Patch(std::string_view file) : file_(file) {}

  // Room that stays untouched costs nothing, and growing would cost a copy.
  void Reserve(size_t changes, size_t bytes) {
    changes_.reserve(changes);
    bytes_.reserve(bytes);
    internal::AdviseHugePages(bytes_.data(), bytes);
  }

  // Extents must be apart, or be the same change again. An empty one inserts.
  void Replace(Extent extent, std::string_view bytes);
  template <typename T>
  void Store(uint64_t position, T number) {
    const size_t start = bytes_.size();
    AppendNumber(bytes_, number);
    changes_.push_back(
        {{position, position + sizeof(T)}, {start, bytes_.size()}});
  }

  // Puts `bytes` behind all else.
  void Append(std::string bytes) { tail_ = std::move(bytes); }

  bool empty() const { return changes_.empty() && tail_.empty(); }

  // Keeps the file's owner alive.
  void Hold(std::shared_ptr<const void> owner) { owner_ = std::move(owner); }

  void Write(absl::FunctionRef<void(std::string_view)> sink);

 private:
  struct Change {
    Extent in_file;
    Extent in_bytes;

    friend bool operator<(const Change& a, const Change& b) {
      return a.in_file < b.in_file;
    }
  };

  std::string_view file_;
  std::shared_ptr<const void> owner_;
  std::string bytes_;
  std::string tail_;
  internal::LargeVector<Change> changes_;
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_PATCH_H_
