// The numbers of the TFLite and Circle formats. A field goes by its slot in
// its table's vtable, counted from 0.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_FIELDS_H_
#define NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_FIELDS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace namekeep::tflite_format {

enum class Flavour : uint8_t { kTflite, kCircle };

// Four bytes from kIdentifierAt.
inline constexpr size_t kIdentifierAt = 4;
constexpr std::string_view IdentifierOf(Flavour flavour) {
  return flavour == Flavour::kCircle ? "CIR0" : "TFL3";
}
constexpr std::string_view TitleOf(Flavour flavour) {
  return flavour == Flavour::kCircle ? "Circle" : "TFLite";
}

// A verifier looks no further. Data outside the FlatBuffer may lie beyond.
inline constexpr uint64_t kMaxFlatBufferBytes = INT32_MAX - 1;

// An index of a tensor that says there is none.
inline constexpr int32_t kOmitted = -1;
// Writers use 0 and 1 for "no position in the file".
inline constexpr uint64_t kFirstPosition = 2;

struct ModelTable {
  static constexpr size_t kOperatorCodes = 1;
  static constexpr size_t kSubgraphs = 2;
  static constexpr size_t kDescription = 3;
  static constexpr size_t kBuffers = 4;
  static constexpr size_t kMetadataBuffers = 5;
  static constexpr size_t kMetadata = 6;
  static constexpr size_t kSignatures = 7;
  // Neither is in Circle.
  static constexpr size_t kExternalGroups = 8;
  static constexpr size_t kExternalBuffers = 9;
};

struct OperatorCodeTable {
  static constexpr size_t kShortCode = 0;
  static constexpr size_t kCustomCode = 1;
  static constexpr size_t kVersion = 2;
  static constexpr size_t kCode = 3;

  static constexpr int32_t kCustom = 32;
  static constexpr int32_t kSeeLongCode = 127;
};

struct SubgraphTable {
  static constexpr size_t kTensors = 0;
  static constexpr size_t kInputs = 1;
  static constexpr size_t kOutputs = 2;
  static constexpr size_t kOperators = 3;
  static constexpr size_t kName = 4;
};

struct TensorTable {
  static constexpr size_t kShape = 0;
  static constexpr size_t kType = 1;
  static constexpr size_t kBuffer = 2;
  static constexpr size_t kName = 3;
  static constexpr size_t kQuantization = 4;
  static constexpr size_t kIsVariable = 5;
  static constexpr size_t kSparsity = 6;
  static constexpr size_t kShapeSignature = 7;
  static constexpr size_t kHasRank = 8;
  static constexpr size_t kExternalBuffer = 10;  // TFLite.
  static constexpr size_t kCompression = 10;     // Circle.
};

struct QuantizationTable {
  static constexpr size_t kMin = 0;
  static constexpr size_t kMax = 1;
  static constexpr size_t kScales = 2;
  static constexpr size_t kZeroPoints = 3;
  static constexpr size_t kDetails = 5;
  static constexpr size_t kAxis = 6;
};

// The details that keep scales and zero points in tensors of their own.
struct BlocksTable {
  static constexpr size_t kScales = 0;
  static constexpr size_t kZeroPoints = 1;
  static constexpr size_t kBlockSize = 2;

  // Of those whose blocks lie along the last axis.
  static constexpr uint8_t TagIn(Flavour flavour) {
    return flavour == Flavour::kCircle ? 3 : 2;
  }
};

struct SparsityTable {
  static constexpr size_t kOrder = 0;
  static constexpr size_t kBlockAxes = 1;
  static constexpr size_t kLevels = 2;
};

struct SparseLevelTable {
  static constexpr size_t kIsSparse = 0;
  static constexpr size_t kDenseSize = 1;
  static constexpr size_t kSegments = 3;
  static constexpr size_t kIndices = 5;
};

struct OperatorTable {
  static constexpr size_t kCodeIndex = 0;
  static constexpr size_t kInputs = 1;
  static constexpr size_t kOutputs = 2;
  static constexpr size_t kOptions = 4;
  static constexpr size_t kCustomOptions = 5;
  static constexpr size_t kIntermediates = 8;
  static constexpr size_t kLargeOptionsPosition = 9;
  static constexpr size_t kLargeOptionsSize = 10;
  static constexpr size_t kMoreOptions = 12;
};

struct BufferTable {
  static constexpr size_t kData = 0;
  static constexpr size_t kPosition = 1;
  static constexpr size_t kSize = 2;
};

struct MetadataTable {
  static constexpr size_t kKey = 0;
  static constexpr size_t kBuffer = 1;
};

struct SignatureTable {
  static constexpr size_t kInputs = 0;
  static constexpr size_t kOutputs = 1;
  static constexpr size_t kKey = 2;
  static constexpr size_t kSubgraph = 4;
};

struct SignatureEndTable {
  static constexpr size_t kName = 0;
  static constexpr size_t kTensor = 1;
};

struct ExternalGroupTable {
  static constexpr size_t kPath = 0;
};

struct ExternalBufferTable {
  static constexpr size_t kId = 0;
  static constexpr size_t kGroup = 1;
  static constexpr size_t kOffset = 2;
  static constexpr size_t kLength = 3;
  static constexpr size_t kPacking = 4;
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_FIELDS_H_
