#ifndef NAMEKEEP_CONVERTERS_SAFETENSORS_SOURCE_H_
#define NAMEKEEP_CONVERTERS_SAFETENSORS_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/source.h"

namespace namekeep::safetensors_format {

inline constexpr std::string_view kSingle = "safetensors";
inline constexpr std::string_view kIndex = "safetensors-index";
inline constexpr size_t kLengthBytes = 8;
inline constexpr size_t kMaxHeaderBytes = 100'000'000;  // As the library's.

// A JSON string that names a tensor, with its quotes.
struct Mention {
  std::string_view source;
  ValueId value;
};

// A header's metadata, or any member of an index but its map.
struct Metadata {
  std::string_view source;  // The whole JSON value.
  // The same with only what loaders read: "format", and numbers.
  std::string needed;
  std::vector<std::string> other_keys;
};

// A file's header, or the whole of an index. Its views point into `json`.
struct Document {
  std::string json;
  std::vector<Mention> mentions;
  std::vector<Metadata> metadata;          // In order.
  std::vector<std::string> unusual_texts;  // As in Header.

  std::string location;  // Only of a shard.
  file::ModelOrigin origin;
  std::string_view data;  // All that follows a header.
};

struct SafetensorsSource final : Source {
  // Null unless the module was read from a checkpoint.
  static const SafetensorsSource* Of(const Module& module);

  std::string_view format() const override { return format_name; }
  std::string_view bytes() const override { return documents.front().json; }
  std::string_view unmodelled() const override { return "metadata"; }
  absl::StatusOr<std::string_view> DecodeTensor(
      TensorId tensor, std::string& storage) const override;
  absl::Span<const std::string_view> external_files() const override {
    return shards;
  }
  absl::StatusOr<std::string_view> ReadExternalFile(
      std::string_view location, std::string& storage) const override;
  void ForEachLooseText(absl::FunctionRef<void(LooseText, std::string_view)>
                            visit) const override;
  void ForEachBlob(bool without_metadata,
                   absl::FunctionRef<void(std::string_view, std::string_view)>
                       visit) const override;
  // A place is the number of a Metadata, counted through all documents.
  void ForEachStripped(absl::FunctionRef<bool(LooseText)> stripped,
                       StrippedVisit visit) const override;

  std::string_view format_name;
  std::deque<Document> documents;  // The file that was given, then any shards.
  std::vector<std::string_view> shards;
  IdVector<TensorId, std::pair<const Document*, std::string_view>> tensors;
  IdVector<ValueId, NameId> names;  // As they were read.
  uint64_t structure_revision = 0;
};

// Fails if the file has shrunk, since to touch what was cut off would kill the
// process.
absl::Status CheckWhole(const Document& document);

}  // namespace namekeep::safetensors_format

#endif  // NAMEKEEP_CONVERTERS_SAFETENSORS_SOURCE_H_
