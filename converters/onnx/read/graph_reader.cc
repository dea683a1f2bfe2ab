// The functions of GraphReader for what a graph holds beside its nodes.

#include "namekeep/converters/onnx/read/graph_reader.h"

#include <cstddef>
#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/read/attribute_reader.h"
#include "namekeep/converters/onnx/read/text_fields.h"

namespace namekeep::onnx_format {
namespace {

using wire::Field;
using wire::Fields;
using wire::LastField;

std::string_view NameOf(std::string_view value_info) {
  return LastField({value_info}, ValueInfoProto::kName).payload;
}

}  // namespace

UseId GraphReader::Spell(UseId use, std::string_view name) {
  // Here or in AddNode, each use is spelled when it is made, so the ids agree.
  spellings_.Add(module_.names().Intern(name));
  return use;
}

void GraphReader::ReadGraph(GraphId graph, Message message) {
  source_.graphs.Grow(graph).assign(message.begin(), message.end());
  std::vector<Initializer> dense;
  std::vector<Initializer> sparse;
  Extent run;
  bool is_one_run = true;
  const size_t first_queued = queue_.size();
  for (const Field& field : Fields(message)) {
    if (field.tag == GraphProto::kNode) {
      if (run.size == 0) run.offset = source_.OffsetOf(field.whole);
      is_one_run &= run.offset + run.size == source_.OffsetOf(field.whole);
      run.size += static_cast<uint32_t>(field.whole.size());
      QueueNode(graph, first_queued, field.payload);
      continue;
    }
    AddQueuedNodes(graph, first_queued);
    switch (field.tag) {
      case GraphProto::kName:
        module_.SetName(graph, field.payload);
        break;
      case GraphProto::kInput:
        ReadInput(graph, field.payload);
        break;
      case GraphProto::kOutput:
        Declare(module_.AddOutput(graph, ValueId()), field.payload);
        break;
      case GraphProto::kValueInfo:
        Declare(module_.AddReference(graph, UseKind::kDeclaration),
                field.payload);
        break;
      case GraphProto::kQuantization:
        ReadQuantization(graph, field);
        break;
      case GraphProto::kInitializer: {
        const TensorId tensor = data_.ReadTensor({field.payload});
        dense.push_back(TakeName(tensor, tensor));
        break;
      }
      case GraphProto::kSparseInitializer: {
        const TensorId tensor = data_.ReadSparseTensor({field.payload});
        sparse.push_back(
            TakeName(module_.tensor(tensor).sparse_values, tensor));
        break;
      }
      default:
        break;
    }
  }
  AddQueuedNodes(graph, first_queued);
  if (is_one_run) source_.node_runs.Grow(graph) = run;
  // Of duplicates the last is in use, and sparse ones count as later.
  dense.insert(dense.end(), sparse.begin(), sparse.end());
  if (!dense.empty()) AddInitializers(graph, dense);
}

void GraphReader::ReadFunction(GraphId function, std::string_view message) {
  source_.graphs.Grow(function) = {message};
  data_.StartDimScope(function);
  const size_t first_queued = queue_.size();
  for (const Field& field : Fields(message)) {
    if (field.tag == FunctionProto::kNode) {
      QueueNode(function, first_queued, field.payload);
      continue;
    }
    AddQueuedNodes(function, first_queued);
    switch (field.tag) {
      case FunctionProto::kInput:
        module_.AddInput(function, field.payload);
        break;
      case FunctionProto::kOutput:
        Spell(module_.AddOutput(function, ValueId()), field.payload);
        break;
      case FunctionProto::kValueInfo:
        Declare(module_.AddReference(function, UseKind::kDeclaration),
                field.payload);
        break;
      case FunctionProto::kAttributeDefault: {
        AttributeFields fields =
            ReadAttributeFields(field.payload, data_, source_);
        ReadRegions(NodeId(), function, fields.name, field.payload);
        source_.function_defaults[{function, fields.name}] =
            std::move(fields.value);
        break;
      }
      default:
        break;
    }
  }
  AddQueuedNodes(function, first_queued);
}

Declaration GraphReader::ReadDeclaration(std::string_view value_info) {
  return {source_.ExtentOf(value_info),
          data_.ReadDeclaredType(
              wire::PartsOf({value_info}, ValueInfoProto::kType)),
          ValueId()};
}

void GraphReader::ReadInput(GraphId graph, std::string_view value_info) {
  Declaration declaration = ReadDeclaration(value_info);
  declaration.value =
      module_.AddInput(graph, NameOf(value_info), declaration.type);
  source_.input_declarations[declaration.value] = declaration;
}

void GraphReader::Declare(UseId use, std::string_view value_info) {
  Spell(use, NameOf(value_info));
  source_.declarations.push_back(ReadDeclaration(value_info));
  source_.declaration_numbers.Grow(use) =
      static_cast<uint32_t>(source_.declarations.size());
}

void GraphReader::ReadQuantization(GraphId graph, const Field& annotation) {
  const Field name =
      LastField({annotation.payload}, QuantizationProto::kTensorName);
  const UseId use = ReadReference(graph, UseKind::kAnnotation, name);
  source_.AddSite(annotation, Site::kAnnotation, use);
  for (const std::string_view entry :
       wire::PartsOf({annotation.payload}, QuantizationProto::kParameters)) {
    const Field value = LastField({entry}, EntryProto::kValue);
    if (NamesTensor(LastField({entry}, EntryProto::kKey).payload)) {
      ReadReference(graph, UseKind::kParameter, value);
    } else {
      source_.literal_entries.emplace_back(use, entry);
      source_.literal_texts.push_back(value.payload);
    }
  }
}

// An initializer's name is its value's, so the tensor keeps none of its own.
GraphReader::Initializer GraphReader::TakeName(TensorId named, TensorId data) {
  const NameId name = module_.name_id(named);
  module_.SetName(named, NameId());
  return {name, data};
}

// An input and an initializer of one name are one value. Where there are more
// of either, the last two are, and the others are tied to them: to rename one
// apart would add an input that nobody feeds, or drop a default.
void GraphReader::AddInitializers(GraphId graph,
                                  absl::Span<const Initializer> initializers) {
  struct Namesakes {
    ValueId last_input;
    const Initializer* last_initializer = nullptr;
  };
  absl::flat_hash_map<NameId, Namesakes> by_name;
  for (const ValueId input : module_.inputs(graph)) {
    if (module_.name_id(input).valid()) {
      by_name[module_.name_id(input)].last_input = input;
    }
  }
  for (const Initializer& initializer : initializers) {
    if (const auto found = by_name.find(initializer.name);
        found != by_name.end()) {
      found->second.last_initializer = &initializer;
    }
  }

  for (const Initializer& initializer : initializers) {
    const auto found = by_name.find(initializer.name);
    if (found != by_name.end() &&
        found->second.last_initializer == &initializer) {
      module_.SetData(found->second.last_input, initializer.data)
          .IgnoreError();  // It is an input.
      continue;
    }
    const ValueId value = module_.AddInitializer(graph, "", initializer.data);
    module_.SetName(value, initializer.name);
    if (found != by_name.end()) module_.Tie(found->second.last_input, value);
  }
  for (size_t i = 0; i < module_.inputs(graph).size(); ++i) {
    const ValueId input = module_.inputs(graph)[i];
    const auto found = by_name.find(module_.name_id(input));
    if (found != by_name.end() && found->second.last_initializer != nullptr) {
      module_.Tie(found->second.last_input, input);
    }
  }
}

}  // namespace namekeep::onnx_format
