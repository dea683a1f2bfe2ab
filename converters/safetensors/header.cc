#include "namekeep/converters/safetensors/header.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::safetensors_format {
namespace {

constexpr size_t kMaxRank = 64;

using E = ElementType;
constexpr std::pair<std::string_view, ElementType> kElementTypes[] = {
    {"BF16", E::kBfloat16},
    {"BOOL", E::kBool},
    {"C64", E::kComplex64},
    {"F16", E::kFloat16},
    {"F32", E::kFloat32},
    {"F4", E::kFloat4E2M1},
    {"F64", E::kFloat64},
    {"F6_E2M3", E::kFloat6E2M3},
    {"F6_E3M2", E::kFloat6E3M2},
    {"F8_E4M3", E::kFloat8E4M3Fn},
    {"F8_E4M3FNUZ", E::kFloat8E4M3Fnuz},
    {"F8_E5M2", E::kFloat8E5M2},
    {"F8_E5M2FNUZ", E::kFloat8E5M2Fnuz},
    {"F8_E8M0", E::kFloat8E8M0},
    {"I16", E::kInt16},
    {"I32", E::kInt32},
    {"I64", E::kInt64},
    {"I8", E::kInt8},
    {"U16", E::kUint16},
    {"U32", E::kUint32},
    {"U64", E::kUint64},
    {"U8", E::kUint8}};

std::string Subject(const Entry& entry) {
  return "tensor " + Quote(entry.key.text);
}

std::vector<int64_t> ReadSizes(file::JsonCursor& cursor, const Entry& entry) {
  std::vector<int64_t> sizes;
  cursor.ForEachItem([&] {
    const std::string_view word = cursor.ReadWord();
    if (!absl::SimpleAtoi(word, &sizes.emplace_back()) || sizes.back() < 0) {
      cursor.Fail(absl::StrCat(Subject(entry), " has ", Quote(word),
                               " for a size or an offset"));
    } else if (sizes.size() > kMaxRank) {
      cursor.Fail(absl::StrCat(Subject(entry), " passes the limit of ",
                               kMaxRank, " dimensions"));
    }
  });
  return sizes;
}

bool IsUsualWord(std::string_view word) {
  constexpr std::string_view kWords[] = {
      kMetadataKey, "metadata", "total_parameters", "total_size", R"("flax")",
      R"("mlx")",   R"("np")",  R"("paddle")",      R"("pt")",    R"("tf")"};
  return std::count(std::begin(kWords), std::end(kWords), word) > 0;
}

// Reads the next value, and gives it as it is spelled.
std::string_view ReadAnyValue(file::JsonCursor& cursor) {
  const char opener = cursor.Peek();
  const std::string_view start = cursor.token();
  if (opener == '{') cursor.ForEachKey([](std::string_view /*key*/) {});
  if (opener == '[') cursor.ForEachItem([] {});
  const std::string_view end = cursor.token();
  if (start.empty() || end.empty() || end.data() < start.data()) return "";
  return {&start.front(),
          static_cast<size_t>(end.data() - start.data()) + end.size()};
}

void ReadEntry(file::JsonCursor& cursor, Entry& entry, Header& header) {
  if (entry.key.text.size() > kMaxNameBytes) {
    return cursor.Fail(
        absl::StrCat("a name passes the limit of ", kMaxNameBytes, " bytes"));
  }
  bool has_shape = false;
  cursor.ForEachMember([&](const file::JsonString& key) {
    if (key.text == "dtype") {
      const std::string name = cursor.ReadString().text;
      for (const auto& [spelling, element] : kElementTypes) {
        if (spelling != name) continue;
        entry.element = element;
        return;
      }
      cursor.Fail(Subject(entry) + " has the unknown dtype " + Quote(name));
    } else if (key.text == "shape") {
      entry.shape = ReadSizes(cursor, entry);
      has_shape = true;
    } else if (key.text == "data_offsets") {
      entry.offsets = ReadSizes(cursor, entry);
    } else {
      header.unusual_texts.push_back(
          absl::StrCat(key.source, ":", ReadAnyValue(cursor)));
    }
  });
  if (entry.element == E::kUnknown || !has_shape || entry.offsets.size() != 2) {
    cursor.Fail(Subject(entry) +
                " needs a dtype, a shape and two data_offsets");
  }
}

bool FitsItsType(const Entry& entry) {
  int64_t bits = ElementBits(entry.element);
  for (const int64_t size : entry.shape) {
    if (__builtin_mul_overflow(bits, size, &bits)) return false;
  }
  return bits % 8 == 0 && bits / 8 == entry.offsets[1] - entry.offsets[0];
}

absl::Status CheckOffsets(const std::vector<Entry>& entries,
                          uint64_t data_bytes) {
  std::vector<const Entry*> sorted;
  sorted.reserve(entries.size());
  for (const Entry& entry : entries) sorted.push_back(&entry);
  std::stable_sort(
      sorted.begin(), sorted.end(),
      [](const Entry* a, const Entry* b) { return a->offsets < b->offsets; });
  uint64_t filled = 0;
  for (size_t i = 0; i < sorted.size(); ++i) {
    const Entry& entry = *sorted[i];
    const auto refuse = [&](const auto&... why) {
      return absl::DataLossError(
          absl::StrCat(Subject(entry), ", at bytes ", entry.offsets[0], " to ",
                       entry.offsets[1], " of the data, ", why...));
    };
    const auto begin = static_cast<uint64_t>(entry.offsets[0]);
    if (!FitsItsType(entry)) {
      return refuse("does not fit its dtype and the shape [",
                    absl::StrJoin(entry.shape, ", "), "]");
    }
    if (begin < filled) return refuse("overlaps ", Subject(*sorted[i - 1]));
    if (begin > filled) return refuse("follows a gap from byte ", filled);
    filled = static_cast<uint64_t>(entry.offsets[1]);
    if (filled > data_bytes) {
      return refuse("overruns the ", data_bytes,
                    " bytes that there are; the file may be cut short");
    }
  }
  if (filled == data_bytes) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat(
      "the tensors take ", filled, " bytes, but the data has ", data_bytes));
}

}  // namespace

