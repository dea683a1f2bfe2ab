#ifndef NAMEKEEP_CONVERTERS_ONNX_GRAPH_READER_H_
#define NAMEKEEP_CONVERTERS_ONNX_GRAPH_READER_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/converters/onnx/data_reader.h"
#include "namekeep/converters/onnx/source.h"
#include "namekeep/converters/wire/field.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/module_access.h"

namespace namekeep::onnx_format {

// Reads graphs and functions from validated messages into a module. Uses get no
// values yet: their spellings are collected, to be bound once all is read.
// It recurses into regions, which the validator has kept within kMaxNesting.
class GraphReader {
 public:
  using Message = absl::Span<const std::string_view>;

  GraphReader(Module& module, OnnxSource& source,
              const internal::Capacity& capacity)
      : module_(module), source_(source), data_(module, source) {
    spellings_.reserve(capacity.uses);
  }

  void ReadGraph(GraphId graph, Message message);
  void ReadFunction(GraphId function, std::string_view message);

  // Adds a use for a string field that names a value. `field` may be absent.
  template <typename Owner>
  UseId ReadReference(Owner owner, UseKind kind, const wire::Field& field) {
    const UseId use =
        Spell(internal::ModuleAccess::AddReference(module_, owner, kind),
              field.payload);
    if (field.tag != 0) source_.AddSite(field, Site::kUseName, use);
    return use;
  }

  // One for each use of the module.
  const IdVector<UseId, NameId>& spellings() const { return spellings_; }

 private:
  struct Initializer {
    NameId name;
    TensorId data;
  };

  UseId Spell(UseId use, std::string_view name);
  Declaration ReadDeclaration(std::string_view value_info);
  void ReadInput(GraphId graph, std::string_view value_info);
  void Declare(UseId use, std::string_view value_info);
  void ReadQuantization(GraphId graph, const wire::Field& annotation);
  Initializer TakeName(TensorId named, TensorId data);
  void AddInitializers(GraphId graph,
                       absl::Span<const Initializer> initializers);

  void ReadNode(GraphId graph, std::string_view message);
  void ReadAttribute(NodeId node, const wire::Field& attribute);
  std::vector<UseId> ReadNamedValues(NodeId node, std::string_view attribute);
  void ReadShardingSpec(NodeId node, const wire::Field& spec);
  // Without a node, the regions become companions of `function`.
  bool ReadRegions(NodeId node, GraphId function, std::string_view attribute);

  Module& module_;
  OnnxSource& source_;
  DataReader data_;
  IdVector<UseId, NameId> spellings_;
  NameId last_result_;  // What the next node most likely reads.
  // Scratch space for the node in hand.
  std::string kind_;
  std::vector<std::string_view> inputs_;
  std::vector<std::string_view> outputs_;
  std::vector<ValueId> no_values_;
};

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_GRAPH_READER_H_
