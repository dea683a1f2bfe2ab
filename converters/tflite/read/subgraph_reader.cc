#include "namekeep/converters/tflite/read/subgraph_reader.h"

#include <variant>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/tflite/layout/outside_data.h"
#include "namekeep/converters/tflite/read/option_reader.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/converters/tflite/read/tensor_data.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/operator_kinds.h"
#include "namekeep/converters/tflite/schema/range_checks.h"
#include "namekeep/converters/tflite/schema/schema.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/converters/tflite/schema/tensor_types.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/types.h"
#include "namekeep/support/arrays/background.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::tflite_format {
namespace {

std::vector<NameId> InternNames(Items<Table> tensors, NameTable& names) {
  constexpr uint32_t kLookAhead = 8;  // To hide the cache misses.
  std::vector<NameId> ids(tensors.size());
  for (uint32_t i = 0; i < tensors.size(); ++i) {
    if (i + kLookAhead < tensors.size()) {
      names.Prefetch(tensors[i + kLookAhead].Bytes(TensorTable::kName));
    }
    ids[i] = names.Intern(tensors[i].Bytes(TensorTable::kName));
  }
  return ids;
}

bool StatesRanks(Table model) {
  for (const Table subgraph : model.List<Table>(ModelTable::kSubgraphs)) {
    for (const Table tensor : subgraph.List<Table>(SubgraphTable::kTensors)) {
      if (tensor.Number<uint8_t>(TensorTable::kHasRank) != 0) return true;
    }
  }
  return false;
}

}  // namespace

SubgraphReader::SubgraphReader(Module& module, TfliteSource& source)
    : module_(module),
      source_(source),
      layout_(source.layout),
      states_ranks_(StatesRanks(layout_.model())) {
  for (const Table code :
       layout_.model().List<Table>(ModelTable::kOperatorCodes)) {
    const std::string kind = OperatorKind(layout_.flavour, code);
    codes_.push_back(
        {kind, module.InternKind(kind), IsCustom(layout_.flavour, code), code});
  }
}

void SubgraphReader::ReadName(Table table, size_t slot, Holder holder) {
  GiveName(table, slot, holder, module_.names().Intern(table.Bytes(slot)));
}

void SubgraphReader::GiveName(Table table, size_t slot, Holder holder,
                              NameId name) {
  internal::VisitId(holder, [&](auto id) { module_.SetName(id, name); });
  layout_.sites.push_back(
      {holder, name, table.FieldAt(slot), table.Target(slot)});
}

absl::Status SubgraphReader::CheckTensors(std::string_view noun,
                                          Items<int32_t> indices) const {
  for (uint32_t i = 0; i < indices.size(); ++i) {
    if (indices[i] == kOmitted ||
        static_cast<uint32_t>(indices[i]) < tensors_.size()) {
      continue;
    }
    return CheckIndex(absl::StrCat(noun, " ", i, " is"), indices[i], "tensor",
                      tensors_.size());
  }
  return absl::OkStatus();
}

absl::Status SubgraphReader::CheckOperator(Table operation) {
  NK_RETURN_IF_ERROR(CheckIndex(
      "it has", operation.Number<uint32_t>(OperatorTable::kCodeIndex),
      "operator code", codes_.size()));
  NK_RETURN_IF_ERROR(
      CheckTensors("input", operation.List<int32_t>(OperatorTable::kInputs)));
  NK_RETURN_IF_ERROR(CheckTensors(
      "intermediate", operation.List<int32_t>(OperatorTable::kIntermediates)));
  const Items<int32_t> outputs =
      operation.List<int32_t>(OperatorTable::kOutputs);
  NK_RETURN_IF_ERROR(CheckTensors("output", outputs));
  for (const int32_t output : outputs) {
    if (output != kOmitted) {
      definitions_[static_cast<size_t>(output)].is_written = true;
    }
  }
  return absl::OkStatus();
}

absl::Status SubgraphReader::CheckTensor(Table tensor) const {
  const auto buffer = tensor.Number<uint32_t>(TensorTable::kBuffer);
  if (buffer == 0) return absl::OkStatus();
  return CheckIndex("its data is", buffer, "buffer",
                    layout_.model().List<Table>(ModelTable::kBuffers).size());
}

TypeId SubgraphReader::TypeIdOf(Table tensor) {
  const bool has_rank = !states_ranks_ ||
                        tensor.Number<uint8_t>(TensorTable::kHasRank) != 0 ||
                        HasData(layout_, tensor);
  Type type = TypeOf(layout_.flavour, tensor, has_rank);
  type.quantization = QuantizationOf(tensor);
  return module_.InternType(type);
}

