#ifndef NAMEKEEP_API_REPORTS_INFERRED_COLUMNS_H_
#define NAMEKEEP_API_REPORTS_INFERRED_COLUMNS_H_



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

  void Complete(ValueId value, ListedName& listed) const;

 private:
  void CompleteType(const InferredType& type, ListedName& listed) const;
  void CompleteScales(const TensorScales& scales, ListedName& listed) const;

  const Module& module_;
  InferredTypes types_;
  QuantizationAnalysis scales_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_API_REPORTS_INFERRED_COLUMNS_H_
