#ifndef NAMEKEEP_CONVERTERS_TFLITE_PATCH_H_
#define NAMEKEEP_CONVERTERS_TFLITE_PATCH_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "namekeep/converters/tflite/extent.h"

namespace namekeep::tflite_format {

// Changes to a file, which is never held in memory as a whole.
class Patch {
 public:
  explicit Patch(std::string_view file) : file_(file) {}

  // Extents must be apart, or be the same change again. An empty one inserts.
  void Replace(Extent extent, std::string_view bytes);
  template <typename T>
  void Store(uint64_t position, T number) {
    const size_t start = bytes_.size();
    AppendNumber(bytes_, number);
    changes_.push_back(
        {{position, position + sizeof(T)}, {start, bytes_.size()}});
  }

  void Write(absl::FunctionRef<void(std::string_view)> sink);

 private:
  struct Change {
    Extent in_file;
    Extent in_bytes;
  };

  std::string_view file_;
  std::string bytes_;
  std::vector<Change> changes_;
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_PATCH_H_