TensorId SubgraphReader::DataOf(Table tensor) {
  Tensor data;
  data.type = TypeIdOf(tensor);
  data.bytes = PlainData(layout_, tensor);
  source_.tensor_tables.Add(tensor.position());
  return module_.AddTensor(data);
}

void SubgraphReader::Define(uint32_t tensor, ValueId value) {
  Definitions& definitions = definitions_[tensor];
  definitions.latest = value;
  source_.value_tables.Grow(value) = tensors_[tensor].position();
  source_.value_numbers.Grow(value) = tensor;
  if (definitions.first.valid()) {
    module_.Tie(definitions.first, value);
    module_.SetType(value, module_.type(definitions.first));
    return;
  }
  definitions.first = value;
  if (!module_.type(value).valid()) {
    module_.SetType(value, TypeIdOf(tensors_[tensor]));
  }
}

void SubgraphReader::ReadUnproduced(Table subgraph) {
  for (const int32_t input : subgraph.List<int32_t>(SubgraphTable::kInputs)) {
    if (input != kOmitted) {
      Define(static_cast<uint32_t>(input), module_.AddInput(graph_, ""));
    }
  }
  for (uint32_t i = 0; i < tensors_.size(); ++i) {
    const Table tensor = tensors_[i];
    const ValueId input = definitions_[i].first;
    if (HasData(layout_, tensor)) {
      input.valid()
          ? module_.SetData(input, DataOf(tensor)).IgnoreError()
          : Define(i, module_.AddInitializer(graph_, "", DataOf(tensor)));
    } else if (input.valid()) {
      continue;
    } else if (tensor.Number<uint8_t>(TensorTable::kIsVariable) != 0) {
      Define(i, module_.AddVariable(graph_, "", TypeId()));
    } else if (!definitions_[i].is_written) {
      Define(i, module_.AddScratch(graph_, "", TypeId()));
    }
  }
}

void SubgraphReader::Bind(UseId use, int32_t tensor) {
  if (tensor == kOmitted) return;
  const ValueId value = definitions_[static_cast<size_t>(tensor)].latest;
  if (value.valid()) {
    module_.SetUse(use, value);
  } else {
    early_reads_.emplace_back(use, tensor);
  }
}

absl::Status SubgraphReader::ReadOperator(Table operation) {
  const Code& code =
      codes_[operation.Number<uint32_t>(OperatorTable::kCodeIndex)];
  const Items<int32_t> inputs = operation.List<int32_t>(OperatorTable::kInputs);
  const Items<int32_t> outputs =
      operation.List<int32_t>(OperatorTable::kOutputs);
  const NodeId node = module_.AddUnboundNode(graph_, code.kind_id,
                                             inputs.size(), outputs.size());
  for (uint32_t i = 0; i < inputs.size(); ++i) {
    Bind(module_.operand_use(node, i), inputs[i]);
  }
  std::vector<ValueId> omitted;
  for (uint32_t i = 0; i < outputs.size(); ++i) {
    const ValueId result = module_.results(node)[i];
    outputs[i] == kOmitted ? omitted.push_back(result)
                           : Define(static_cast<uint32_t>(outputs[i]), result);
  }
  if (!omitted.empty()) NK_RETURN_IF_ERROR(module_.EraseValues(omitted));

  const auto add = [&](std::string_view name, AttributeValue value) {
    module_.AppendAttribute(node, name, std::move(value));
  };
  std::vector<UseId> intermediates;
  for (const int32_t tensor :
       operation.List<int32_t>(OperatorTable::kIntermediates)) {
    Bind(intermediates.emplace_back(
             module_.AddReference(node, UseKind::kAttribute)),
         tensor);
  }
  if (!intermediates.empty()) add("intermediates", std::move(intermediates));
  if (const auto version =
          code.table.Number<int32_t>(OperatorCodeTable::kVersion, 1);
      version != 1) {
    add("operator_version", int64_t{version});
  }
  layout_.has_custom_operator |= code.is_custom;
  NK_ASSIGN_OR_RETURN(const std::string_view options,
                      NoteCustomOptions(operation, code.kind, layout_));
  if (!options.empty()) add("custom_options", OpaqueAttribute{options});
  NK_RETURN_IF_ERROR(ReadOptions(layout_.flavour, operation, node, module_));

  // Circle's RUN_MODEL runs the model in another file.
  if (const auto* path = std::get_if<std::string_view>(
          module_.FindAttribute(node, "location"));
      path != nullptr && !path->empty()) {
    source_.origin.external_files.push_back(*path);
    source_.origin.whole_files.push_back(*path);
  }
  return absl::OkStatus();
}

