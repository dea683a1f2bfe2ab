// Usage: fix_names IN OUT

#include "namekeep/api/model.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  absl::StatusOr<namekeep::Model> model = namekeep::Model::Load(argv[1]);
  if (!model.ok()) return 2;  // model.status() says why.
  return model->Run("fix").ok() && model->Save(argv[2]).ok() ? 0 : 2;
}
