#ifndef NAMEKEEP_TESTS_SUPPORT_RENAMING_PROMISES_H_
#define NAMEKEEP_TESTS_SUPPORT_RENAMING_PROMISES_H_

#include <map>
#include <string>
#include <vector>

#include "namekeep/tests/support/round_trip.h"

namespace namekeep {

// A prefix, a legalising to two bytes, a rewrite, autoname and anonymize, each
// on the last.
std::vector<Renamed> RenameInEveryWay(const std::string& model);

// Only a step that is one to one can be undone.
void ExpectEachStepToReplayAndUndo(std::string model,
                                   const std::vector<Renamed>& steps);

// By the plain model of binding. A name that nothing defines changes too, so
// only that fact is given.
std::map<std::string, std::string> PlainEdges(const std::string& model);

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_RENAMING_PROMISES_H_
