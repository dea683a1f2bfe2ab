#include "namekeep/converters/tflite/schema/metadata_keys.h"

#include "absl/strings/match.h"
#include "namekeep/converters/tflite/schema/fields.h"

namespace namekeep::tflite_format {
namespace {

constexpr std::string_view kLanguageModelKeyStart = "odml.infra.";

struct KnownMetadata {
  std::string_view key_start;
  MetadataUse use;
  bool is_needed;
};

// Those of LiteRT and its delegates, TFLite Micro, Vela, MediaPipe and Circle.
constexpr KnownMetadata kKnownMetadata[] = {
    {"COMPRESSION_METADATA", MetadataUse::kNumbers, true},
    {"CONVERSION_METADATA", MetadataUse::kIndependent, false},
    {"LiteRtStamp", MetadataUse::kIndependent, true},
    {"ONE_execution_plan_table", MetadataUse::kUnknown, true},
    {"ONE_op_table", MetadataUse::kNumbers, false},
    {"ONE_source_table", MetadataUse::kIndependent, false},
    {"OfflineMemoryAllocation", MetadataUse::kMemoryPlan, true},
    {"TFLITE_METADATA", MetadataUse::kIndependent, false},
    {"buffer_location", MetadataUse::kIndependent, true},
    {"debug_metadata", MetadataUse::kIndependent, false},
    {"keep_stablehlo_constant", MetadataUse::kIndependent, true},
    {"min_runtime_version", MetadataUse::kIndependent, true},
    {"model_control_dependencies", MetadataUse::kControlEdges, true},
    {kLanguageModelKeyStart, MetadataUse::kUnknown, true},
    {"reduced_precision_support", MetadataUse::kIndependent, true},
    {"vela_version", MetadataUse::kIndependent, false},
};

}  // namespace

MetadataFacts FactsOfMetadata(std::string_view key) {
  for (const KnownMetadata& known : kKnownMetadata) {
    if (absl::StartsWith(key, known.key_start)) {
      return {known.use, known.is_needed};
    }
  }
  return {};
}

bool IsLanguageModel(Table model) {
  for (const Table entry : model.List<Table>(ModelTable::kMetadata)) {
    if (absl::StartsWith(entry.Bytes(MetadataTable::kKey),
                         kLanguageModelKeyStart)) {
      return true;
    }
  }
  return false;
}

}  // namespace namekeep::tflite_format
