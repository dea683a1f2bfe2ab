// The options of each naming pass, chosen by a fuzzer's bytes.

#ifndef NAMEKEEP_FUZZ_CHOSEN_OPTIONS_H_
#define NAMEKEEP_FUZZ_CHOSEN_OPTIONS_H_

#include "namekeep/ir/module.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/legalize.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/testing/choices.h"

namespace namekeep::fuzz {

// The rules mostly speak of the module's own names, so that they clash.
RenameOptions ChosenRenameOptions(const Module& module, Choices& choices);
LegalizeOptions ChosenLegalizeOptions(Choices& choices);
AnonymizeOptions ChosenAnonymizeOptions(Choices& choices);

}  // namespace namekeep::fuzz

#endif  // NAMEKEEP_FUZZ_CHOSEN_OPTIONS_H_
