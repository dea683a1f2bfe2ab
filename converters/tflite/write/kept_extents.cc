#include "namekeep/converters/tflite/write/kept_extents.h"

#include <algorithm>
#include <string>

namespace namekeep::tflite_format {
namespace {

// XNNPack reads this far past the end of weights.
constexpr uint64_t kSlackBytes = 16;

}  // namespace

KeptExtents::KeptExtents(const Layout& layout, std::vector<Extent> extents)
    : layout_(layout) {
  if (layout.zip.has_value()) {
    extents.push_back({layout.zip->begin, layout.file.size()});
  }
  std::sort(extents.begin(), extents.end());
  uint64_t end = 0;
  for (const Extent& extent : extents) {
    if (runs_.empty() || extent.begin > runs_.back().extent.end) {
      end += kSlackBytes;
      runs_.push_back({extent, end + (extent.begin - end) % kAlignment});
    }
    Run& run = runs_.back();
    run.extent.end = std::max(run.extent.end, extent.end);
    end = run.start + run.extent.size();
  }
}

uint64_t KeptExtents::Moved(uint64_t position) const {
  const auto after = std::partition_point(
      runs_.begin(), runs_.end(),
      [&](const Run& run) { return run.extent.begin <= position; });
  return after[-1].start + position - after[-1].extent.begin;
}

absl::Status KeptExtents::Apply(std::string_view front, Patch& patch) const {
  std::string filler(front);
  uint64_t old_end = 0;
  uint64_t end = 0;
  for (const Run& run : runs_) {
    patch.Replace({old_end, run.extent.begin},
                  filler.append(run.start - end, '\0'));
    filler.clear();
    old_end = run.extent.end;
    end = run.start + run.extent.size();
  }
  if (!layout_.zip.has_value()) {
    patch.Replace({old_end, layout_.file.size()},
                  filler.append(kSlackBytes, '\0'));
    return absl::OkStatus();
  }
  for (const ZipArchive::Offset& offset : layout_.zip->offsets) {
    std::string number;
    AppendNumber(number, front.size() + Moved(layout_.zip->begin) +
                             offset.target - layout_.zip->begin);
    if (number.find_first_not_of('\0', offset.field.size()) !=
        std::string::npos) {
      return absl::FailedPreconditionError(
          "the appended zip would move past 4 GiB, which its offsets cannot "
          "say");
    }
    patch.Replace(offset.field, number.substr(0, offset.field.size()));
  }
  return absl::OkStatus();
}

}  // namespace namekeep::tflite_format
