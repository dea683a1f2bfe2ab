#include "namekeep/converters/tflite/layout/zip_archive.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::tflite_format {
namespace {

// The records of a zip, and where in each its fields stand.
struct LocalHeader {
  static constexpr std::string_view kMagic = "PK\3\4";
  static constexpr uint64_t kNameSize = 26;
  static constexpr uint64_t kExtraSize = 28;
  static constexpr uint64_t kBytes = 30;
};
struct DirectoryEntry {
  static constexpr std::string_view kMagic = "PK\1\2";
  static constexpr uint64_t kStoredSize = 20;
  static constexpr uint64_t kFullSize = 24;
  static constexpr uint64_t kNameSize = 28;
  static constexpr uint64_t kExtraSize = 30;
  static constexpr uint64_t kCommentSize = 32;
  static constexpr uint64_t kOffset = 42;
  static constexpr uint64_t kBytes = 46;
};
struct EndRecord {
  static constexpr std::string_view kMagic = "PK\5\6";
  static constexpr uint64_t kCount = 10;
  static constexpr uint64_t kSize = 12;
  static constexpr uint64_t kOffset = 16;
  static constexpr uint64_t kCommentSize = 20;
  static constexpr uint64_t kBytes = 22;
};
struct EndRecord64 {
  static constexpr std::string_view kMagic = "PK\6\6";
  static constexpr uint64_t kCount = 32;
  static constexpr uint64_t kSize = 40;
  static constexpr uint64_t kOffset = 48;
  static constexpr uint64_t kBytes = 56;
};
struct Locator64 {
  static constexpr std::string_view kMagic = "PK\6\7";
  static constexpr uint64_t kOffset = 8;
  static constexpr uint64_t kBytes = 20;
};
constexpr uint16_t kZip64Extra = 1;
constexpr uint32_t kSeeZip64 = UINT32_MAX;
// The longest comment, and the record before it.
constexpr uint64_t kSearchBytes = UINT16_MAX + EndRecord::kBytes;

absl::Status Damaged(std::string_view what, uint64_t position) {
  return absl::InvalidArgumentError(absl::StrCat(
      "the appended zip of associated files is damaged or cut off: ", what,
      " (at byte ", position, ")"));
}

class ZipReader {
 public:
  ZipReader(std::string_view file, uint64_t floor)
      : file_(file), floor_(floor) {}

  absl::StatusOr<ZipArchive> Read(uint64_t end) && {
    NK_RETURN_IF_ERROR(ReadEndRecords(end));
    zip_.begin = directory_.begin;
    uint64_t count = 0;
    for (uint64_t at = directory_.begin; at < directory_.end; ++count) {
      NK_ASSIGN_OR_RETURN(at, ReadEntry(at));
    }
    // Some writers let the 16-bit count wrap.
    if (static_cast<uint16_t>(count) != static_cast<uint16_t>(count_)) {
      return Damaged("its directory has the wrong number of entries", end);
    }
    return std::move(zip_);
  }

 private:
  template <typename Record>
  bool Has(uint64_t at, uint64_t limit) const {
    return at >= floor_ && at <= limit && limit - at >= Record::kBytes &&
           absl::StartsWith(file_.substr(at), Record::kMagic);
  }

  uint64_t Short(uint64_t at) const { return Load<uint16_t>(file_, at); }
  uint64_t Number(Extent field) const {
    return field.size() == 8 ? Load<uint64_t>(file_, field.begin)
                             : Load<uint32_t>(file_, field.begin);
  }
  static Extent Narrow(uint64_t at) { return {at, at + 4}; }
  static Extent Wide(uint64_t at) { return {at, at + 8}; }

  absl::Status ReadEndRecords(uint64_t end) {
    if (!Has<EndRecord>(end, file_.size()) ||
        Short(end + EndRecord::kCommentSize) >
            file_.size() - end - EndRecord::kBytes) {
      return Damaged("its end record is incomplete", end);
    }
    Extent offset = Narrow(end + EndRecord::kOffset);
    uint64_t size = Number(Narrow(end + EndRecord::kSize));
    count_ = Short(end + EndRecord::kCount);
    std::vector<Extent> offsets;
    if (Number(offset) != kSeeZip64) offsets.push_back(offset);

    if (const uint64_t locator = end - Locator64::kBytes;
        Has<Locator64>(locator, end)) {
      end = locator - EndRecord64::kBytes;
      if (!Has<EndRecord64>(end, locator)) {
        return Damaged("its zip64 end record is missing", locator);
      }
      zip_.offsets.push_back({Wide(locator + Locator64::kOffset), end});
      offset = offsets.emplace_back(Wide(end + EndRecord64::kOffset));
      size = Number(Wide(end + EndRecord64::kSize));
      count_ = Number(Wide(end + EndRecord64::kCount));
    }
    if (size > end - floor_) return Damaged("its directory is too large", end);
    directory_ = {end - size, end};
    if (floor_ != 0 && Number(offset) > directory_.begin) {
      return Damaged("its end record leads past its directory", offset.begin);
    }
    skew_ = directory_.begin - Number(offset);
    for (const Extent field : offsets) {
      zip_.offsets.push_back({field, directory_.begin});
    }
    return absl::OkStatus();
  }

