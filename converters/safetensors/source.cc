#include "namekeep/converters/safetensors/source.h"

#include <sys/stat.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::safetensors_format {

const SafetensorsSource* SafetensorsSource::Of(const Module& module) {
  const Source* source = module.source();
  return source != nullptr &&
                 (source->format() == kSingle || source->format() == kIndex)
             ? static_cast<const SafetensorsSource*>(source)
             : nullptr;
}

absl::Status CheckWhole(const Document& document) {
  const file::InputFile* input = document.origin.file.get();
  struct stat status = {};
  if (document.data.empty() || input == nullptr ||
      fstat(input->mapped_descriptor(), &status) != 0 ||
      static_cast<size_t>(status.st_size) >= input->bytes().size()) {
    return absl::OkStatus();
  }
  return file::AtPath(
      document.location,
      absl::OutOfRangeError("the file has shrunk since it was read"));
}

absl::StatusOr<std::string_view> SafetensorsSource::DecodeTensor(
    TensorId tensor, std::string& storage) const {
  if (!tensors.contains(tensor)) return Source::DecodeTensor(tensor, storage);
  NK_RETURN_IF_ERROR(CheckWhole(*tensors[tensor].first));
  return tensors[tensor].second;
}

absl::StatusOr<std::string_view> SafetensorsSource::ReadExternalFile(
    std::string_view location, std::string& storage) const {
  for (const Document& document : documents) {
    if (location.empty() || document.location != location) continue;
    NK_RETURN_IF_ERROR(CheckWhole(document));
    return document.origin.file->bytes();
  }
  return Source::ReadExternalFile(location, storage);
}

void SafetensorsSource::ForEachLooseText(
    absl::FunctionRef<void(LooseText, std::string_view)> visit) const {
  for (const Document& document : documents) {
    for (const Metadata& metadata : document.metadata) {
      for (const std::string& key : metadata.other_keys) {
        visit(LooseText::kOtherMetadata, key);
      }
    }
  }
  for (const std::string_view shard : shards) {
    // The usual names tell nothing.
    const std::string rest = absl::StrReplaceAll(
        shard, {{"model", ""}, {"-of-", ""}, {".safetensors", ""}});
    if (rest.find_first_not_of("-0123456789") != std::string::npos) {
      visit(LooseText::kNeededMetadata, shard);
    }
  }
}

void SafetensorsSource::ForEachBlob(
    bool /*without_metadata*/,
    absl::FunctionRef<void(std::string_view, std::string_view)> visit) const {
  for (const Document& document : documents) {
    for (const std::string& text : document.unusual_texts) {
      visit("fields that namekeep does not know", text);
    }
  }
}

void SafetensorsSource::ForEachStripped(
    absl::FunctionRef<bool(LooseText)> stripped, StrippedVisit visit) const {
  if (!stripped(LooseText::kOtherMetadata)) return;
  size_t number = 0;
  for (const Document& document : documents) {
    for (const Metadata& metadata : document.metadata) {
      if (!metadata.other_keys.empty()) {
        visit(LooseText::kOtherMetadata, absl::StrCat(number), metadata.source);
      }
      ++number;
    }
  }
}

}  // namespace namekeep::safetensors_format
