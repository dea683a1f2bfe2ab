#include "namekeep/converters/tflite/write/relocation.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "absl/numeric/bits.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/tflite/layout/dispatch_options.h"
#include "namekeep/converters/tflite/layout/footprint.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/layout/zip_archive.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/converters/tflite/write/patch.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::tflite_format {
namespace {

// What vector instructions and caches ask for.
constexpr uint64_t kUsualAlignment = 64;
constexpr uint64_t kZipAlignment = 16;

template <typename... Text>
absl::Status Refuse(const Text&... why) {
  return absl::FailedPreconditionError(absl::StrCat(why...));
}

absl::Status CorrectOutsideData(const Layout& layout,
                                const Footprint& footprint,
                                const Relocation& relocation, Patch& patch) {
  for (const OutsideData& data : layout.outside) {
    const uint64_t position = relocation.Moved(data.extent.begin);
    if (position == data.extent.begin) continue;
    if (!footprint.IsExclusive(data.mention)) {
      return Refuse(
          "the data at byte ", data.extent.begin,
          " would move, but the field that says where it is overlaps another");
    }
    if (data.kind != OutsideData::kBytecode) {
      patch.Store(data.mention.begin, position);
      continue;
    }
    const std::optional<std::string> options =
        WithBytecodeAt(data.mention.In(layout.file), position);
    if (!options.has_value()) {
      return Refuse(
          "the code at byte ", data.extent.begin,
          " would move, but its DISPATCH_OP has no room for the new position");
    }
    patch.Replace(data.mention, *options);
  }
  return absl::OkStatus();
}

absl::Status CorrectZip(const Layout& layout, const Footprint& footprint,
                        const Relocation& relocation, Patch& patch) {
  if (!layout.zip.has_value()) return absl::OkStatus();
  for (const ZipArchive::Offset& offset : layout.zip->offsets) {
    const uint64_t target = relocation.Moved(offset.target);
    if (!footprint.IsExclusive(offset.field)) {
      return Refuse("the appended zip's directory overlaps the model's data");
    }
    if (offset.field.size() == sizeof(uint64_t)) {
      patch.Store(offset.field.begin, target);
    } else if (target < UINT32_MAX) {
      patch.Store(offset.field.begin, static_cast<uint32_t>(target));
    } else {
      return Refuse(
          "the appended zip would move past 4 GiB, which its offsets cannot "
          "say");
    }
  }
  return absl::OkStatus();
}

// Only a custom operator can know of a position that namekeep does not.
absl::Status CheckStrayData(const Layout& layout, const Footprint& footprint,
                            const Relocation& relocation) {
  absl::Status status;
  if (!layout.has_custom_operator) return status;
  constexpr std::array<char, 2> kBlanks = {'\0', kSpareByte};
  footprint.ForEachGap(layout.survey.end_without_names, [&](Extent gap) {
    if (!status.ok() || relocation.Moved(gap.end - 1) == gap.end - 1 ||
        gap.In(layout.file)
                .find_first_not_of(kBlanks.data(), 0, kBlanks.size()) ==
            std::string_view::npos) {
      return;
    }
    status = Refuse("the ", gap.size(), " bytes from byte ", gap.begin,
                    " would move; no known field refers to them, and a custom "
                    "operator may find them by their position");
  });
  const uint64_t last = layout.end_before_zip() - 1;
  if (status.ok() && layout.has_unreadable_dispatch &&
      relocation.Moved(last) != last) {
    return Refuse(
        "the model's data would move, but a DISPATCH_OP has options of an "
        "unknown form, which may say where its code is");
  }
  return status;
}

}  // namespace

std::vector<uint64_t> AnnexPlaces(const Layout& layout,
                                  uint64_t flatbuffer_end) {
  std::vector<uint64_t> places = {layout.end_before_zip()};
  uint64_t first_outside = places.front();
  for (const OutsideData& data : layout.outside) {
    if (data.extent.end > flatbuffer_end && !data.extent.empty()) {
      first_outside = std::min(first_outside, data.extent.begin);
    }
  }
  if (first_outside < places.front() && first_outside >= flatbuffer_end) {
    places.push_back(first_outside);
  }
  const auto cuts_data = [&](uint64_t place) {
    return std::any_of(layout.outside.begin(), layout.outside.end(),
                       [&](const OutsideData& data) {
                         return data.extent.begin < place &&
                                place < data.extent.end;
                       });
  };
  places.erase(std::remove_if(places.begin(), places.end(), cuts_data),
               places.end());
  return places;
}

uint64_t AnnexAlignment(const Layout& layout, uint64_t insertion) {
  for (const OutsideData& data : layout.outside) {
    if (data.extent.begin >= insertion && !data.extent.empty()) {
      return kOutsideAlignment;
    }
  }
  return layout.zip.has_value() || layout.awaits_zip ? kZipAlignment : kWord;
}

uint64_t FrontAlignment(const Layout& layout) {
  uint64_t alignment = kUsualAlignment;
  for (const OutsideData& data : layout.outside) {
    alignment = std::max(alignment, AlignmentAt(data.extent.begin));
  }
  // A small buffer that starts a page does so by chance.
  for (const Table buffer : layout.model().List<Table>(ModelTable::kBuffers)) {
    const Extent data = layout.ExtentOf(buffer.Bytes(BufferTable::kData));
    alignment = std::max(alignment, std::min(AlignmentAt(data.begin),
                                             absl::bit_floor(data.size())));
  }
  return std::min(alignment, kOutsideAlignment);
}

absl::Status CorrectPositions(const Layout& layout, const Footprint& footprint,
                              const Relocation& relocation, Patch& patch) {
  NK_RETURN_IF_ERROR(CheckStrayData(layout, footprint, relocation));
  NK_RETURN_IF_ERROR(CorrectOutsideData(layout, footprint, relocation, patch));
  return CorrectZip(layout, footprint, relocation, patch);
}

}  // namespace namekeep::tflite_format
