#include <memory>

#include "fusions.h"
#include "namekeep/testing/pass_fuzzing.h"

std::unique_ptr<namekeep::Pass> namekeep::PassToFuzz(
    Choices& /*choices*/, RandomModuleOptions& /*model*/) {
  return std::make_unique<RewritePass>(Fusions());
}
