#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_DATA_READER_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_DATA_READER_H_

#include <cstdint>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::onnx_format {

// Reads types, dimensions and tensors from validated messages into a module.
class DataReader {
 public:
  using Message = absl::Span<const std::string_view>;

  DataReader(Module& module, OnnxSource& source)
      : module_(module), source_(source), dim_root_(module.main_graph()) {}

  // From here on, a dimension's name means another dimension than before.
  void StartDimScope(GraphId root) {
    dim_root_ = root;
    dims_ = {};
    known_types_ = {};
  }

  // Invalid where the message states no type.
  TypeId ReadType(Message type);
  // The same, and quicker for the many declarations that repeat another's type.
  TypeId ReadDeclaredType(Message type);
  Dim ReadDim(std::string_view dim);

  // The tensor gets the name that the message gives it.
  TensorId ReadTensor(Message tensor);
  TensorId ReadSparseTensor(Message sparse);

 private:
  // What reading an encoded type gave, and the source's sites inside it.
  struct KnownType {
    TypeId type;
    uint32_t first_site = 0;
    uint32_t end_site = 0;
  };

  void ReadTensorType(Message tensor_type, Type& type);
  TensorId Add(const Tensor& tensor, Message message);

  Module& module_;
  OnnxSource& source_;
  GraphId dim_root_;
  absl::flat_hash_map<std::string_view, DimId> dims_;
  absl::flat_hash_map<std::string_view, KnownType> known_types_;
};

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_DATA_READER_H_
