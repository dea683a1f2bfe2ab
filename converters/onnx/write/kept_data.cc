#include "namekeep/converters/onnx/write/kept_data.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/converters/onnx/read/tensor_data.h"
#include "namekeep/support/arrays/erase_if.h"
#include "namekeep/support/file/input_file.h"

namespace namekeep::onnx_format {
namespace {

// Bytes of the old file that are copied in one piece, after some zeros.
struct DataRun {
  uint64_t padding = 0;
  uint64_t begin = 0;
  uint64_t end = 0;
};

// A runtime maps a large tensor, which should then start a page as it did.
uint64_t AlignmentFor(uint64_t length) {
  constexpr uint64_t kLargeBytes = uint64_t{1} << 20;
  return length >= kLargeBytes ? uint64_t{1} << 16 : 64;
}

std::string NormalPath(std::string_view location) {
  return std::filesystem::path(location).lexically_normal();
}

}  // namespace

KeptData::KeptData(const Module& module, const OnnxSource& source,
                   absl::Span<const TensorId> kept, std::string_view file_name)
    : origin(source.origin) {
  struct OldFile {
    std::vector<TensorId> kept;
    std::vector<std::string_view> spellings;
  };
  IdVector<TensorId, bool> is_kept(module.tensor_ids().size());
  for (const TensorId tensor : kept) is_kept[tensor] = true;
  std::map<std::string, OldFile> files;
  for (const TensorId tensor : source.tensors.ids()) {
    const auto data = FindExternalData(source.tensors[tensor]);
    if (!data.has_value()) continue;
    OldFile& file = files[NormalPath(data->location)];
    file.spellings.push_back(data->location);
    if (is_kept[tensor]) file.kept.push_back(tensor);
  }
  origin.external_files = origin.whole_files;
  size_t number = 0;
  const auto new_location = [&] {
    std::string location;
    do {
      location = absl::StrCat(
          file_name, number > 0 ? absl::StrCat(".", number) : "", ".data");
      ++number;
    } while (files.count(location) > 0);
    return location;
  };
  for (const auto& [path, file] : files) {
    if (file.kept.empty() || (file.kept.size() < file.spellings.size() &&
                              Pack(source, path, file.kept, new_location()))) {
      continue;
    }
    origin.external_files.insert(origin.external_files.end(),
                                 file.spellings.begin(), file.spellings.end());
  }
  std::vector<TensorId> added = module.text_edits().new_external_tensors;
  internal::EraseIf(added, [&](TensorId tensor) {
    return !is_kept[tensor] || !module.tensor(tensor).bytes.has_value();
  });
  if (!added.empty()) PackAdded(module, added, new_location());
}

void KeptData::PackAdded(const Module& module,
                         absl::Span<const TensorId> tensors,
                         const std::string& location) {
  std::vector<std::pair<uint64_t, std::string_view>> padded;
  uint64_t end = 0;
  for (const TensorId tensor : tensors) {
    const std::string_view bytes = *module.tensor(tensor).bytes;
    const uint64_t padding = -end % AlignmentFor(bytes.size());
    padded.emplace_back(padding, bytes);
    moved[tensor] = {location, end + padding, bytes.size()};
    end += padding + bytes.size();
  }
  const auto write = [padded = std::move(padded)](PieceSink sink) {
    for (const auto& [padding, bytes] : padded) {
      sink(std::string(padding, '\0'));
      sink(bytes);
    }
    return std::vector<Diagnostic>();
  };
  new_files.push_back(
      {location, write, &old_files_.emplace_back(), /*may_be_shared=*/true});
}

bool KeptData::Pack(const OnnxSource& source, std::string_view old_location,
                    absl::Span<const TensorId> tensors,
                    const std::string& location) {
  const auto path = file::ResolveInside(origin.folder, old_location);
  std::error_code error;
  if (origin.folder.path.empty() || !path.ok() ||
      !std::filesystem::is_regular_file(*path, error)) {
    return false;
  }
  auto opened = file::InputFile::Open(*path);
  if (!opened.ok()) return false;
  const std::shared_ptr<const file::InputFile> input = *std::move(opened);
  const uint64_t size = input->bytes().size();

  std::vector<std::tuple<uint64_t, uint64_t, TensorId>> ranges;
  for (const TensorId tensor : tensors) {
    const auto range = RangeOf(*FindExternalData(source.tensors[tensor]),
                               source.tensors[tensor]);
    if (!range.ok() || range->offset > size) return false;
    const uint64_t length = range->length.value_or(
        range->least_length > 0 ? range->least_length : size - range->offset);
    if (length > size - range->offset) return false;
    ranges.emplace_back(range->offset, length, tensor);
  }
  std::sort(ranges.begin(), ranges.end());

  std::vector<DataRun> runs;
  uint64_t run_start = 0;  // In the new file.
  for (const auto& [offset, length, tensor] : ranges) {
    const uint64_t end =
        runs.empty() ? 0 : run_start + runs.back().end - runs.back().begin;
    const uint64_t padding = (offset - end) % AlignmentFor(length);
    if (runs.empty() || offset > runs.back().end ||
        (offset == runs.back().end && padding > 0)) {
      runs.push_back({padding, offset, offset});
      run_start = end + padding;
    }
    runs.back().end = std::max(runs.back().end, offset + length);
    moved[tensor] = {location, run_start + offset - runs.back().begin, length};
  }
  const auto write = [input, runs = std::move(runs)](PieceSink sink) {
    for (const DataRun& run : runs) {
      sink(std::string(run.padding, '\0'));
      sink(input->bytes().substr(run.begin, run.end - run.begin));
      input->Release();  // A short piece is copied through memory.
    }
    return std::vector<Diagnostic>();
  };
  old_files_.emplace_back().file = input;
  new_files.push_back(
      {location, write, &old_files_.back(), /*may_be_shared=*/true});
  return true;
}

}  // namespace namekeep::onnx_format
