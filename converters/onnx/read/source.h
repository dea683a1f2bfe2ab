#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_SOURCE_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/source.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {

// A field that stands for an entity, inside a message that the IR does not
// model. The writer descends to these, and copies everything around them.
struct Site {
  enum Kind : uint8_t {
    kGraph,  // A graph or a function.
    kTensor,

    kUseName,
    kDimName,
    kAttribute,   // Goes if the attribute is erased.
    kAnnotation,  // Goes if the use is erased.
                  // Only the writer makes these two.
    kStripped,    // Goes.
    kRespelled,
  };

  uint32_t offset = 0;  // Of the field's tag.
  uint32_t id = 0;
  Kind kind = kGraph;

  friend bool operator<(const Site& a, const Site& b) {
    return a.offset < b.offset;
  }
};

// Half the size of a string_view, which counts with a million nodes.
struct Extent {
  uint32_t offset = 0;
  uint32_t size = 0;
};

// A NodeProto, and what it was called.
struct NodeOrigin {
  Extent extent;
  // The bytes of its inputs, outputs and name, if those come first and are
  // encoded as a new node's would be; else 0.
  uint32_t head_size = 0;
  NameId name;
};

// Whether such a field of a NodeProto goes to the node that succeeds it.
inline bool IsInherited(const wire::Field& field) {
  return field.tag == NodeProto::kDocString ||
         field.tag == NodeProto::kMetadata ||
         field.tag == NodeProto::kDeviceConfiguration;
}

// A ValueInfoProto, and what it said.
struct Declaration {
  Extent extent;
  TypeId type;
  ValueId value;
  bool is_qualified = false;  // See function_types.h.
};

// An ONNX file, and where in it each entity came from. Entities that were
// added later have ids beyond these tables.
struct OnnxSource final : file::SourceWithData {
  // Null unless the module was read from ONNX.
  static const OnnxSource* Of(const Module& module);

  std::string_view format() const override;
  std::string_view unmodelled() const override {
    return "doc strings, metadata and unknown fields";
  }
  std::string_view bytes() const override { return contents; }
  absl::StatusOr<std::string_view> DecodeTensor(
      TensorId tensor, std::string& storage) const override;
  void ForEachDetail(
      Holder holder,
      absl::FunctionRef<void(std::string_view)> visit) const override;
  void ForEachLooseText(absl::FunctionRef<void(LooseText, std::string_view)>
                            visit) const override;
  void ForEachMetadata(
      absl::FunctionRef<void(Holder, std::string_view, std::string_view)> visit)
      const override;
  void ForEachStripped(absl::FunctionRef<bool(LooseText)> stripped,
                       StrippedVisit visit) const override;
  // It is defined beside the writer, which it runs.
  void ForEachStrippedFrom(const Module& module,
                           absl::FunctionRef<bool(LooseText)> stripped,
                           StrippedVisit visit) const override;
  void ForEachDeviceName(
      absl::FunctionRef<void(std::string_view)> visit) const override;
  void ForEachBlob(bool without_metadata,
                   absl::FunctionRef<void(std::string_view, std::string_view)>
                       visit) const override;
  NameId LinkingName(ValueId value) const override {
    return value_names.GetOrDefault(value);
  }
  std::string_view ReferenceIn(OpaqueAttribute attribute) const override;
  const AttributeValue* DefaultOf(GraphId function,
                                  std::string_view name) const override {
    const auto found = function_defaults.find(std::pair(function, name));
    return found != function_defaults.end() ? &found->second : nullptr;
  }
  TypeId DeclaredType(UseId use) const override {
    const uint32_t number = declaration_numbers.GetOrDefault(use);
    return number != 0 ? declarations[number - 1].type : TypeId();
  }
  absl::Span<const std::string_view> literals() const override {
    return literal_texts;
  }

  absl::Span<const std::string_view> qualified_names() const override {
    return qualified_texts;
  }

  // Whether only names, pins and what is stripped have changed since reading.
  bool HasStructureOf(const Module& module) const;

  uint32_t OffsetOf(std::string_view part) const {
    return static_cast<uint32_t>(part.data() - contents.data());
  }
  Extent ExtentOf(std::string_view part) const {
    return {OffsetOf(part), static_cast<uint32_t>(part.size())};
  }
  std::string_view At(Extent extent) const {
    return contents.substr(extent.offset, extent.size);
  }

  template <typename Tag>
  void AddSite(const wire::Field& field, Site::Kind kind, Id<Tag> id) {
    sites.push_back({OffsetOf(field.whole), id.index(), kind});
  }
  // For a singular message, in however many parts.
  template <typename Tag>
  void AddSites(absl::Span<const std::string_view> parent, uint32_t tag,
                Site::Kind kind, Id<Tag> id) {
    for (const wire::Field& field : wire::Fields(parent)) {
      if (field.tag == tag) AddSite(field, kind, id);
    }
  }

  std::string_view contents;

  uint64_t ir_version = 0;
  // The module's, when it had just been read.
  uint64_t revision = 0;
  std::optional<uint64_t> structure_revision;
  IdVector<GraphId, wire::Parts> graphs;
  absl::flat_hash_set<GraphId> functions;
  IdVector<NodeId, NodeOrigin> nodes;
  std::vector<NodeId> described_nodes;  // Those with an inherited field.
  // The fields of a graph's nodes; empty if others stand between them.
  IdVector<GraphId, Extent> node_runs;
  IdVector<TensorId, wire::Parts> tensors;
  absl::flat_hash_map<ValueId, Declaration> input_declarations;
  absl::flat_hash_map<std::pair<GraphId, std::string_view>, AttributeValue>
      function_defaults;
  absl::flat_hash_map<GraphId, std::vector<DialectVersion>> dialects;
  IdVector<UseId, uint32_t> declaration_numbers;  // From 1; 0 for none.
  std::vector<Declaration> declarations;
  IdVector<ValueId, TypeId> value_types;
  IdVector<ValueId, NameId> value_names;
  size_t attribute_count = 0;
  // The quantisation parameters that are data: whole, by their annotation and
  // then by its value; and their values alone.
  std::vector<std::pair<UseId, std::string_view>> literal_entries;
  absl::flat_hash_map<ValueId, std::vector<std::string_view>> literals_of;
  std::vector<std::string_view> literal_texts;
  std::vector<std::string_view> qualified_texts;
  std::vector<Site> sites;  // By offset.
};

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_SOURCE_H_
