#include "namekeep/converters/onnx/read/model_reader.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/file/sniff.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/read/binding.h"
#include "namekeep/converters/onnx/read/function_types.h"
#include "namekeep/converters/onnx/read/graph_reader.h"
#include "namekeep/converters/onnx/read/schema.h"
#include "namekeep/converters/onnx/rules.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/wire/emitter.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {
namespace {

using wire::Field;
using wire::Fields;
using wire::LastField;
using wire::PartsOf;

constexpr uint64_t kFirstIrVersionWithOpsets = 3;

absl::StatusOr<Capacity> Validate(const OnnxSource& source) {
  const std::string_view bytes = source.contents;
  if (bytes.size() > wire::kMaxMessageBytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the model is larger than its format's limit of ",
                     wire::kMaxMessageBytes, " bytes"));
  }
  absl::StatusOr<Capacity> capacity =
      ValidateModel(bytes, [&](std::string_view weights) {
        if (source.origin.file != nullptr) {
          source.origin.file->SetAside(weights);
        }
      });
  if (absl::IsResourceExhausted(capacity.status())) return capacity;
  bool has_graph = false;
  size_t parsed = 0;
  for (const Field& field : Fields(bytes)) {
    has_graph |= field.tag == ModelProto::kGraph;
    parsed += field.whole.size();
  }
  if (capacity.ok() && has_graph) return capacity;

  if (const std::string_view foreign = file::DescribeForeignFile(bytes);
      !foreign.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("not an ONNX model: ", foreign));
  }
  if (!has_graph && parsed == bytes.size()) {
    return absl::InvalidArgumentError(
        absl::StrCat("not an ONNX model, or a truncated one: it ends at byte ",
                     bytes.size(), " without a graph"));
  }
  // Writers start with the IR version; what starts otherwise is likely no
  // model.
  const bool starts_well =
      bytes.front() == static_cast<char>(ModelProto::kIrVersion);
  return absl::DataLossError(absl::StrCat(
      starts_well ? "not a whole ONNX model: " : "not an ONNX model: ",
      capacity.status().message()));
}

class ModelReader {
 public:
  ModelReader(Module& module, OnnxSource& source, const Capacity& capacity)
      : module_(module), source_(source), graphs_(module, source, capacity) {
    source.nodes.reserve(capacity.nodes);
    source.graphs.reserve(capacity.graphs + 1);
  }

  absl::Status Read() {
    const std::string_view model = source_.contents;
    const GraphId main = module_.main_graph();
    source_.ir_version = LastField({model}, ModelProto::kIrVersion).varint;
    constexpr uint64_t kFirstIrVersionWithPlainInitializers = 4;
    if (source_.ir_version > 0 &&
        source_.ir_version < kFirstIrVersionWithPlainInitializers) {
      NamingRules rules = module_.rules();
      rules.initializers_are_inputs = true;
      module_.SetRules(std::move(rules));
    }
    ReadOpsets(main, model, ModelProto::kOpsetImport);
    source_.AddSites({model}, ModelProto::kGraph, Site::kGraph, main);
    graphs_.ReadGraph(main, PartsOf({model}, ModelProto::kGraph));
    size_t index = 0;
    for (const std::string_view training :
         PartsOf({model}, ModelProto::kTrainingInfo)) {
      ReadTraining(training, index++);
    }
    for (const Field& field : Fields(model)) {
      if (field.tag == ModelProto::kFunctions) ReadFunction(field);
    }

    NK_RETURN_IF_ERROR(Bind());
    ApplyDeclaredTypes();
    PinInterfaces();
    for (const NodeId node : graphs_.compiled_nodes()) ReadCompiledGraph(node);
    for (const auto& [annotation, entry] : source_.literal_entries) {
      if (module_.value(annotation).valid()) {
        source_.literals_of[module_.value(annotation)].push_back(entry);
      }
    }
    std::vector<Site>& sites = source_.sites;
    if (!std::is_sorted(sites.begin(), sites.end())) {
      std::sort(sites.begin(), sites.end());
    }
    RememberState();
    return absl::OkStatus();
  }

