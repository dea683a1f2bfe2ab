#include "namekeep/converters/names/side_files/flat_table.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "flatbuffers/flatbuffers.h"

namespace namekeep::name_files {
namespace {

using flatbuffers::Offset;
using FlatTable = flatbuffers::Table;

constexpr flatbuffers::voffset_t kEntriesField = 4;
constexpr flatbuffers::voffset_t kKeyField = 4;
constexpr flatbuffers::voffset_t kValueField = 6;
constexpr size_t kMaxFlatTableBytes = size_t{1} << 30;

// Whether it is sound, and has no field past `last`.
bool HasOnly(const FlatTable& table, flatbuffers::voffset_t last,
             flatbuffers::Verifier& verifier) {
  return table.VerifyTableStart(verifier) && verifier.EndTable() &&
         flatbuffers::ReadScalar<flatbuffers::voffset_t>(table.GetVTable()) <=
             last + sizeof last;
}

}  // namespace

bool StartsLikeFlatTable(std::string_view bytes) {
  constexpr std::string_view kUpperBytes("\0\0\0", 3);
  return bytes.size() > 4 && bytes.substr(1, 3) == kUpperBytes;
}

absl::StatusOr<std::vector<FlatEntry>> ReadFlatTable(std::string_view bytes) {
  const auto refuse = [](const auto&... why) {
    return absl::InvalidArgumentError(absl::StrCat(
        "this is binary, but no whole calibration.flatbuffers: ", why...));
  };
  if (bytes.size() > kMaxFlatTableBytes) {
    return refuse("it passes the limit of 1 GiB");
  }
  const std::vector<uint8_t> aligned(bytes.begin(), bytes.end());
  flatbuffers::Verifier::Options options;
  options.max_tables = static_cast<flatbuffers::uoffset_t>(bytes.size());
  flatbuffers::Verifier verifier(aligned.data(), aligned.size(), options);
  if (verifier.VerifyOffset<flatbuffers::uoffset_t>(0) == 0) {
    return refuse("its first offset leads out of the file");
  }
  const auto& root = *flatbuffers::GetRoot<FlatTable>(aligned.data());
  using List = flatbuffers::Vector<Offset<FlatTable>>;
  if (!HasOnly(root, kEntriesField, verifier) ||
      !root.VerifyOffsetRequired(verifier, kEntriesField) ||
      !verifier.VerifyVector(root.GetPointer<const List*>(kEntriesField))) {
    return refuse("its root is damaged, or is not one list");
  }
  const List& list = *root.GetPointer<const List*>(kEntriesField);
  std::vector<FlatEntry> entries;
  size_t text_bytes = 0;
  for (flatbuffers::uoffset_t i = 0; i < list.size(); ++i) {
    const auto read = [&](flatbuffers::voffset_t field, std::string& text) {
      if (!list[i]->VerifyOffsetRequired(verifier, field)) return false;
      const auto* string =
          list[i]->GetPointer<const flatbuffers::String*>(field);
      if (!verifier.VerifyString(string)) return false;
      text = string->str();
      text_bytes += text.size();
      return true;
    };
    FlatEntry& entry = entries.emplace_back();
    const auto place =
        static_cast<size_t>(list.Data() - aligned.data()) + i * sizeof i;
    if (verifier.VerifyOffset<flatbuffers::uoffset_t>(place) == 0 ||
        !HasOnly(*list[i], kValueField, verifier) ||
        !read(kKeyField, entry.key) || !read(kValueField, entry.value)) {
      return refuse("entry ", i + 1, " is damaged, or is not two strings");
    }
    if (text_bytes > 4 * bytes.size()) {
      return refuse("its shared strings unfold into many times its size");
    }
  }
  return entries;
}

absl::StatusOr<std::string> WriteFlatTable(
    const std::vector<FlatEntry>& entries) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<Offset<void>> tables;
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    if (builder.GetSize() + entry->key.size() + entry->value.size() >
        kMaxFlatTableBytes) {
      return absl::ResourceExhaustedError(
          "the table would pass the limit of 1 GiB");
    }
    const auto key = builder.CreateString(entry->key);
    const auto value = builder.CreateString(entry->value);
    const auto start = builder.StartTable();
    builder.AddOffset(kKeyField, key);
    builder.AddOffset(kValueField, value);
    tables.emplace_back(builder.EndTable(start));
  }
  std::reverse(tables.begin(), tables.end());
  const auto list = builder.CreateVector(tables);
  const auto start = builder.StartTable();
  builder.AddOffset(kEntriesField, list);
  builder.Finish(Offset<void>(builder.EndTable(start)));
  return std::string(reinterpret_cast<const char*>(builder.GetBufferPointer()),
                     builder.GetSize());
}

}  // namespace namekeep::name_files
