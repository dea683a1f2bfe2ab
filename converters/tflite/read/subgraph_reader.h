#ifndef NAMEKEEP_CONVERTERS_TFLITE_READ_SUBGRAPH_READER_H_
#define NAMEKEEP_CONVERTERS_TFLITE_READ_SUBGRAPH_READER_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep::tflite_format {

// Turns the subgraphs of a verified file into the root graphs of a module.
class SubgraphReader {
 public:
  // The module must have a root graph for each subgraph.
  SubgraphReader(Module& module, TfliteSource& source);

  // Returns the value that each tensor is in the end.
  absl::StatusOr<std::vector<ValueId>> Read(Table subgraph, GraphId graph);

  // Gives `holder` the name in the table's slot, and notes where that stands.
  void ReadName(Table table, size_t slot, Holder holder);

 private:
  struct Code {
    std::string kind;
    KindId kind_id;
    bool is_custom = false;
    Table table;
  };
  // A tensor is one value, unless it is defined again. Then it is several,
  // which are tied.
  struct Definitions {
    ValueId first;
    ValueId latest;
    bool is_written = false;
  };

  void GiveName(Table table, size_t slot, Holder holder, NameId name);
  absl::Status CheckTensors(std::string_view noun,
                            Items<int32_t> indices) const;
  absl::Status CheckOperator(Table operation);
  absl::Status CheckTensor(Table tensor) const;
  void Define(uint32_t tensor, ValueId value);
  TypeId TypeIdOf(Table tensor);
  TensorId DataOf(Table tensor);
  void ReadUnproduced(Table subgraph);
  absl::Status ReadOperator(Table operation);
  void Bind(UseId use, int32_t tensor);
  absl::Status ReadScaleTensors(Table tensor, ValueId value);

  Module& module_;
  TfliteSource& source_;
  Layout& layout_;
  std::vector<Code> codes_;
  // Older files do not, and then an empty shape is always a scalar's.
  bool states_ranks_ = false;

  // Of the subgraph that is being read.
  GraphId graph_;
  Items<Table> tensors_ = {"", 0};
  std::vector<Definitions> definitions_;
  std::vector<std::pair<UseId, int32_t>> early_reads_;
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_READ_SUBGRAPH_READER_H_