 private:
  void ReadOpsets(GraphId root, std::string_view message, uint32_t tag) {
    std::vector<DialectVersion> dialects;
    absl::flat_hash_map<std::string, size_t> positions;
    for (const std::string_view opset : PartsOf({message}, tag)) {
      const std::string dialect =
          DialectOf(LastField({opset}, OpsetProto::kDomain).payload);
      const auto [position, added] =
          positions.try_emplace(dialect, dialects.size());
      if (added) dialects.push_back({dialect, 0});
      dialects[position->second].version =
          static_cast<int64_t>(LastField({opset}, OpsetProto::kVersion).varint);
    }
    if (dialects.empty() && root == module_.main_graph() &&
        source_.ir_version < kFirstIrVersionWithOpsets) {
      dialects.push_back({std::string(kStandardDialect), 1});
    }
    source_.dialects[root] = dialects;
    module_.SetDialects(root, std::move(dialects));
  }

  void ReadFunction(const Field& function) {
    const auto text = [&](uint32_t tag) {
      return LastField({function.payload}, tag).payload;
    };
    const GraphId graph = module_.AddGraph(GraphRole::kFunction, "");
    module_.SetFunctionLabel(
        graph,
        absl::StrCat(DialectOf(text(FunctionProto::kDomain)),
                     "::", text(FunctionProto::kName)),
        text(FunctionProto::kOverload));
    source_.AddSite(function, Site::kGraph, graph);
    source_.functions.insert(graph);
    ReadOpsets(graph, function.payload, FunctionProto::kOpsetImport);
    graphs_.ReadFunction(graph, function.payload);
  }

  void ReadTraining(std::string_view training, size_t index) {
    const GraphId main = module_.main_graph();
    // Returns the main graph where there is no such graph.
    const auto read_graph = [&](uint32_t tag, std::string_view label,
                                GraphId enclosing) {
      const wire::Parts parts = PartsOf({training}, tag);
      if (parts.empty()) return main;
      const GraphId graph = module_.AddGraph(
          GraphRole::kAuxiliary, absl::StrCat("training.", index, ".", label),
          enclosing);
      source_.AddSites({training}, tag, Site::kGraph, graph);
      graphs_.ReadGraph(graph, parts);
      return graph;
    };
    const GraphId initialization =
        read_graph(TrainingProto::kInitialization, "initialization", GraphId());
    const GraphId algorithm =
        read_graph(TrainingProto::kAlgorithm, "algorithm", main);
    for (const Field& binding : Fields(training)) {
      const bool is_update = binding.tag == TrainingProto::kUpdateBinding;
      if (!is_update && binding.tag != TrainingProto::kInitializationBinding) {
        continue;
      }
      graphs_.ReadReference(algorithm, UseKind::kBindingTarget,
                            LastField({binding.payload}, EntryProto::kKey));
      graphs_.ReadReference(is_update ? algorithm : initialization,
                            UseKind::kBindingSource,
                            LastField({binding.payload}, EntryProto::kValue));
    }
  }

  absl::Status Bind() {
    const IdVector<UseId, NameId>& spellings = graphs_.spellings();
    const IdVector<UseId, ValueId> bound = BindNames(module_, spellings);
    absl::flat_hash_map<std::pair<GraphId, NameId>, ValueId> undefined;
    const auto of_functions =
        source_.ir_version < kFirstIrVersionWithFunctionTypes
            ? ValuesByQualifiedName(module_)
            : absl::flat_hash_map<std::string, ValueId>();
    for (const UseId use : spellings.ids()) {
      const NameId name = spellings[use];
      if (!name.valid()) continue;
      // The validator cannot tell which attributes hold names.
      if (module_.kind(use) == UseKind::kAttribute &&
          module_.names().text(name).size() > kMaxNameBytes) {
        return absl::ResourceExhaustedError(absl::StrCat(
            "at byte ", source_.OffsetOf(module_.names().text(name)),
            ": a name is longer than the limit of ", kMaxNameBytes,
            " bytes (1 MiB)"));
      }
      ValueId value = bound[use];
      if (!value.valid() && module_.kind(use) == UseKind::kDeclaration &&
          module_.graph(use) == module_.main_graph()) {
        if (const auto found = of_functions.find(module_.names().text(name));
            found != of_functions.end()) {
          MoveToFunction(use, found->second);
          source_.qualified_texts.push_back(module_.names().text(name));
          continue;
        }
      }
      if (!value.valid()) {
        const GraphId root = module_.root_graph(module_.graph(use));
        ValueId& stand_in = undefined[{root, name}];
        if (!stand_in.valid()) {
          stand_in = module_.AddUndefinedValue(root, name);
        }
        value = stand_in;
      }
      module_.Retarget(use, value);
    }
    return absl::OkStatus();
  }

