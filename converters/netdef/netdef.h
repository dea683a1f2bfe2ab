// Reads and writes Caffe2's NetDef in its binary form; netdef_text.h has the
// text form.
//
// External inputs are the graph's inputs, and so are blobs that are read but
// never written. Each write is a new value with its blob's name. Arguments are
// attributes, and nets in them regions. Versions of a blob that must go on
// sharing its name are tied.

#ifndef NAMEKEEP_CONVERTERS_NETDEF_NETDEF_H_
#define NAMEKEEP_CONVERTERS_NETDEF_NETDEF_H_

#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/format.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep {

struct NetDefReadOptions {
  // Goes before each operator's type that is not qualified already.
  std::string prefix = "caffe2::";
  // If not null, it is set to each blob's last definition.
  absl::flat_hash_map<std::string, ValueId>* blobs = nullptr;
};

struct NetDefWriteOptions : WriteOptions {
  // Is taken off each kind that starts with it. Absent, it is the one that the
  // module was read with, else "caffe2::".
  std::optional<std::string> prefix;
};

// Maps the file, which must not be changed in place while the module lives.
absl::StatusOr<Module> ReadNetDefFile(const std::string& path,
                                      const NetDefReadOptions& options = {});

// The module keeps `bytes`.
absl::StatusOr<Module> ReadNetDef(std::string bytes,
                                  const NetDefReadOptions& options = {});

// An unedited net comes back byte for byte. Any other module gives one operator
// a node, with numbers for unnamed values. Refuses, naming it, what NetDef
// cannot express: blocks, initializers, further graphs, some attributes, and
// names that would link the operators differently from the edges.
absl::StatusOr<std::string> WriteNetDef(const Module& module,
                                        const NetDefWriteOptions& options = {});

// As WriteNetDef, to a file. The result warns of what the net does not hold,
// such as types. On failure the old file is left as it was.
absl::StatusOr<WriteResult> WriteNetDefFile(
    const Module& module, const std::string& path,
    const NetDefWriteOptions& options = {});

}  // namespace namekeep

#endif  // NAMEKEEP_CONVERTERS_NETDEF_NETDEF_H_
