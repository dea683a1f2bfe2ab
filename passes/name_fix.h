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
  // read uses the last, as in onnxruntime.
  bool last_constant_wins = false;
  // Null means DefaultNameGenerator.
  std::shared_ptr<NameGenerator> generator;
  // Further diagnostics of the same code are counted, not described.
  size_t max_diagnostics_per_code = 10;
  // Every other read of a name that an ONNX file defines twice uses the latest
  // definition before it, whether or not that is evidently meant.
  bool bind_in_order = false;

  // Removes the declarations and annotations of names that no value has.
  bool drop_stale = false;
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
// 5. Nothing else changes, except that an output which needs a value of its
//    own gets an identity node, and that the reads and annotations of a name
//    which an ONNX file defines twice go to the definition that is meant.
// 6. A second run changes nothing.
//
// It fails, changing nothing, where the file does not say which that is and no
// option chooses; see docs/onnx.md.
//
// Pinned names never change, and tied values keep sharing a name. The result
// warns of what could not be repaired, and of a changed interface name.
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
