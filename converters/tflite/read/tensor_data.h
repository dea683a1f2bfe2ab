// The data of constant tensors, in each way that a file may hold it.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_READ_TENSOR_DATA_H_
#define NAMEKEEP_CONVERTERS_TFLITE_READ_TENSOR_DATA_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/schema/table.h"

namespace namekeep::tflite_format {

// From an external buffer's id to its table.
using ExternalBuffers = absl::flat_hash_map<uint32_t, uint32_t>;

// Its buffer in this file.
std::string_view StoredBytes(const Layout& layout, Table tensor);

// 0 unless the data is in another file.
uint32_t ExternalIdOf(const Layout& layout, Table tensor);

bool HasData(const Layout& layout, Table tensor);

// Absent unless the file holds the elements just as the IR does.
std::optional<std::string_view> PlainData(const Layout& layout, Table tensor);

// As Module::TensorBytes, for the others.
absl::StatusOr<std::string_view> DecodeData(const Layout& layout, Table tensor,
                                            const ExternalBuffers& external,
                                            const file::ModelOrigin& origin,
                                            std::string& storage);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_READ_TENSOR_DATA_H_
