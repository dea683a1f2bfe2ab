#include "fusions.h"
#include "namekeep/api/passes.h"
#include "namekeep/cli/main.h"

int main(int argc, char** argv) {
  const auto added = namekeep::AddPass(Fusions(), "Fuse layers");
  return namekeep::OptMain(argc, argv, added);
}
