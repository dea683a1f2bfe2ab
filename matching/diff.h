// Compares two modules by their structure, with no runtime.

#ifndef NAMEKEEP_MATCHING_DIFF_H_
#define NAMEKEEP_MATCHING_DIFF_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep {

enum class DiffVerdict : uint8_t {
  kIdentical,
  // Wiring, attributes, types and weights are equal, with symbolic dimensions
  // renamed one to one. The order of nodes, and documentation, do not count.
  kNamesOnly,
  kDifferent,
  // As one of the first two, as far as could be seen, but some data could not
  // be read.
  kInconclusive,
};

// "identical", "names-only", "different" or "inconclusive".
std::string_view DiffVerdictName(DiffVerdict verdict);

// A holder of the first module and its partner in the second.
struct HolderPair {
  Holder first;
  Holder second;
};

struct ChangedPair : HolderPair {
  std::string what;  // Ready to print, as in `the attribute "axis"`.
};

struct ModuleDiff {
  DiffVerdict verdict = DiffVerdict::kIdentical;
  // Where the modules are different, some of these pairs may be guesses.
  std::vector<HolderPair> renamed;
  std::vector<ChangedPair> changed;
  std::vector<Holder> removed;  // Of the first module.
  std::vector<Holder> added;    // Of the second.
  // Warnings of data that could not be read, and so was not compared.
  std::vector<Diagnostic> diagnostics;
};

// Takes time near-linear in the size of both.
ModuleDiff Diff(const Module& first, const Module& second);

// Gives `first` the names of `second`, and returns the map that does so. `diff`
// must be theirs, and not kDifferent.
StoredMap ApplyDiff(const ModuleDiff& diff, Module& first,
                    const Module& second);

}  // namespace namekeep

#endif  // NAMEKEEP_MATCHING_DIFF_H_
