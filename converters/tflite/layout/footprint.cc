#include "namekeep/converters/tflite/layout/footprint.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "namekeep/converters/tflite/layout/annex.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/layout/zip_archive.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/converters/tflite/schema/validator.h"
#include "namekeep/support/arrays/position_sort.h"

namespace namekeep::tflite_format {

Footprint::Footprint(const Layout& layout)
    : layout_(layout),
      annex_(FindAnnex(layout)),
      fixed_(layout.file.size()),
      known_(0),
      suspects_(layout.file.size()) {
  if (!IsWhereAnnexesGo()) annex_ = {};
  Settle(CollectClaims());
  if (layout.survey.has_unknown) FindSuspects();
}

// Whatever else follows an annex may be found by its position. An unknown field
// is no obstacle: it is older than the annex, and so cannot lead into it.
bool Footprint::IsWhereAnnexesGo() const {
  bool meets_known = !annex_.empty() &&
                     Extent{annex_.end, layout_.end_before_zip()}
                             .In(layout_.file)
                             .find_first_not_of('\0') == std::string_view::npos;
  for (const OutsideData& data : layout_.outside) {
    if (data.extent.empty() || data.extent.begin < annex_.end) continue;
    if (annex_.size() % kOutsideAlignment != 0) return false;
    meets_known |= data.extent.begin == annex_.end;
  }
  return meets_known;
}

// Returns what a write may want to change, and takes all else as fixed.
internal::LargeVector<Footprint::Claim> Footprint::CollectClaims() {
  std::vector<Extent> dispatch_options;
  for (const OutsideData& data : layout_.outside) {
    if (data.kind == OutsideData::kBytecode) {
      dispatch_options.push_back(data.mention);
    }
  }
  std::sort(dispatch_options.begin(), dispatch_options.end());

  internal::LargeVector<Claim> claims;
  claims.reserve(2 * layout_.sites.size() + layout_.outside.size());
  const auto note = [&](Part part, Extent extent) {
    if (part == Part::kName && !annex_.Contains(extent.begin)) {
      flatbuffer_end_ = std::max(flatbuffer_end_, extent.end);
    }
    const bool may_change =
        part == Part::kBlob ? std::binary_search(dispatch_options.begin(),
                                                 dispatch_options.end(), extent)
                            : part != Part::kStructure && part != Part::kText;
    if (may_change) {
      claims.emplace_back(extent, part);
    } else {
      fixed_.Add(extent);
    }
  };
  VerifyModel(layout_.file, layout_.flavour, note).IgnoreError();
  for (const OutsideData& data : layout_.outside) {
    note(data.kind == OutsideData::kOptions ? Part::kBlob : Part::kStructure,
         data.extent);
  }
  for (const NameSite& site : layout_.sites) {
    if (!annex_.Contains(site.string)) continue;
    if (const uint32_t home = HomeOf(layout_.file, annex_, site.string);
        home != 0) {
      note(Part::kName, StringExtent(layout_.file, home));
    }
  }
  if (layout_.zip.has_value()) {
    for (const ZipArchive::Offset& offset : layout_.zip->offsets) {
      claims.emplace_back(offset.field, Part::kStructure);
    }
  }
  return claims;
}

// Different claims that overlap are both fixed, and so is one on fixed bytes.
void Footprint::Settle(internal::LargeVector<Claim> claims) {
  internal::SortByPosition(
      claims, [](const Claim& claim) { return claim.first.begin; });
  claims.erase(std::unique(claims.begin(), claims.end()), claims.end());
  uint64_t reach = 0;
  for (size_t i = 0; i < claims.size(); ++i) {
    const Extent extent = claims[i].first;
    if (extent.begin < reach ||
        (i + 1 < claims.size() && claims[i + 1].first.begin < extent.end)) {
      fixed_.Add(extent);
    }
    reach = std::max(reach, extent.end);
  }
  fixed_.Seal();
  known_ = fixed_;
  for (const Claim& claim : claims) known_.Add(claim.first);
  known_.Add(annex_);
  known_.Seal();
}

// Takes every word that is not known for an offset, as a conservative garbage
// collector does. An offset always leads forward, to a multiple of 4.
void Footprint::FindSuspects() {
  const uint64_t end = std::min(layout_.end_before_zip(), kMaxFlatBufferBytes);
  const auto examine = [&](uint64_t at) {
    const uint64_t distance = Load<uint32_t>(layout_.file, at);
    if (distance != 0 && distance % kWord == 0 &&
        at + distance + kWord <= end) {
      suspects_.Add({at + distance, at + distance + kWord});
    }
  };
  known_.ForEachGap({0, std::min(end, layout_.survey.end)}, [&](Extent gap) {
    for (uint64_t at = RoundUp(gap.begin, kWord); at + kWord <= gap.end;
         at += kWord) {
      examine(at);
    }
  });
}

Extent Footprint::RoomAt(uint32_t string) const {
  Extent room = StringExtent(layout_.file, string);
  const auto is_suspect = [&](uint64_t word) {
    return suspects_.Overlaps({word, word + kWord});
  };
  if (fixed_.Overlaps(room) || is_suspect(string)) return {};
  // No object starts with a whole word of spare bytes.
  const auto may_start_object = [&](uint64_t at) {
    return at % kWord == 0 && at + kWord <= layout_.file.size() &&
           is_suspect(at) && Load<uint32_t>(layout_.file, at) != UINT32_MAX;
  };
  const auto is_spare = [&](uint64_t at) {
    return at < layout_.end_before_zip() && layout_.file[at] == kSpareByte &&
           !known_.Overlaps({at, at + 1}) && !may_start_object(at);
  };
  while (is_spare(room.end)) ++room.end;
  // Spare bytes in that word could not be told from an object later.
  const uint64_t in_last_word = room.end % kWord;
  return in_last_word != 0 &&
                 suspects_.Overlaps({room.end - in_last_word, room.end})
             ? Extent()
             : room;
}

void Footprint::ForEachGap(uint64_t begin,
                           absl::FunctionRef<void(Extent)> visit) const {
  known_.ForEachGap({begin, layout_.end_before_zip()}, visit);
}

}  // namespace namekeep::tflite_format
