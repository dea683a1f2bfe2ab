#include "namekeep/converters/tflite/write/patch.h"

#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/support/arrays/position_sort.h"

namespace namekeep::tflite_format {

void Patch::Replace(Extent extent, std::string_view bytes) {
  changes_.push_back({extent, {bytes_.size(), bytes_.size() + bytes.size()}});
  bytes_ += bytes;
}

void Patch::Write(absl::FunctionRef<void(std::string_view)> sink) {
  internal::SortByPosition(
      changes_, [](const Change& change) { return change.in_file.begin; });
  uint64_t done = 0;
  for (const Change& change : changes_) {
    if (change.in_file.begin < done) continue;
    sink(Extent{done, change.in_file.begin}.In(file_));
    sink(change.in_bytes.In(bytes_));
    done = change.in_file.end;
  }
  sink(file_.substr(done));
  if (!tail_.empty()) sink(tail_);
}

}  // namespace namekeep::tflite_format