void ReadMetadata(file::JsonCursor& cursor, std::string_view name,
                  Header& header) {
  Metadata& metadata = header.metadata.emplace_back();
  const char opener = cursor.Peek();
  const std::string_view start = cursor.token();
  if (!IsUsualWord(name)) header.unusual_texts.emplace_back(name);
  std::vector<std::string> needed;
  const auto read_member = [&](file::JsonString key) {
    const char first = cursor.Peek();
    const bool is_string = first == '"';
    if (is_string ? key.text == "format" : first != '{' && first != '[') {
      needed.push_back(absl::StrCat(key.source, ":", cursor.token()));
      const std::string_view word = is_string ? cursor.token() : key.text;
      if (!IsUsualWord(word)) header.unusual_texts.emplace_back(word);
      return;
    }
    metadata.other_keys.push_back(std::move(key.text));
    if (is_string) header.strings.push_back(cursor.ReadString());
  };
  if (opener == '{') cursor.ForEachMember(read_member);
  if (opener == '[') cursor.ForEachItem([] {});
  if (opener == '[' || opener == '"') metadata.other_keys.emplace_back(name);
  const std::string_view end = cursor.token();
  metadata.source =
      std::string_view(&start.front(), &end.back() + 1 - &start.front());
  metadata.needed = opener == '{'
                        ? absl::StrCat("{", absl::StrJoin(needed, ","), "}")
                        : "null";
}

absl::StatusOr<Header> ParseHeader(std::string_view json, uint64_t data_bytes) {
  Header header;
  file::JsonCursor cursor(json);
  cursor.ForEachMember([&](file::JsonString key) {
    if (key.text == kMetadataKey) return ReadMetadata(cursor, key.text, header);
    header.entries.emplace_back().key = std::move(key);
    ReadEntry(cursor, header.entries.back(), header);
  });
  if (const absl::Status status = cursor.Finish(); !status.ok()) {
    return absl::Status(status.code(),
                        absl::StrCat("in the header, ", status.message()));
  }
  NK_RETURN_IF_ERROR(CheckOffsets(header.entries, data_bytes));
  return header;
}

}  // namespace namekeep::safetensors_format
