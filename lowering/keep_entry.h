#ifndef NAMEKEEP_LOWERING_KEEP_ENTRY_H_
#define NAMEKEEP_LOWERING_KEEP_ENTRY_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

// Keeps one graph of a TFLite model, as the main one, and warns of the others.
// Those that it calls become part of it: IF and WHILE turn into nn::If and
// nn::Loop, and a composite into its decomposition. Their tensors are renamed
// only where names would clash.
class KeepEntryPass : public Pass {
 public:
  // The graph that the signature of that key runs, with that signature alone.
  // With no key, the first graph.
  explicit KeepEntryPass(std::optional<std::string> signature = std::nullopt)
      : signature_(std::move(signature)) {}

  std::string_view name() const override { return "keep-entry"; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  std::optional<std::string> signature_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_LOWERING_KEEP_ENTRY_H_
