#include "namekeep/passes/node_ref.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/dialects/core/node_reader.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/escape.h"
#include "namekeep/passes/analysis/liveness.h"
#include "namekeep/passes/rewriting/rewriting.h"

namespace namekeep {
namespace {

NodeRef IfOfKind(internal::Rewriting& rewriting, NodeId node,
                 std::string_view kind) {
  if (!node.valid()) return {};
  rewriting.worklist().Watch(node);
  return kind.empty() || rewriting.module().kind(node) == kind
             ? rewriting.Ref(node)
             : NodeRef();
}

template <typename T>
std::optional<T> ValueIf(const AttributeValue* attribute) {
  const T* value = std::get_if<T>(attribute);
  return value != nullptr ? std::optional(*value) : std::nullopt;
}

}  // namespace

NodeRef ValueRef::producer(std::string_view kind) const {
  if (!*this) return {};
  const NodeRef node =
      IfOfKind(*rewriting_, rewriting_->module().producer(id_), kind);
  if (node) rewriting_->attempt().producers.push_back(node.id());
  return node;
}

NodeRef ValueRef::only_reader(std::string_view kind) const {
  if (!*this) return {};
  const Module& module = rewriting_->module();
  rewriting_->worklist().WatchReaders(id_);
  if (internal::IsState(module, id_) ||
      internal::CountNeeds(module, id_, 2) != 1) {
    return {};
  }
  for (const UseId use : module.uses(id_)) {
    if (module.kind(use) == UseKind::kOperand) {
      return IfOfKind(*rewriting_, module.user(use), kind);
    }
  }
  return {};
}

NodeRef ValueRef::sole_producer(std::string_view kind) const {
  const NodeRef node = producer(kind);
  const NodeRef reader = node ? only_reader() : NodeRef();
  if (!reader) return {};
  const Module& module = rewriting_->module();
  for (const ValueId other : module.results(node.id())) {
    if (other == id_ || !other.valid()) continue;
    rewriting_->worklist().WatchReaders(other);
    if (internal::IsNeeded(module, other)) return {};
  }
  if (module.graph(reader.id()) != module.graph(id_)) return {};
  if (!kind.empty()) rewriting_->attempt().fused.push_back(node.id());
  return node;
}

const InferredType& ValueRef::type() const {
  static const absl::NoDestructor<InferredType> kUnknown;
  return *this ? rewriting_->types().Of(id_) : *kUnknown;
}

std::optional<size_t> ValueRef::rank() const {
  const InferredType& known = type();
  if (!known.is_tensor() || !known.shape.has_value()) return std::nullopt;
  return known.shape->size();
}

TensorId ValueRef::data() const {
  return *this ? rewriting_->DataOf(id_) : TensorId();
}

bool ValueRef::Read(ElementType element, std::vector<int64_t>& shape,
                    absl::FunctionRef<void(std::string_view)> take) const {
  const TensorId id = data();
  if (!id.valid()) return false;
  const Module& module = rewriting_->module();
  const Tensor& tensor = module.tensor(id);
  if (!tensor.type.valid() || tensor.sparse_values.valid()) return false;
  const Type& stated = module.type_info(tensor.type);
  const std::optional<uint64_t> count = dialects::ElementCount(stated);
  if (stated.element != element || !count.has_value()) return false;
  std::string storage;
  const absl::StatusOr<std::string_view> bytes =
      module.TensorBytes(id, storage);
  if (!bytes.ok() || bytes->size() != dialects::BytesFor(*count, element)) {
    rewriting_->Fail(absl::StrCat("cannot read the constant ",
                                  Quote(module.name(id_)), ": ",
                                  bytes.ok() ? "its data does not fit its type"
                                             : bytes.status().message()));
    return false;
  }
  for (const Dim& dim : *stated.shape) shape.push_back(*dim.size);
  take(*bytes);
  return true;
}

std::string_view NodeRef::kind() const {
  return *this ? rewriting_->module().kind(id_) : "";
}

int64_t NodeRef::opset() const {
  return *this ? dialects::NodeReader(rewriting_->module(), id_).opset() : 0;
}

bool NodeRef::Has(OperatorTrait trait) const {
  if (!*this) return false;
  const dialects::Operator& row =
      dialects::OperatorOf(rewriting_->module(), id_);
  switch (trait) {
    case OperatorTrait::kCopies:
      return row.role == dialects::Role::kCopy;
    case OperatorTrait::kReshapes:
      return row.role == dialects::Role::kReshape;
    case OperatorTrait::kMovesElements:
      return row.Has(dialects::kMoves);
    case OperatorTrait::kReadsShape:
      return row.role == dialects::Role::kShapeQuery;
    case OperatorTrait::kCasts:
      return row.Has(dialects::kCasts);
    case OperatorTrait::kClamps:
      return row.Has(dialects::kClamps);
    case OperatorTrait::kQuantizes:
      return row.Has(dialects::kQuantizes);
    case OperatorTrait::kDequantizes:
      return row.Has(dialects::kDequantizes);
    case OperatorTrait::kHasEffects:
      break;
  }
  return dialects::MayHaveEffects(rewriting_->module(), id_);
}

size_t NodeRef::operand_count() const {
  return *this ? rewriting_->module().operands(id_).size() : 0;
}

ValueRef NodeRef::operand(size_t index) const {
  if (index >= operand_count()) return {};
  return {rewriting_, rewriting_->module().operands(id_)[index]};
}

std::vector<ValueRef> NodeRef::operands() const {
  // Whatever is built from those of no node gives up the match.
  std::vector<ValueRef> all(*this ? operand_count() : 1);
  for (size_t i = 0; i < all.size(); ++i) all[i] = operand(i);
  return all;
}

ValueRef NodeRef::result(size_t index) const {
  if (!*this) return {};
  const auto all = rewriting_->module().results(id_);
  return {rewriting_, index < all.size() ? all[index] : ValueId()};
}

const AttributeValue* NodeRef::attribute(std::string_view name) const {
  if (!*this) return nullptr;
  const Module& module = rewriting_->module();
  const AttributeValue* value =
      dialects::NodeReader(module, id_, &dialects::OperatorOf(module, id_))
          .Find(name);
  if (std::get_if<OpaqueAttribute>(value) == nullptr) return value;
  rewriting_->attempt().is_given_up = true;
  return nullptr;
}

std::optional<int64_t> NodeRef::Int(std::string_view name) const {
  return ValueIf<int64_t>(attribute(name));
}

std::optional<double> NodeRef::Real(std::string_view name) const {
  const AttributeValue* value = attribute(name);
  // IR text spells a real with no fraction as an integer.
  const std::optional<int64_t> whole = ValueIf<int64_t>(value);
  return whole.has_value() ? static_cast<double>(*whole)
                           : ValueIf<double>(value);
}

std::optional<std::string_view> NodeRef::Text(std::string_view name) const {
  return ValueIf<std::string_view>(attribute(name));
}

std::optional<std::vector<int64_t>> NodeRef::Ints(std::string_view name,
                                                  size_t count) const {
  const AttributeValue* value = attribute(name);
  const std::optional<int64_t> each = ValueIf<int64_t>(value);
  if (each.has_value() && count > 0) return std::vector<int64_t>(count, *each);
  return ValueIf<std::vector<int64_t>>(value);
}

}  // namespace namekeep
