#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_ATTRIBUTE_READER_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_ATTRIBUTE_READER_H_

#include <string_view>

#include "namekeep/converters/onnx/read/data_reader.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/ir/attribute.h"

namespace namekeep::onnx_format {

struct AttributeFields {
  std::string_view name;
  AttributeValue value;
  bool has_regions = false;
};

// Reads what an AttributeProto holds, other than graphs. Tensors and types are
// read even where its type says that they are not the value, since they may
// bear names.
AttributeFields ReadAttributeFields(std::string_view attribute,
                                    DataReader& data, OnnxSource& source);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_ATTRIBUTE_READER_H_