  void MoveToFunction(UseId declaration, ValueId value) {
    module_.EraseReference(declaration);
    const UseId moved =
        module_.AddReference(module_.graph(value), UseKind::kDeclaration);
    module_.Retarget(moved, value);
    const uint32_t number = source_.declaration_numbers[declaration];
    source_.declaration_numbers.Grow(moved) = number;
    source_.declarations[number - 1].is_qualified = true;
  }

  // A value's type is the first that is stated, outer graphs going first.
  void ApplyDeclaredTypes() {
    for (const GraphId graph : module_.graph_ids()) {
      for (const auto uses :
           {module_.output_uses(graph), module_.references(graph)}) {
        for (const UseId use : uses) {
          const uint32_t number = source_.declaration_numbers.GetOrDefault(use);
          if (number == 0) continue;
          Declaration& declaration = source_.declarations[number - 1];
          declaration.value = module_.value(use);
          // A qualified one has the main graph's dimensions.
          if (declaration.value.valid() && !declaration.is_qualified &&
              !module_.type(declaration.value).valid()) {
            module_.SetType(declaration.value, declaration.type);
          }
        }
      }
    }
  }

  // What the writer needs in order to tell what has been edited.
  void RememberState() {
    source_.value_types.reserve(module_.value_ids().size());
    source_.value_names.reserve(module_.value_ids().size());
    for (const ValueId value : module_.value_ids()) {
      source_.value_types.Add(module_.type(value));
      source_.value_names.Add(module_.name_id(value));
    }
    source_.attribute_count = module_.attribute_ids().size();
    source_.revision = module_.revision();
    source_.structure_revision = module_.structure_revision();
  }

  void PinInterfaces() {
    for (const GraphId graph : module_.graph_ids()) {
      if (!module_.has_pinned_interface(graph)) continue;
      for (const ValueId input : module_.inputs(graph)) Pin(input);
      for (const ValueId output : module_.outputs(graph)) Pin(output);
    }
  }

  // It finds its operands and results by their names, and may be found by the
  // node's.
  void ReadCompiledGraph(NodeId node) {
    module_.Pin(node);
    for (const auto values : {module_.operands(node), module_.results(node)}) {
      for (const ValueId value : values) Pin(value);
    }
    const auto* is_embedded =
        std::get_if<int64_t>(module_.FindAttribute(node, "embed_mode"));
    const auto* path = std::get_if<std::string_view>(
        module_.FindAttribute(node, "ep_cache_context"));
    if (is_embedded != nullptr && *is_embedded == 0 && path != nullptr &&
        !path->empty()) {
      source_.origin.external_files.push_back(*path);
      source_.origin.whole_files.push_back(*path);
    }
  }

  void Pin(ValueId value) {
    if (!value.valid() || !module_.name_id(value).valid() ||
        module_.is_pinned(value)) {
      return;
    }
    module_.SetPinned(value, true);
    for (const ValueId tied : module_.tied_values(value)) {
      module_.SetPinned(tied, true);
    }
  }

  Module& module_;
  OnnxSource& source_;
  GraphReader graphs_;
};

}  // namespace

absl::StatusOr<Module> ReadModel(const ModelFile& model) {
  const auto source = std::make_shared<OnnxSource>();
  source->contents = model.bytes;
  source->origin = file::ModelOrigin(model);
  NK_ASSIGN_OR_RETURN(const Capacity capacity, Validate(*source));
  Module module(OnnxRules());
  module.Adopt(source, capacity);
  NK_RETURN_IF_ERROR(ModelReader(module, *source, capacity).Read());
  return module;
}

}  // namespace namekeep::onnx_format
