#include "namekeep/cli/arguments/drawing_arguments.h"

#include <cstddef>

#include "absl/strings/numbers.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/passes/name_check.h"

namespace namekeep::cli {

void DrawingArguments::Declare(Arguments& arguments) {
  arguments.Text("--around", around_, "NAME",
                 "Draw only the part near the values and nodes of this name");
  arguments.Text("--depth", depth_, "N",
                 "How many nodes from there; the default is 2");
}

absl::Status DrawingArguments::Check(bool draws) {
  if (around_.has_value() && (!draws || around_->empty())) {
    return absl::InvalidArgumentError(
        "--around takes a name, and is only for a .dot output");
  }
  if (depth_.has_value() &&
      (!around_.has_value() || !absl::SimpleAtoi(*depth_, &options_.depth))) {
    return absl::InvalidArgumentError(
        "--depth takes a number from 0, and goes with --around NAME");
  }
  options_.around = around_.value_or("");
  return absl::OkStatus();
}

absl::StatusOr<WriteResult> DrawingArguments::Draw(
    const Module& module, const std::string& path,
    const WriteOptions& writing) {
  const NameCheck check(module);
  for (size_t fault = 0; fault < check.fault_count(); ++fault) {
    for (const Holder holder : check.holders(fault)) {
      options_.highlighted.push_back(holder);
    }
  }
  static_cast<WriteOptions&>(options_) = writing;
  return WriteDotFile(module, path, options_);
}

}  // namespace namekeep::cli
