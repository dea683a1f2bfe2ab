// Spells out ONNX files field by field, sharing no code with the converter.
// Each function returns an encoded field of the message that would hold it, and
// a message is its fields joined with +. Lists of names are split at spaces,
// with "-" for the empty name.

#ifndef NAMEKEEP_TESTS_SUPPORT_ONNX_BYTES_H_
#define NAMEKEEP_TESTS_SUPPORT_ONNX_BYTES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace namekeep::onnx_bytes {

using Text = std::string_view;

std::string Varint(uint64_t value);
std::string Int(uint32_t number, uint64_t value);
std::string Bytes(uint32_t number, Text payload);
std::string Names(uint32_t number, Text names);
std::string Floats(const std::vector<float>& values);

// The fields of a TypeProto. Dimensions are numbers, "?" or symbols.
std::string TensorType(Text dims = "2", int element = 1);
std::string SequenceType(Text element_type);

// The fields of a TensorProto.
std::string FloatTensor(Text name, const std::vector<float>& values);
std::string ExternalTensor(Text name, Text location, Text offset = "0",
                           Text length = "8");

// Fields of a node.
std::string Attribute(Text name, int type, Text value_fields);
std::string Subgraph(Text label, Text graph_fields);
std::string Domain(Text domain);
std::string Sharding(Text tensor, Text more = "");

// The fields of a NodeProto.
std::string NodeFields(Text op, Text inputs, Text outputs, Text name,
                       Text more = "");

// Fields of a graph.
std::string Node(Text op, Text inputs, Text outputs, Text name, Text more = "");
std::string Constant(Text output, Text name, const std::vector<float>& values);
// An If on "c", whose else branch returns a copy of "in".
std::string If(Text output, Text name, Text then_graph, Text condition = "c");
std::string Initializer(Text name, const std::vector<float>& values = {10, 20});
std::string SparseInitializer(Text name);
std::string ValueInfo(Text name, Text type = TensorType(),
                      uint32_t number = 13);
std::string ScaleAnnotation(Text tensor, Text scale);

// The fields of a GraphProto. The input "c" is a Boolean; others are float[2].
std::string Graph(Text name, Text inputs, Text outputs, Text body);

// Fields of a model.
std::string Opset(Text domain, int version, uint32_t number = 8);
std::string Function(Text name, Text inputs, Text outputs,
                     const std::vector<std::string>& nodes, Text more = "");
// Resets and updates the initializer `weight` from the graphs' outputs.
std::string Training(Text initialization, Text algorithm, Text weight,
                     Text initial, Text updated);

// Whole files.
std::string ModelOf(Text graph_fields, int opset = 18);
std::string Model(Text body, Text inputs = "in", Text outputs = "out");
// A main graph with regions nested `depth` deep.
std::string NestedModel(int depth);

}  // namespace namekeep::onnx_bytes

#endif  // NAMEKEEP_TESTS_SUPPORT_ONNX_BYTES_H_
