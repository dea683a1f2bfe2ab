#ifndef NAMEKEEP_API_REQUESTS_PASS_CONTEXT_H_
#define NAMEKEEP_API_REQUESTS_PASS_CONTEXT_H_

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "namekeep/api/files/file_guard.h"
#include "namekeep/api/passes.h"

namespace namekeep {

// What a requested pass runs on.
struct PassContext {
  Module& module;
  internal::FileGuard& guard;  // To be told of each file that the pass reads.
  size_t max_diagnostics_per_code;
};

namespace internal {

// Options that several requests have.
Option KindsOption(std::vector<HolderKind>& target, const std::string& help,
                   bool with_functions = false);
Option KeepInterfaceOption(bool& target);
Options MapOptions(std::string& path, bool& reverse);

// The model at `path`, which a pass compares its own with.
absl::StatusOr<Module> ReadReference(const std::string& path, FileGuard& guard);

struct Registration {
  std::string name;
  std::string summary;
  std::function<PassRequest()> request;
};
std::vector<Registration> BuiltInPasses();

PassRequest RequestRename();
PassRequest RequestInterface();
PassRequest RequestCut();

}  // namespace internal

}  // namespace namekeep

#endif  // NAMEKEEP_API_REQUESTS_PASS_CONTEXT_H_
