#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_GRAPH_READER_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_GRAPH_READER_H_

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/converters/onnx/read/data_reader.h"
#include "namekeep/converters/onnx/read/node_queue.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {

// Reads graphs and functions from validated messages into a module. Uses get no
// values yet: their spellings are collected, to be bound once all is read.
// It recurses into regions, which the validator has kept within kMaxNesting.
class GraphReader {
 public:
  using Message = absl::Span<const std::string_view>;

  GraphReader(Module& module, OnnxSource& source, const Capacity& capacity)
      : module_(module),
        source_(source),
        data_(module, source),
        queue_(module.names()) {
    spellings_.reserve(capacity.uses);
  }

  void ReadGraph(GraphId graph, Message message);
  void ReadFunction(GraphId function, std::string_view message);

  // Adds a use for a string field that names a value. `field` may be absent.
  template <typename Owner>
  UseId ReadReference(Owner owner, UseKind kind, const wire::Field& field) {
    const UseId use = Spell(module_.AddReference(owner, kind), field.payload);
    if (field.tag != 0) source_.AddSite(field, Site::kUseName, use);
    return use;
  }

  // One for each use of the module.
  const IdVector<UseId, NameId>& spellings() const { return spellings_; }

  absl::Span<const NodeId> compiled_nodes() const { return compiled_nodes_; }

 private:
  struct Initializer {
    NameId name;
    TensorId data;
  };

  struct KnownKind {
    std::string_view op_type;
    std::string_view domain;
    KindId kind;
  };

  UseId Spell(UseId use, std::string_view name);
  Declaration ReadDeclaration(std::string_view value_info);
  void ReadInput(GraphId graph, std::string_view value_info);
  void Declare(UseId use, std::string_view value_info);
  void ReadQuantization(GraphId graph, const wire::Field& annotation);
  Initializer TakeName(TensorId named, TensorId data);
  void AddInitializers(GraphId graph,
                       absl::Span<const Initializer> initializers);

  // The queue holds nodes of enclosing graphs before `first`.
  void QueueNode(GraphId graph, size_t first, std::string_view message);
  void AddQueuedNodes(GraphId graph, size_t first);
  void AddNode(GraphId graph, size_t index);
  KindId KindOf(const NodeQueue::Node& node);
  void ReadSubmessages(NodeId node, std::string_view message);
  void ReadAttribute(NodeId node, const wire::Field& attribute);
  std::vector<UseId> ReadNamedValues(NodeId node, std::string_view attribute);
  void ReadShardingSpec(NodeId node, const wire::Field& spec);
  // Without a node, the regions become companions of `function`.
  void ReadRegions(NodeId node, GraphId function, std::string_view label,
                   std::string_view attribute);

  Module& module_;
  OnnxSource& source_;
  DataReader data_;
  IdVector<UseId, NameId> spellings_;
  NodeQueue queue_;
  std::vector<NodeId> compiled_nodes_;
  std::array<KnownKind, 256> known_kinds_;  // A cache; see KindOf.
};

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_GRAPH_READER_H_
