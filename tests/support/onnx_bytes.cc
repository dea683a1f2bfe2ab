#include "namekeep/tests/support/onnx_bytes.h"

#include <cstring>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace namekeep::onnx_bytes {
namespace {

using absl::StrCat;

std::vector<Text> Split(Text names) {
  std::vector<Text> words = absl::StrSplit(names, ' ', absl::SkipEmpty());
  for (Text& word : words) {
    if (word == "-") word = "";
  }
  return words;
}

std::string Optional(uint32_t number, Text text) {
  return text.empty() ? "" : Bytes(number, text);
}

std::string Entry(uint32_t number, Text key, Text value) {
  return Bytes(number, Bytes(1, key) + Bytes(2, value));
}

std::string Declarations(uint32_t number, Text names) {
  std::string fields;
  for (const Text name : Split(names)) {
    fields +=
        ValueInfo(name, name == "c" ? TensorType("", 9) : TensorType(), number);
  }
  return fields;
}

}  // namespace

std::string Varint(uint64_t value) {
  std::string bytes;
  for (; value > 127; value /= 128) {
    bytes += static_cast<char>(value % 128 + 128);
  }
  return bytes + static_cast<char>(value);
}

std::string Int(uint32_t number, uint64_t value) {
  return Varint(uint64_t{number} * 8) + Varint(value);
}

std::string Bytes(uint32_t number, Text payload) {
  return StrCat(Varint(uint64_t{number} * 8 + 2), Varint(payload.size()),
                payload);
}

std::string Names(uint32_t number, Text names) {
  std::string fields;
  for (const Text name : Split(names)) fields += Bytes(number, name);
  return fields;
}

std::string Floats(const std::vector<float>& values) {
  std::string bytes;
  for (const float value : values) {
    uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    for (int shift = 0; shift < 32; shift += 8) {
      bytes += static_cast<char>(bits >> shift);
    }
  }
  return bytes;
}

std::string TensorType(Text dims, int element) {
  std::string shape;
  for (const Text dim : Split(dims)) {
    uint64_t size = 0;
    const std::string sized =
        absl::SimpleAtoi(dim, &size) ? Int(1, size) : Bytes(2, dim);
    shape += Bytes(1, dim == "?" ? "" : sized);
  }
  return Bytes(1, Int(1, element) + Bytes(2, shape));
}

std::string SequenceType(Text element_type) {
  return Bytes(4, Bytes(1, element_type));
}

std::string FloatTensor(Text name, const std::vector<float>& values) {
  return Int(1, values.size()) + Int(2, 1) + Optional(8, name) +
         Bytes(9, Floats(values));
}

std::string ExternalTensor(Text name, Text location, Text offset, Text length) {
  return Int(1, 2) + Int(2, 1) + Optional(8, name) +
         Entry(13, "location", location) + Entry(13, "offset", offset) +
         Entry(13, "length", length) + Int(14, 1);
}

std::string Attribute(Text name, int type, Text value_fields) {
  return Bytes(5, StrCat(Bytes(1, name), value_fields, Int(20, type)));
}

std::string Subgraph(Text label, Text graph_fields) {
  return Attribute(label, 5, Bytes(6, graph_fields));
}

std::string Domain(Text domain) { return Bytes(7, domain); }

std::string Sharding(Text tensor, Text more) {
  return Bytes(10, Bytes(1, "two") +
                       Bytes(2, StrCat(Bytes(1, tensor), Int(2, 0), more)));
}

std::string NodeFields(Text op, Text inputs, Text outputs, Text name,
                       Text more) {
  return StrCat(Names(1, inputs), Names(2, outputs), Optional(3, name),
                Bytes(4, op), more);
}

std::string Node(Text op, Text inputs, Text outputs, Text name, Text more) {
  return Bytes(1, NodeFields(op, inputs, outputs, name, more));
}

std::string Constant(Text output, Text name, const std::vector<float>& values) {
  return Node("Constant", "", output, name,
              Attribute("value", 4, Bytes(5, FloatTensor("", values))));
}

std::string If(Text output, Text name, Text then_graph, Text condition) {
  return Node(
      "If", condition, output, name,
      Subgraph("then_branch", then_graph) +
          Subgraph("else_branch", Graph("else", "", "e",
                                        Node("Identity", "in", "e", "copy"))));
}

std::string Initializer(Text name, const std::vector<float>& values) {
  return Bytes(5, FloatTensor(name, values));
}

std::string SparseInitializer(Text name) {
  const std::string indices =
      Int(1, 1) + Int(2, 7) + Bytes(7, Varint(1)) + Bytes(8, "indices");
  return Bytes(
      15, Bytes(1, FloatTensor(name, {5})) + Bytes(2, indices) + Int(3, 2));
}

std::string ValueInfo(Text name, Text type, uint32_t number) {
  return Bytes(number, Optional(1, name) + Bytes(2, type));
}

std::string ScaleAnnotation(Text tensor, Text scale) {
  return Bytes(14, Bytes(1, tensor) + Entry(2, "SCALE_TENSOR", scale));
}

std::string Graph(Text name, Text inputs, Text outputs, Text body) {
  return StrCat(body, Optional(2, name), Declarations(11, inputs),
                Declarations(12, outputs));
}

std::string Opset(Text domain, int version, uint32_t number) {
  return Bytes(number, Bytes(1, domain) + Int(2, version));
}

std::string Function(Text name, Text inputs, Text outputs,
                     const std::vector<std::string>& nodes, Text more) {
  std::string fields = Bytes(1, name) + Names(4, inputs) + Names(5, outputs);
  for (const std::string& node : nodes) fields += Bytes(7, node);
  return Bytes(25, StrCat(fields, Opset("", 18, 9), Bytes(10, "local"), more));
}

std::string Training(Text initialization, Text algorithm, Text weight,
                     Text initial, Text updated) {
  return Bytes(20, Bytes(1, initialization) + Bytes(2, algorithm) +
                       Entry(3, weight, initial) + Entry(4, weight, updated));
}

std::string ModelOf(Text graph_fields, int opset) {
  return Int(1, 10) + Bytes(7, graph_fields) + Opset("", opset);
}

std::string Model(Text body, Text inputs, Text outputs) {
  return ModelOf(Graph("g", inputs, outputs, body));
}

std::string NestedModel(int depth) {
  std::string graph = Graph("g", "", "r", Node("Neg", "in", "r", "n"));
  for (int level = 1; level <= depth; ++level) {
    graph = Graph("g", level == depth ? "in c" : "", "r",
                  Node("If", "c", "r", "n", Subgraph("then_branch", graph)));
  }
  return ModelOf(graph);
}

}  // namespace namekeep::onnx_bytes
