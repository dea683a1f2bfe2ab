#include "namekeep/passes/interface/end_types.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "namekeep/dialects/onnx_elements.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/dialects/sizes/size_text.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/passes/interface/stated_shapes.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::internal {
namespace {

absl::StatusOr<InferredType> ParseType(std::string_view whole,
                                       dialects::SizePool& pool) {
  std::string_view text = absl::StripAsciiWhitespace(whole);
  const std::string_view element = text.substr(0, text.find('['));
  text.remove_prefix(element.size());
  InferredType type;
  for (uint64_t code = 1;
       dialects::OnnxElementType(code) != ElementType::kUnknown; ++code) {
    if (ElementTypeName(dialects::OnnxElementType(code)) == element) {
      type.element = dialects::OnnxElementType(code);
    }
  }
  const bool has_shape = absl::ConsumePrefix(&text, "[");
  if (type.element == ElementType::kUnknown ||
      (has_shape && !absl::ConsumeSuffix(&text, "]"))) {
    return absl::InvalidArgumentError(
        Quote(whole) +
        " is no type; write it as in float32, or int64[batch,?,3]");
  }
  if (has_shape) type.shape.emplace();
  for (std::string_view word :
       absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    word = absl::StripAsciiWhitespace(word);
    int64_t size = -1;
    const bool is_number = absl::SimpleAtoi(word, &size);
    type.shape->Add(!is_number  ? dialects::ParseSize(word, pool)
                    : size >= 0 ? size
                                : SymbolicSize());
  }
  return type;
}

// The result of a copy, or of the conditional whose branch gives the value; may
// be invalid.
ValueId CopyOf(const Module& module, ValueId value) {
  for (const UseId use : module.uses(value)) {
    const bool is_output = module.kind(use) == UseKind::kOutput;
    const NodeId node =
        is_output ? module.parent_node(module.graph(use)) : module.user(use);
    if (!node.valid()) continue;
    const dialects::Operator& row = dialects::OperatorOf(module, node);
    if (is_output ? !row.Has(dialects::kBranches) ||
                        module.graph(use) != module.graph(value)
                  : row.role != dialects::Role::kCopy) {
      continue;
    }
    const auto outputs = module.output_uses(module.graph(use));
    const size_t place =
        is_output ? absl::c_find(outputs, use) - outputs.begin() : 0;
    if (place < module.results(node).size()) return module.results(node)[place];
  }
  return {};
}

}  // namespace

const InferredType& EndTypes::Of(ValueId value) {
  if (!engine_.has_value()) {
    engine_.emplace(module_, pool_);
    for (const auto& [each, type] : given_) engine_->Give(each, type);
    engine_->InferAll();
  }
  return engine_->Of(value);
}

absl::Status EndTypes::Give(ValueId value, std::string_view text) {
  NK_ASSIGN_OR_RETURN(InferredType type, ParseType(text, pool_));
  const std::string name = Quote(module_.name(value));
  const Type stated = module_.type(value).valid()
                          ? module_.type_info(module_.type(value))
                          : Type();
  if ((stated.kind != TypeKind::kTensor ||
       stated.element != ElementType::kUnknown) &&
      (stated.shape.has_value() || stated.element != type.element)) {
    return InvalidArgument("the file states the type of ", name, " already; ",
                           CiteOption("type"), " is for a value that has none");
  }
  const InferredType inferred = Of(value);
  // To free a fixed size takes the checks of an edited axis.
  const auto may_be = [](SymbolicSize own, SymbolicSize given) {
    return !own.is_number() || given.is_unknown() || own == given;
  };
  const bool has_other_shape =
      inferred.shape.has_value() && type.shape.has_value() &&
      !absl::c_equal(*inferred.shape, *type.shape, may_be);
  if (IsKnown(value) && (inferred.element != type.element ||
                         !inferred.is_tensor() || has_other_shape)) {
    return InvalidArgument(
        "the model computes ", name, " as ",
        dialects::InferredTypeText(module_, inferred),
        has_other_shape ? Escape(inferred.shape->Text()) : "", "; ",
        CiteOption("type"), " does not convert it");
  }
  if (!type.shape.has_value()) type.shape = inferred.shape;
  for (size_t i = 0; inferred.shape.has_value() && i < inferred.shape->size();
       ++i) {
    if ((*type.shape)[i].is_unknown()) type.shape->Set(i, (*inferred.shape)[i]);
  }
  given_.emplace_back(value, std::move(type));
  Forget();
  return absl::OkStatus();
}

bool EndTypes::IsKnown(ValueId value) {
  return Of(value).element != ElementType::kUnknown ||
         Of(value).as_stated.valid();
}

bool EndTypes::IsOpaque(ValueId value) {
  const TypeId type = Of(value).as_stated;
  return type.valid() && module_.type_info(type).kind == TypeKind::kOpaque;
}

// The file may state the shape only of the output that the value becomes.
InferredType EndTypes::WithRankOfCopies(ValueId value) {
  constexpr int kMaxCopies = 16;
  InferredType type = Of(value);
  for (int i = 0; i < kMaxCopies && !type.shape.has_value(); ++i) {
    value = CopyOf(module_, value);
    if (!value.valid()) break;
    type.shape = Of(value).shape;
  }
  return type;
}

TypeId EndTypes::TypeFor(ValueId value, dialects::TypeMaker& maker) {
  const TypeId inferred =
      maker.TypeFor(WithRankOfCopies(value), module_.graph(value));
  const TypeId stated = module_.type(value);
  if (!inferred.valid() || !stated.valid()) {
    return inferred.valid() ? inferred : stated;
  }
  Type type = module_.type_info(inferred);
  const Type& old = module_.type_info(stated);
  if (type.kind != TypeKind::kTensor || old.element != type.element) {
    return inferred;
  }
  if (!type.shape.has_value()) return stated;
  type.quantization = old.quantization;
  type.spelling = old.spelling;
  // The file's symbol is a name for a size that has no other.
  for (size_t i = 0;
       old.shape.has_value() && old.shape->size() == type.shape->size() &&
       i < type.shape->size();
       ++i) {
    if ((*type.shape)[i] == Dim()) {
      (*type.shape)[i].symbol = (*old.shape)[i].symbol;
    }
  }
  return module_.InternType(type);
}

void EndTypes::State(absl::Span<const ValueId> values) {
  if (values.empty()) return;
  dialects::TypeMaker maker(module_, pool_);
  for (const ValueId value : values) {
    const TypeId stated = module_.type(value);
    if (module_.is_interface(value) && stated.valid() &&
        module_.type_info(stated).shape.has_value()) {
      continue;
    }
    SetTypeOfAll(module_, value, TypeFor(value, maker));
  }
}

}  // namespace namekeep::internal
