#ifndef NAMEKEEP_CONVERTERS_ONNX_WRITE_KEPT_DATA_H_
#define NAMEKEEP_CONVERTERS_ONNX_WRITE_KEPT_DATA_H_

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/format.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::onnx_format {

struct DataPlace {
  std::string location;
  uint64_t offset = 0;
  uint64_t length = 0;
};
using DataPlaces = absl::flat_hash_map<TensorId, DataPlace>;

// The external data of a model that has lost or gained tensors. A file that is
// needed whole stays as it is. What is needed of another goes into a new one,
// and so do the added tensors.
struct KeptData {
  // New files are named after `file_name`.
  KeptData(const Module& module, const OnnxSource& source,
           absl::Span<const TensorId> kept, std::string_view file_name);

  file::ModelOrigin origin;  // With only the files that stay as they are.
  DataPlaces moved;
  std::vector<EncodedModel::Shard> new_files;

 private:
  // Returns false, doing nothing, if the data cannot be read.
  bool Pack(const OnnxSource& source, std::string_view old_location,
            absl::Span<const TensorId> tensors, const std::string& location);

  void PackAdded(const Module& module, absl::Span<const TensorId> tensors,
                 const std::string& location);

  std::deque<file::ModelOrigin> old_files_;
};

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_WRITE_KEPT_DATA_H_