absl::Status SubgraphReader::ReadScaleTensors(Table tensor, ValueId value) {
  const Table quantization = tensor.Child(TensorTable::kQuantization);
  if (quantization.FieldAt(QuantizationTable::kDetails) == 0) {
    return absl::OkStatus();
  }
  const TableSpec* spec =
      SchemaOf(layout_.flavour)
          .quantization->Member(QuantizationTable::kDetails,
                                quantization.Tag(QuantizationTable::kDetails));
  if (spec == nullptr || spec->Known(BlocksTable::kZeroPoints) == nullptr) {
    return absl::OkStatus();
  }
  const Table details = quantization.Child(QuantizationTable::kDetails);
  bool is_known = quantization.Tag(QuantizationTable::kDetails) ==
                  BlocksTable::TagIn(layout_.flavour);
  Quantization blocks;
  for (const size_t slot : {BlocksTable::kScales, BlocksTable::kZeroPoints}) {
    const auto index = details.Number<int32_t>(slot);
    if (index == kOmitted) continue;
    NK_RETURN_IF_ERROR(
        CheckIndex("its quantisation uses", index, "tensor", tensors_.size()));
    Bind(module_.AddReference(graph_, UseKind::kParameter), index);
    const ValueId holder = definitions_[static_cast<size_t>(index)].first;
    (slot == BlocksTable::kScales ? blocks.block_scales
                                  : blocks.block_zero_points) =
        module_.data(holder);
    is_known &= module_.data(holder).valid();
  }
  Type type = module_.type_info(module_.type(value));
  if (!is_known || !blocks.has_blocks() || !type.shape.has_value()) {
    return absl::OkStatus();
  }
  blocks.block_size = details.Number<int32_t>(BlocksTable::kBlockSize);
  blocks.axis = static_cast<int64_t>(type.shape->size()) - 1;
  type.quantization = blocks;
  module_.SetType(value, module_.InternType(type));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<ValueId>> SubgraphReader::Read(Table subgraph,
                                                          GraphId graph) {
  graph_ = graph;
  tensors_ = subgraph.List<Table>(SubgraphTable::kTensors);
  // Meanwhile all stays unnamed, which leaves the table of names alone.
  auto interning = internal::InBackground(tensors_.size(), [this] {
    return InternNames(tensors_, module_.names());
  });
  definitions_.assign(tensors_.size(), {});
  early_reads_.clear();
  const Items<Table> operations =
      subgraph.List<Table>(SubgraphTable::kOperators);
  const Items<int32_t> outputs =
      subgraph.List<int32_t>(SubgraphTable::kOutputs);

  NK_RETURN_IF_ERROR(
      CheckTensors("input", subgraph.List<int32_t>(SubgraphTable::kInputs)));
  NK_RETURN_IF_ERROR(CheckTensors("output", outputs));
  for (uint32_t i = 0; i < tensors_.size(); ++i) {
    NK_RETURN_IF_ERROR(At("tensor", i, CheckTensor(tensors_[i])));
  }
  for (uint32_t i = 0; i < operations.size(); ++i) {
    NK_RETURN_IF_ERROR(At("operator", i, CheckOperator(operations[i])));
  }

  ReadUnproduced(subgraph);
  for (uint32_t i = 0; i < operations.size(); ++i) {
    NK_RETURN_IF_ERROR(At("operator", i, ReadOperator(operations[i])));
  }
  for (const auto& [use, tensor] : early_reads_) {
    module_.SetUse(use, definitions_[static_cast<size_t>(tensor)].first);
  }
  for (const int32_t output : outputs) {
    Bind(module_.AddOutput(graph, ValueId()), output);
  }

  const std::vector<NameId> names = interning.get();
  ReadName(subgraph, SubgraphTable::kName, Holder(graph));
  if (absl::StartsWith(module_.name(graph), module_.rules().pinning_prefix)) {
    module_.Pin(graph);
  }
  std::vector<ValueId> values;
  values.reserve(tensors_.size());
  for (uint32_t i = 0; i < tensors_.size(); ++i) {
    const ValueId first = definitions_[i].first;
    GiveName(tensors_[i], TensorTable::kName, Holder(first), names[i]);
    for (const ValueId tied : module_.tied_values(first)) {
      module_.SetName(tied, module_.name_id(first));
    }
    NK_RETURN_IF_ERROR(At("tensor", i, ReadScaleTensors(tensors_[i], first)));
    values.push_back(definitions_[i].latest);
  }
  return values;
}

}  // namespace namekeep::tflite_format
