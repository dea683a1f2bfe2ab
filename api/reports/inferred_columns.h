#ifndef NAMEKEEP_API_REPORTS_INFERRED_COLUMNS_H_
#define NAMEKEEP_API_REPORTS_INFERRED_COLUMNS_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "namekeep/api/reports.h"
#include "namekeep/dialects/inference.h"
#include "namekeep/dialects/quantization.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// Puts what follows from the graph into a listing of what the file states.
class InferredColumns {
 public:
  explicit InferredColumns(const Module& module)
      : module_(module), types_(module), scales_(module) {}

  void Complete(ValueId value, TypeId stated, ListedName& listed);

 private:
  struct Columns {
    std::string type;
    std::string shape_text;
    std::vector<ListedName::Dimension> shape;
    bool has_rank = false;
    bool is_inferred = false;
  };

  void CompleteType(const InferredType& type, ListedName& listed) const;
  void CompleteScales(const TensorScales& scales, ListedName& listed) const;

  const Module& module_;
  InferredTypes types_;
  QuantizationAnalysis scales_;
  // By the inferred and the stated type, since many values share both.
  absl::flat_hash_map<std::pair<const InferredType*, TypeId>, Columns> known_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_API_REPORTS_INFERRED_COLUMNS_H_
