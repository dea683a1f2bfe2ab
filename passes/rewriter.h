// Rewrites a module by rules, and keeps its names; see docs/write_a_pass.md.

#ifndef NAMEKEEP_PASSES_REWRITER_H_
#define NAMEKEEP_PASSES_REWRITER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/dialects/inference.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/node_builder.h"
#include "namekeep/passes/node_ref.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

// What a rule edits with. All of it concerns the rule's own node, whose results
// must go on meaning the same. So no edit can leave an old name on other data.
//
// A match is given up if an operand is a handle that found nothing, or if a new
// node would call a function that has overloads. So is one that would read a
// tied blob, or an alias of one, later than the model does. What the
// rule has added is then erased, and so is all that it adds and does not use.
class Rewriter {
 public:
  const Module& module() const;

  // Each adds a node before the rule's own. What is not its replacement is
  // named after that, as in "y/Reshape", and takes no name that was ever there.
  ValueRef Add(std::string_view kind, absl::Span<const ValueRef> operands,
               Attributes attributes = {});
  NodeRef AddNode(std::string_view kind, absl::Span<const ValueRef> operands,
                  Attributes attributes, size_t result_count);
  // With the kind and the attributes of `model`, which has no regions.
  NodeRef AddLike(NodeRef model, absl::Span<const ValueRef> operands);
  // For an optional operand that is left out.
  ValueRef Omitted();

  // It is named after the rule's node and its `role`, as in "y/weight".
  template <typename T>
  ValueRef AddConstant(std::string_view role, const DenseArray<T>& data) {
    return AddConstant(role, Type::Dense(ElementTypeOf<T>(), data.shape),
                       {reinterpret_cast<const char*>(data.elements.data()),
                        data.elements.size() * sizeof(T)});
  }
  // The elements are packed and little-endian, and are copied.
  ValueRef AddConstant(std::string_view role, const Type& type,
                       std::string_view bytes);

  // For an operator set that the model may lack. One that it has stays as it
  // is.
  void ImportDialect(std::string_view dialect, int64_t version);

  // The rest take effect when the rule returns.

  // Puts these in the place of the node's first results, as NodeReplacer does.
  // The match is given up if a further result is read, or if a result would be
  // merged into a value that is quantised otherwise. What only the old node
  // needed is erased, and the nodes that the rule went through are merged into
  // the new one.
  void Replace(absl::Span<const ValueRef> values);
  void Replace(ValueRef value) { Replace(absl::MakeConstSpan(&value, 1)); }
  // These change the node in its place. A rule that calls Replace too fails.
  void SetKind(std::string_view kind);
  void SetOperands(absl::Span<const ValueRef> operands);
  // An absent value removes the attribute.
  void SetAttribute(std::string_view name, std::optional<AttributeValue> value);

  // Fails the pass, with the node's place.
  void Fail(std::string_view why);

 private:
  friend class internal::Rewriting;

  explicit Rewriter(internal::Rewriting& rewriting) : rewriting_(rewriting) {}

  internal::Rewriting& rewriting_;
};

struct NodeRule {
  std::string kind;  // Of the nodes that it is tried on. Empty is any.
  // It edits, or returns without.
  std::function<void(Rewriter&, NodeRef)> apply;
};

// Where new constants of 1 KiB or more go, if Model::Save writes a file.
enum class NewWeights : uint8_t {
  kAsTheModel,  // To external data, if the model has some.
  kInside,
  kExternal,
};

struct RewriteOptions {
  NewWeights new_weights = NewWeights::kAsTheModel;
  // The first so many values stay, even where a rewrite leaves them unread.
  size_t kept_value_count = 0;
  // Those of the module, if the caller has them. They are kept up to date.
  InferredTypes* types = nullptr;
};

// Applies the rules in every graph until none applies, and returns how often
// one did. A node is offered to the rules in their order, after the nodes that
// it reads, and again whenever something changes that a rule saw through a
// handle. So the time is linear in the module and in the rewrites.
//
// It fails where rules undo each other without end, and where a rule
// gives a result another element type, rank or fixed size.
absl::StatusOr<size_t> ApplyRules(Module& module,
                                  absl::Span<const NodeRule> rules,
                                  const RewriteOptions& options = {});

// The same as a pass.
class RewritePass : public Pass {
 public:
  RewritePass(std::string name, std::vector<NodeRule> rules,
              RewriteOptions options = {})
      : name_(std::move(name)), rules_(std::move(rules)), options_(options) {}

  std::string_view name() const override { return name_; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  std::string name_;
  std::vector<NodeRule> rules_;
  RewriteOptions options_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_REWRITER_H_