  // Moves each field that says so to its place in the zip64 extra.
  bool Widen(Extent extras, absl::Span<Extent> fields) const {
    while (extras.size() >= 4 && Short(extras.begin) != kZip64Extra) {
      extras.begin =
          std::min(extras.end, extras.begin + 4 + Short(extras.begin + 2));
    }
    uint64_t next = extras.begin + 4;
    for (Extent& field : fields) {
      if (Number(field) != kSeeZip64) continue;
      field = Wide(next);
      next = field.end;
      if (next > extras.end) return false;
    }
    return true;
  }

  // Returns where the next entry starts.
  absl::StatusOr<uint64_t> ReadEntry(uint64_t at) {
    if (!Has<DirectoryEntry>(at, directory_.end)) {
      return Damaged("expected an entry of its directory", at);
    }
    const Extent name = {
        at + DirectoryEntry::kBytes,
        at + DirectoryEntry::kBytes + Short(at + DirectoryEntry::kNameSize)};
    const Extent extras = {name.end,
                           name.end + Short(at + DirectoryEntry::kExtraSize)};
    const uint64_t next = extras.end + Short(at + DirectoryEntry::kCommentSize);
    std::array<Extent, 3> fields = {Narrow(at + DirectoryEntry::kFullSize),
                                    Narrow(at + DirectoryEntry::kStoredSize),
                                    Narrow(at + DirectoryEntry::kOffset)};
    if (next > directory_.end || !Widen(extras, absl::MakeSpan(fields))) {
      return Damaged("an entry of its directory is incomplete", at);
    }

    const uint64_t header = Number(fields[2]) + skew_;
    const auto lost = [&](std::string_view why) {
      return Damaged(absl::StrCat("the file ", Quote(name.In(file_)), why), at);
    };
    if (!Has<LocalHeader>(header, directory_.begin)) {
      return lost(" is not where the directory says");
    }
    const uint64_t data = header + LocalHeader::kBytes +
                          Short(header + LocalHeader::kNameSize) +
                          Short(header + LocalHeader::kExtraSize);
    if (data > directory_.begin ||
        Number(fields[1]) > directory_.begin - data) {
      return lost(" runs into the directory");
    }
    zip_.begin = std::min(zip_.begin, header);
    zip_.offsets.push_back({fields[2], header});
    return next;
  }

  std::string_view file_;
  uint64_t floor_;
  Extent directory_;
  uint64_t count_ = 0;
  uint64_t skew_ = 0;  // By how much every offset is too small.
  ZipArchive zip_;
};

}  // namespace

absl::StatusOr<std::optional<ZipArchive>> FindZipArchive(
    std::string_view file, uint64_t flatbuffer_end, uint64_t data_end) {
  std::string_view rest = file.substr(data_end);
  const size_t skipped =
      rest.size() - std::min<size_t>(rest.size(), kSearchBytes);
  if (const size_t found = rest.substr(skipped).rfind(EndRecord::kMagic);
      found != std::string_view::npos) {
    NK_ASSIGN_OR_RETURN(
        ZipArchive zip,
        ZipReader(file, flatbuffer_end).Read(data_end + skipped + found));
    return zip;
  }
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of('\0')));
  const bool is_stump =
      !rest.empty() && (absl::StartsWith(LocalHeader::kMagic, rest) ||
                        absl::StartsWith(EndRecord::kMagic, rest));
  if (is_stump ||
      absl::StrContains(rest.substr(0, kSearchBytes), LocalHeader::kMagic)) {
    return Damaged("it has no end record", file.size());
  }
  return std::nullopt;
}

bool HasZipMark(std::string_view bytes) {
  return absl::StrContains(bytes, LocalHeader::kMagic) ||
         absl::StrContains(bytes, EndRecord::kMagic);
}

}  // namespace namekeep::tflite_format
