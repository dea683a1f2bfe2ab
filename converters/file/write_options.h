// What every format's writer takes and gives.

#ifndef NAMEKEEP_CONVERTERS_FILE_WRITE_OPTIONS_H_
#define NAMEKEEP_CONVERTERS_FILE_WRITE_OPTIONS_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "namekeep/ir/diagnostic.h"

namespace namekeep {

struct WriteOptions {
  // Makes every check, and writes nothing.
  bool dry_run = false;
  // If set, it is called once the new file is whole, just before that takes its
  // place. An error leaves the old file. A dry run does not call it.
  std::function<absl::Status()> before_commit = nullptr;
};

struct WriteResult {
  std::vector<std::string> copied_files;  // External data, by its new path.
  std::vector<Diagnostic> warnings;
};

}  // namespace namekeep

#endif  // NAMEKEEP_CONVERTERS_FILE_WRITE_OPTIONS_H_
