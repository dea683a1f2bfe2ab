#ifndef FUSIONS_FUSIONS_H_
#define FUSIONS_FUSIONS_H_

#include "namekeep/passes/rewriter.h"

// Fuses MatMul with Add, and folds BatchNormalization into Conv.
namekeep::RewritePass Fusions();

#endif  // FUSIONS_FUSIONS_H_
