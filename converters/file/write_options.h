// What every format's writer takes and gives.

#ifndef NAMEKEEP_CONVERTERS_FILE_WRITE_OPTIONS_H_
#define NAMEKEEP_CONVERTERS_FILE_WRITE_OPTIONS_H_

#include <string>
#include <vector>

#include "namekeep/ir/diagnostic.h"

namespace namekeep {

struct WriteOptions {
  // Makes every check, and writes nothing.
  bool dry_run = false;
};

struct WriteResult {
  std::vector<std::string> copied_files;  // External data, by its new path.
  std::vector<Diagnostic> warnings;
};

}  // namespace namekeep

#endif  // NAMEKEEP_CONVERTERS_FILE_WRITE_OPTIONS_H_
