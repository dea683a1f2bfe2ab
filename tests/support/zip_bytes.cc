#include "namekeep/tests/support/zip_bytes.h"

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "absl/strings/str_cat.h"

namespace namekeep {
namespace {

constexpr uint64_t kSeeZip64 = 0xFFFFFFFF;

std::string Number(uint64_t number, size_t size) {
  std::string bytes;
  for (size_t i = 0; i < size; ++i) {
    bytes += static_cast<char>(number >> (8 * i));
  }
  return bytes;
}

uint64_t NumberAt(std::string_view bytes, uint64_t at, size_t size) {
  uint64_t number = 0;
  for (size_t i = 0; i < size; ++i) {
    number |= uint64_t{static_cast<uint8_t>(bytes.at(at + i))} << (8 * i);
  }
  return number;
}

void Expect(std::string_view bytes, uint64_t at, std::string_view magic) {
  if (bytes.substr(at, magic.size()) != magic) std::abort();
}

}  // namespace

std::string WithZip(std::string model, const ZipFiles& files,
                    const ZipStyle& style) {
  const size_t origin = style.counts_from_its_own_start ? model.size() : 0;
  const auto zeros = [](size_t count) { return std::string(count, '\0'); };
  std::string directory;
  for (const auto& [name, data] : files) {
    const std::string sizes = Number(data.size(), 4) + Number(data.size(), 4) +
                              Number(name.size(), 2);
    const uint64_t header = model.size() - origin;
    const std::string extra =
        style.zip64 ? Number(1, 2) + Number(8, 2) + Number(header, 8) : "";
    absl::StrAppend(&model, "PK\3\4", zeros(14), sizes, zeros(2), name, data);
    absl::StrAppend(&directory, "PK\1\2", zeros(16), sizes,
                    Number(extra.size(), 2), zeros(10),
                    Number(style.zip64 ? kSeeZip64 : header, 4), name, extra);
  }
  const uint64_t start = model.size() - origin;
  model += directory;
  if (style.zip64) {
    absl::StrAppend(&model, "PK\6\6", Number(44, 8), zeros(12),
                    Number(files.size(), 8), Number(files.size(), 8),
                    Number(directory.size(), 8), Number(start, 8));
    absl::StrAppend(&model, "PK\6\7", zeros(4),
                    Number(start + directory.size(), 8), Number(1, 4));
  }
  return absl::StrCat(model, "PK\5\6", zeros(4), Number(files.size(), 2),
                      Number(files.size(), 2), Number(directory.size(), 4),
                      Number(style.zip64 ? kSeeZip64 : start, 4),
                      Number(style.comment.size(), 2), style.comment);
}

ZipFiles ReadZipStrictly(std::string_view model) {
  const size_t end = model.size() - 22;
  Expect(model, end, "PK\5\6");
  uint64_t at = NumberAt(model, end + 16, 4);
  if (at == kSeeZip64) {
    const uint64_t record = NumberAt(model, end - 12, 8);
    Expect(model, record, "PK\6\6");
    at = NumberAt(model, record + 48, 8);
  }
  ZipFiles files;
  while (model.substr(at, 4) == "PK\1\2") {
    const uint64_t name_size = NumberAt(model, at + 28, 2);
    uint64_t header = NumberAt(model, at + 42, 4);
    if (header == kSeeZip64) {
      header = NumberAt(model, at + 46 + name_size + 4, 8);
    }
    Expect(model, header, "PK\3\4");
    files[std::string(model.substr(at + 46, name_size))] =
        model.substr(header + 30 + name_size, NumberAt(model, at + 20, 4));
    at += 46 + name_size + NumberAt(model, at + 30, 2);
  }
  return files;
}

}  // namespace namekeep
