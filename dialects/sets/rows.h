// The operator sets of which only roles and traits are known.

#ifndef NAMEKEEP_DIALECTS_SETS_ROWS_H_
#define NAMEKEEP_DIALECTS_SETS_ROWS_H_

#include "namekeep/dialects/core/operator.h"

namespace namekeep::dialects {

void AddAten(Table& table);
void AddCaffe2(Table& table);
void AddCanon(Table& table);
void AddPrim(Table& table);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_SETS_ROWS_H_
