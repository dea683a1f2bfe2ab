#ifndef NAMEKEEP_PASSES_NAME_FIX_H_
#define NAMEKEEP_PASSES_NAME_FIX_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/name_generator.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

enum class Uniqueness : uint8_t {
  kScope,  // Graphs that cannot see each other may share names.
  kModel,
};

struct NameFixOptions {
  Uniqueness unique = Uniqueness::kScope;
  // Names only those unnamed things that the module's format requires.
  bool keep_unnamed = false;
  // Where the main graph's constants of one name hold different data, every
  // read uses the last, as in onnxruntime. Otherwise each read uses the latest
  // one before it.
  bool last_constant_wins = false;
  // Null means DefaultNameGenerator.
  std::shared_ptr<NameGenerator> generator;
  // Further diagnostics of the same code are counted, not described.
  size_t max_diagnostics_per_code = 10;
};

// Repairs names, in time linear in the size of the module.
//
// 1. Afterwards value names are unique in their graph and differ from every
//    name of the enclosing graphs. Node names are unique in their graph.
// 2. A contested name stays with the main graph's input, else its output, else
//    the last initializer, else the first definition; in a NetDef or IR text,
//    the last. Outer beats inner.
// 3. A name with no conflict never changes: x, x, x_1 becomes x, x_2, x_1.
// 4. Unnamed nodes, values and graphs get names. Omitted slots stay omitted.
// 5. Nothing else changes, except that a region which returns an outer value
//    gets an identity node where the format needs one and has one.
// 6. A second run changes nothing.
//
// Pinned names never change, and tied values keep sharing a name. The result
// warns of what could not be repaired, of a changed interface name, and of a
// repair that may change what the model computes.
class NameFixPass : public Pass {
 public:
  explicit NameFixPass(NameFixOptions options = {})
      : options_(std::move(options)) {}

  std::string_view name() const override { return "name-fix"; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  NameFixOptions options_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_NAME_FIX_H_
