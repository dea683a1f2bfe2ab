#ifndef NAMEKEEP_CONVERTERS_SAFETENSORS_HEADER_H_
#define NAMEKEEP_CONVERTERS_SAFETENSORS_HEADER_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/safetensors/source.h"
#include "namekeep/ir/types.h"
#include "namekeep/support/text/json_cursor.h"

namespace namekeep::safetensors_format {

inline constexpr std::string_view kMetadataKey = "__metadata__";

struct Entry {
  file::JsonString key;
  ElementType element = ElementType::kUnknown;
  std::vector<int64_t> shape;
  std::vector<int64_t> offsets;  // Of its first byte, and past its last.
};

struct Header {
  std::vector<Entry> entries;
  std::vector<Metadata> metadata;
  // Those of the metadata, any of which may be a tensor's name.
  std::vector<file::JsonString> strings;
  // Text that stays when the metadata is taken out, but for what loaders read.
  std::vector<std::string> unusual_texts;
};

// Reads the value of the member `name`, which comes next, into `header`.
void ReadMetadata(file::JsonCursor& cursor, std::string_view name,
                  Header& header);

// Fails unless the entries fill just `data_bytes`, each as its type needs.
absl::StatusOr<Header> ParseHeader(std::string_view json, uint64_t data_bytes);

}  // namespace namekeep::safetensors_format

#endif  // NAMEKEEP_CONVERTERS_SAFETENSORS_HEADER_H_
