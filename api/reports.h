// Results as plain values, which outlive their model. json.h turns them into
// JSON.

#ifndef NAMEKEEP_API_REPORTS_H_
#define NAMEKEEP_API_REPORTS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "namekeep/api/requests.h"
#include "namekeep/converters/format.h"
#include "namekeep/converters/names/remap.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/types.h"
#include "namekeep/matching/diff.h"
#include "namekeep/matching/value_pairs.h"

namespace namekeep {

// Something that has a name, or a pair of such. Names are raw bytes; an empty
// one is unnamed or absent.
struct Change {
  HolderKind kind = HolderKind::kValue;
  std::string old_name;
  std::string new_name;
  Diagnostic::Place place;
  std::string what;  // For a diff's changed pair, as in `the attribute "axis"`.
};

struct ChangeList {
  std::vector<Change> listed;
  size_t count = 0;
};

struct PassReport {
  bool changed = false;
  ChangeList renames;
  // The same, by kind: what had a name, and what had none.
  std::map<HolderKind, size_t> renamed;
  std::map<HolderKind, size_t> named;
  std::vector<Diagnostic> diagnostics;
};

struct CheckReport {
  std::string path;
  absl::Status unreadable;  // The model, in CheckFiles; or a side file.
  size_t errors = 0;
  size_t warnings = 0;
  size_t fixable = 0;
  size_t legalizable = 0;
  std::vector<Diagnostic> diagnostics;     // Errors, then warnings, then notes.
  std::map<std::string, size_t> left_out;  // By code.
};

struct CheckSummary {
  size_t models() const {
    return clean + with_errors + with_only_warnings + unreadable;
  }

  size_t clean = 0;
  size_t with_errors = 0;
  size_t with_only_warnings = 0;
  size_t unreadable = 0;
  // Other programs' files with a model's extension, and links to nothing.
  std::vector<std::string> skipped;
  bool found_models_in_a_folder = false;
};

struct ListedName {
  // A size, a symbol, or unknown.
  using Dimension = std::variant<std::monostate, int64_t, std::string>;
  struct SignatureEnd {
    std::string key;
    bool is_input = false;
    std::string name;
  };

  std::string name;
  // "graph", "function", "input", "output", "initializer", "variable", "node",
  // "value", "tensor", "undefined", "dim" or "signature".
  std::string kind;
  // These three are ready to print. A node's type is its operator.
  std::string scope;
  std::string type;
  std::string shape_text;
  bool has_rank = false;
  std::vector<Dimension> shape;
  bool lacks_name = false;  // Though the format has a place for one.
  bool pinned = false;
  bool has_default = false;
  // For blocks, it has the axis and the size but not the scales. It has none
  // either where the model computes them.
  std::optional<Quantization> quantization;
  std::string quantization_text;
  // What the signatures call it. Absent if the model has none.
  std::optional<std::vector<SignatureEnd>> signatures;

  // With ListOptions::with_edges. A node goes by its name, or if it has none by
  // its operator and position, as in "Conv@3". Empty where there is none.
  std::string producer;
  std::vector<std::string> readers;
  std::optional<uint64_t> data_bytes;  // Of a weight, by its type.

  // With ListOptions::infers: the type or the shape is not what the file
  // states.
  bool is_inferred = false;
};

enum class MapOutcome : uint8_t { kNone, kSaved, kKeptEarlier };

struct DiffReport {
  DiffVerdict verdict = DiffVerdict::kIdentical;
  // Places are in the first model, but for what was added.
  ChangeList renamed;
  ChangeList changed;
  ChangeList removed;
  ChangeList added;
  std::vector<Diagnostic> diagnostics;
  MapOutcome map = MapOutcome::kNone;
};

// A value of one model, and that of another which stands for the same tensor.
struct PairedValue : TensorRelation {
  std::string first;
  std::string second;
};

struct FileOutcome {
  std::string path;    // What was read.
  std::string output;  // Empty for a dry run that named none.
  bool changed = false;
  bool written = false;
};

struct SaveReport : FileOutcome, WriteResult {
  MapOutcome map = MapOutcome::kNone;
};

struct RemapReport : FileOutcome, RemapResult {
  size_t not_placed = 0;
};

// The first few of each code, and then for each code how many more there are.
std::vector<Diagnostic> Abridged(absl::Span<const Diagnostic> diagnostics,
                                 const ReportOptions& options);

}  // namespace namekeep

#endif  // NAMEKEEP_API_REPORTS_H_
