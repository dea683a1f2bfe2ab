#include "namekeep/converters/tflite/layout/annex.h"

#include <algorithm>

#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/support/arrays/array_allocator.h"

namespace namekeep::tflite_format {
namespace {

constexpr std::string_view kMagic = "namekeep";
constexpr uint64_t kHeaderBytes = kMagic.size() + kWord + kWord;

// Empty unless `string` is the first of an annex.
Extent AnnexStartingWith(std::string_view file, uint64_t string) {
  if (string < kHeaderBytes + kWord) return {};
  const uint64_t header = string - kWord - kHeaderBytes;
  if (file.substr(header, kMagic.size()) != kMagic) return {};
  const uint64_t zeros = Load<uint32_t>(file, header + kMagic.size());
  const uint64_t size = Load<uint32_t>(file, header + kMagic.size() + kWord);
  if (zeros >= kWord || zeros > header ||
      size < zeros + kHeaderBytes + kWord + kWord) {
    return {};
  }
  return {header - zeros, header - zeros + size};
}

}  // namespace

Extent FindAnnex(const Layout& layout) {
  Extent annex;
  for (const NameSite& site : layout.sites) {
    annex = std::max(annex, AnnexStartingWith(layout.file, site.string));
  }
  if (annex.begin < layout.survey.end_without_names ||
      annex.end < layout.survey.end || annex.end > layout.end_before_zip()) {
    return {};
  }
  for (const NameSite& site : layout.sites) {
    if (site.string != 0 && site.string < annex.begin &&
        StringExtent(layout.file, site.string).end > annex.begin) {
      return {};
    }
  }
  for (const OutsideData& data : layout.outside) {
    if (data.extent.begin < annex.end && data.extent.end > annex.begin) {
      return {};
    }
  }
  return annex;
}

uint32_t HomeOf(std::string_view file, Extent annex, uint32_t string) {
  const uint32_t distance = Load<uint32_t>(file, string - kWord);
  if (distance == 0 || distance >= string || distance % kWord != 0) return 0;
  const uint32_t home = string - distance;
  const Extent extent = StringExtent(file, home);
  return extent.end <= annex.begin &&
                 extent.size() <= kWord + kMaxNameBytes + 1 &&
                 file[extent.end - 1] == '\0'
             ? home
             : 0;
}

uint64_t AnnexBuilder::Add(std::string_view text, uint32_t home) {
  entries_.emplace_back(text, home);
  return std::exchange(entry_bytes_, entry_bytes_ + kWord + kWord +
                                         RoundUp(text.size() + 1, kWord));
}

uint64_t AnnexBuilder::PositionOf(uint64_t number, uint64_t begin) {
  return RoundUp(begin, kWord) + kHeaderBytes + number + kWord;
}

uint64_t AnnexBuilder::SizeAt(uint64_t begin, uint64_t alignment) const {
  if (entries_.empty()) return 0;
  return RoundUp(RoundUp(begin, kWord) - begin + kHeaderBytes + entry_bytes_,
                 alignment);
}

std::string AnnexBuilder::Build(uint64_t begin, uint64_t alignment) const {
  std::string bytes;
  if (entries_.empty()) return bytes;
  const uint64_t size = SizeAt(begin, alignment);
  bytes.reserve(size);
  internal::AdviseHugePages(bytes.data(), size);
  const uint64_t zeros = RoundUp(begin, kWord) - begin;
  bytes.append(zeros, '\0').append(kMagic);
  AppendNumber(bytes, static_cast<uint32_t>(zeros));
  AppendNumber(bytes, static_cast<uint32_t>(size));
  for (const auto& [text, home] : entries_) {
    const uint64_t string = begin + bytes.size() + kWord;
    AppendNumber(bytes, static_cast<uint32_t>(home == 0 ? 0 : string - home));
    AppendNumber(bytes, static_cast<uint32_t>(text.size()));
    bytes.append(text).append(kWord - text.size() % kWord, '\0');
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace namekeep::tflite_format
