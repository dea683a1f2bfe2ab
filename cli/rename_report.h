// Tells the user what a naming pass did, and what became of the model.

#ifndef NAMEKEEP_CLI_RENAME_REPORT_H_
#define NAMEKEEP_CLI_RENAME_REPORT_H_

#include <string>

#include "namekeep/cli/model_arguments.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep::cli {

struct RenameReport {
  const std::string& path;
  const Module& module;
  const PassResult& pass;
  const ModelOutput::Outcome& outcome;
  bool dry_run;
};

// Lists the first few renames of each sort, or `all`, then warnings and a
// summary.
void PrintReport(const RenameReport& report, bool all);

// Lists every rename. Warnings go to standard error as well.
void PrintJsonReport(const RenameReport& report);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_RENAME_REPORT_H_
