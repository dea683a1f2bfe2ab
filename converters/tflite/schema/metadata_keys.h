#ifndef NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_METADATA_KEYS_H_
#define NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_METADATA_KEYS_H_

#include <cstdint>
#include <string_view>

#include "namekeep/converters/tflite/schema/table.h"

namespace namekeep::tflite_format {

// What an entry of a model's metadata says about its graphs.
enum class MetadataUse : uint8_t {
  kUnknown,
  kIndependent,   // It stays true through any edit, or is mended elsewhere.
  kNumbers,       // It lists tensors, operators or buffers by their numbers.
  kMemoryPlan,    // It gives each tensor a place in TFLite Micro's arena.
  kControlEdges,  // It orders operators.
};

struct MetadataFacts {
  MetadataUse use = MetadataUse::kUnknown;
  bool is_needed = false;  // A runtime reads it in order to run the model.
};

MetadataFacts FactsOfMetadata(std::string_view key);

// Whether the model is one of MediaPipe's language models. Those are only
// weights, which the runtime finds by their names.
bool IsLanguageModel(Table model);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_METADATA_KEYS_H_
