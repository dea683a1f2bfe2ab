#ifndef NAMEKEEP_DIALECTS_CORE_NODE_FACTS_H_
#define NAMEKEEP_DIALECTS_CORE_NODE_FACTS_H_

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "namekeep/dialects/core/node_reader.h"
#include "namekeep/dialects/core/operator.h"
#include "namekeep/dialects/inferred_type.h"
#include "namekeep/dialects/sizes/arithmetic.h"

namespace namekeep::dialects {

// Elements are read from constants up to this many, and computed up to fewer:
// a pair for each axis, as a padding has.
inline constexpr size_t kMaxReadElements = 1 << 12;
inline constexpr size_t kMaxComputedElements = 2 * kMaxRank;

using Elements = std::vector<Element>;
using Types = absl::InlinedVector<InferredType, 2>;
// A place in a tensor.
using Index = absl::InlinedVector<int64_t, 4>;

// What a node does along an axis of an operand, beyond what shapes show.
struct AxisUse {
  enum Kind : uint8_t {
    kMixes,    // It combines, reorders or drops the elements.
    kTotals,   // It combines all elements of the operand, whatever its axes.
    kNumbers,  // Its result counts them from 0, in steps of `other`.
    kPicks,    // It picks some, by the coordinate `other` of the operand
               // `indices`.
    kCuts,     // It starts or stops at the place `other`.
    kCovers,   // Its window has the size `other`.
    kResizes,  // It is told to make it the size `other`.
  };

  Kind kind = kMixes;
  Size size;
  Size other = {};  // NOLINT(readability-redundant-member-init)
  size_t indices = 0;
};

// What a rule needs of the inference around it.
class RuleHost {
 public:
  virtual ~RuleHost() = default;

  // Infers a region or a subgraph for those inputs, and gives its outputs. An
  // input that is not given has the type that the module states.
  virtual Types Run(GraphId graph, const Types& inputs, bool is_reached) = 0;
  // What is certain of a value that may be either.
  virtual InferredType Either(const InferredType& a, const InferredType& b) = 0;
  virtual InferredType FromType(TypeId type) = 0;
};

// A node with what is known of its operands. A rule reads that, and fills in
// the results. Where it asks for what is not known, it has *given up*: it gets
// something harmless, and its shapes and later failures do not count.
class NodeFacts : public NodeReader {
 public:
  using Operands = absl::InlinedVector<const InferredType*, 4>;

  NodeFacts(const NodeReader& node, RuleHost* host, Operands operands)
      : NodeReader(node),
        host_(host),
        operands_(std::move(operands)),
        results_(result_count()) {}

  // Runs the rules of the node's row, or only that for shapes.
  void ApplyRules(bool with_elements);
  // Runs something else as its rule.
  void Apply(absl::FunctionRef<void()> rule);
  // Whether there was a rule, which neither failed nor gave up.
  bool is_followed() const { return is_followed_; }
  // Whether it failed on what was known.
  bool is_unsound() const { return !ok() && !has_given_up_; }
  // Whether it needs a number where the size behind an edit was lost.
  bool is_doubtful() const { return is_doubtful_; }
  // Whether the rule has read that operand as a list of sizes or axes.
  bool has_listed(size_t operand) const {
    return operand < listed_.size() && listed_[operand];
  }
  Types& results() { return results_; }
  absl::Span<const AxisUse> axis_uses() const { return axis_uses_; }
  RuleHost& host() { return *host_; }

  // Operands. Nothing is known of one that is absent.

  const InferredType& In(size_t operand) const;
  bool HasRank(size_t operand) const { return In(operand).shape.has_value(); }
  const Sizes& ShapeOf(size_t operand);
  // An operand of unknown rank is taken to have that one.
  Sizes ShapeOf(size_t operand, size_t rank);
  size_t RankOf(size_t operand) { return ShapeOf(operand).size(); }
  // Empty unless the operand is small, and some of its elements may be known.
  const Elements& ElementsOf(size_t operand);
  // An axis of size 1 is broadcast, and so are those that the operand lacks.
  Element At(size_t operand, const Index& index);
  // The elements, of which any may be unknown, but not their number.
  Sizes List(size_t operand);
  // The same, which earlier opsets have in an attribute. Absent if the node has
  // neither.
  std::optional<Sizes> List(size_t operand, std::string_view attribute);
  Size Scalar(size_t operand);
  int64_t Number(Size size);
  // From 0, in the order given, and each once.
  std::vector<size_t> Axes(const Sizes& axes, size_t rank);
  void GiveUp() { has_given_up_ |= ok(); }

  // As in `"x" (float32[batch,3])`.
  std::string DescribeOperand(size_t operand) const;
  // Blames the first operand and that one.
  void FailOnBoth(size_t other, std::string_view why);

  // The better known of two sizes that must be equal. If they cannot be, the
  // first operand and the `other` "differ in their" `what`.
  Size Same(Size a, Size b, size_t other, std::string_view what);
  // For a rule with a message of its own.
  bool MayEqual(Size a, Size b);
  // As NumPy's. The second shape is that of the operand `other`.
  Sizes Broadcast(const Sizes& a, const Sizes& b, size_t other);

  void Note(const AxisUse& use) {
    if (IsFrom(use.size, kFromEdited)) axis_uses_.push_back(use);
  }
  void Mixes(Size size) { Note({AxisUse::kMixes, size}); }
  void Mixes(const Sizes& sizes);
  // The operand has lengths, up to which the node reads an axis of that size.
  void ReadsUpTo(size_t lengths, Size size);
  // The node reads its first operand's elements, in order, in that shape.
  void Regroups(const Sizes& shape) { regrouped_ = shape; }
  const std::optional<Sizes>& regrouped() const { return regrouped_; }

  // Results. One that the node lacks may be set all the same.

  InferredType& Out(size_t result) {
    return result < results_.size() ? results_[result] : spare_;
  }
  void Give(Sizes shape, size_t result = 0) {
    Out(result).shape = std::move(shape);
  }
  // Follows the elements of a small result, if any operand's are known.
  void Compute(absl::FunctionRef<Element(const Index&)> element,
               size_t result = 0);
  // The same, whatever is known of the operands' elements.
  void Generate(absl::FunctionRef<Element(const Index&)> element,
                size_t result = 0);
  // The first result has the elements of the first operand.
  void KeepElements();

 private:
  RuleHost* host_;
  Operands operands_;
  Types results_;
  InferredType spare_;
  absl::flat_hash_map<size_t, std::unique_ptr<Elements>> decoded_;
  std::vector<AxisUse> axis_uses_;
  std::optional<Sizes> regrouped_;
  std::bitset<16> listed_;
  bool has_given_up_ = false;
  bool is_followed_ = false;
  bool is_doubtful_ = false;
};

// The elements of a small constant; none for any other.
Elements ElementsIn(const Module& module, TensorId data);

// The same without a shape or elements.
void ForgetShape(InferredType& type);

// Such as "float32" or "sequence<int64[2]>", as TypeText gives.
std::string InferredTypeText(const Module& module, const InferredType& type);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_CORE_NODE_FACTS_H_
