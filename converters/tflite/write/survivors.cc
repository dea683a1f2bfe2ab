#include "namekeep/converters/tflite/write/survivors.h"

#include <cstddef>

#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/converters/tflite/schema/fields.h"

namespace namekeep::tflite_format {

Survivors::Survivors(const Module& module, const Module& before)
    : subgraphs(module.root_graphs().size()),
      tensor_numbers(module.value_ids().size()) {
  const TfliteSource& source = *TfliteSource::Of(before);
  const Table model = source.layout.model();
  const Items<Table> tables = model.List<Table>(ModelTable::kSubgraphs);
  has_buffer.resize(model.List<Table>(ModelTable::kBuffers).size() + 1);
  has_code.resize(model.List<Table>(ModelTable::kOperatorCodes).size());
  for (const Table entry : model.List<Table>(ModelTable::kMetadata)) {
    has_buffer[entry.Number<uint32_t>(MetadataTable::kBuffer)] = true;
  }
  for (const int32_t buffer :
       model.List<int32_t>(ModelTable::kMetadataBuffers)) {
    has_buffer[static_cast<size_t>(buffer)] = true;
  }
  for (const GraphId graph : module.root_graphs()) {
    const Table table = tables[graph.index()];
    subgraphs[graph.index()].tensors.resize(
        table.List<Table>(SubgraphTable::kTensors).size());
    const Items<Table> operators = table.List<Table>(SubgraphTable::kOperators);
    size_t next = 0;
    for (const NodeId node : before.nodes(graph)) {
      const Table operation = operators[next++];
      if (module.is_erased(node)) continue;
      subgraphs[graph.index()].operators.emplace_back(node, operation);
      has_code[operation.Number<uint32_t>(OperatorTable::kCodeIndex)] = true;
    }
  }
  for (const ValueId value : before.value_ids()) {
    if (module.is_erased(value)) continue;
    subgraphs[module.graph(value).index()]
        .tensors[source.value_numbers[value]] = value;
    if (!module.data(value).valid()) continue;
    has_buffer[Table(source.layout.file, source.value_tables[value])
                   .Number<uint32_t>(TensorTable::kBuffer)] = true;
  }
  for (Subgraph& subgraph : subgraphs) {
    std::vector<ValueId> kept;
    for (const ValueId value : subgraph.tensors) {
      subgraph.numbers.push_back(
          value.valid() ? static_cast<int32_t>(kept.size()) : kOmitted);
      if (value.valid()) kept.push_back(value);
    }
    subgraph.tensors = std::move(kept);
  }
  for (const ValueId value : module.value_ids()) {
    if (module.is_erased(value)) continue;
    Subgraph& subgraph = subgraphs[module.graph(value).index()];
    if (source.value_numbers.contains(value)) {
      tensor_numbers[value] = subgraph.numbers[source.value_numbers[value]];
    } else {
      tensor_numbers[value] = static_cast<int32_t>(subgraph.tensors.size());
      subgraph.tensors.push_back(value);
    }
  }
}

}  // namespace namekeep::tflite_format
