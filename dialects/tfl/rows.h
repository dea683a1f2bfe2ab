// The parts of the table of TFLite's and Circle's operators. Files state every
// element type, so the rows have no rules for those.

#ifndef NAMEKEEP_DIALECTS_TFL_ROWS_H_
#define NAMEKEEP_DIALECTS_TFL_ROWS_H_

#include "namekeep/dialects/core/operator.h"

namespace namekeep::dialects {

void AddTflArithmetic(Table& table);
void AddTflMoves(Table& table);
void AddTflLayers(Table& table);
void AddTflControl(Table& table);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_TFL_ROWS_H_
