// IR text, in TorchScript's syntax; docs/other_formats.md gives it in full.
//
// Any module prints, and parses back with the same structure, and the same
// names where they were unique. Printing what was printed changes nothing.

#ifndef NAMEKEEP_CONVERTERS_TEXT_TEXT_H_
#define NAMEKEEP_CONVERTERS_TEXT_TEXT_H_

#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/format.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep {

// From each name as it is written, without its "%", to its value.
using ValuesByName = absl::flat_hash_map<std::string, ValueId>;

// The text is copied. An error gives the line and the column, and on two more
// lines shows the place.
absl::StatusOr<Module> ParseIr(std::string_view text);

// Also sets `values`. For a name that is defined again it holds the last
// definition, except that one in a block, or in a "with" graph, does not
// displace the main graph's own.
absl::StatusOr<Module> ParseIr(std::string_view text, ValuesByName& values);

// Maps the file, which must not be changed in place while the module lives.
absl::StatusOr<Module> ReadIrFile(const std::string& path);

// Values of one name are told apart by ".1", ".2", ..., the unnamed get
// numbers, and the data of large tensors is elided. The module does not change.
std::string PrintIr(const Module& module);

// As PrintIr, to a file; the result warns of what the text does not hold. Text
// that was parsed and not edited is written as it was. On failure the old file
// is left as it was, and no new one remains.
absl::StatusOr<WriteResult> WriteIrFile(const Module& module,
                                        const std::string& path,
                                        const WriteOptions& options = {});

Format IrFormat();

}  // namespace namekeep

#endif  // NAMEKEEP_CONVERTERS_TEXT_TEXT_H_
