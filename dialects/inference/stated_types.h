#ifndef NAMEKEEP_DIALECTS_INFERENCE_STATED_TYPES_H_
#define NAMEKEEP_DIALECTS_INFERENCE_STATED_TYPES_H_

#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "namekeep/dialects/core/node_facts.h"
#include "namekeep/dialects/inferred_type.h"
#include "namekeep/dialects/sizes/polynomial.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::dialects {

// Turns a module's types into the inference's, and back.
class StatedTypes {
 public:
  StatedTypes(const Module& module, SizePool& pool)
      : module_(module), pool_(pool) {}

  // Nothing is known of the invalid id. A size that the type leaves open stays
  // unknown.
  const InferredType& Of(TypeId type);
  Size Of(const Dim& dim);

  // Symbols then stand for those sizes. Call it first.
  void Bind(Replacements bindings) { bindings_ = std::move(bindings); }
  Size Bound(Size size) const { return Replaced(size, bindings_); }

  // A dimension that `root` has and that means the size; else an unknown one.
  Dim KnownDim(Size size, GraphId root) const;

 private:
  InferredType Convert(TypeId id);

  const Module& module_;
  SizePool& pool_;
  Replacements bindings_;
  absl::node_hash_map<TypeId, InferredType> types_;
  absl::flat_hash_map<DimId, Size> sizes_;
  absl::flat_hash_map<std::pair<GraphId, const Polynomial*>, DimId> dims_;
};

// Adds types and dimensions to a module, for what has been inferred.
class TypeMaker {
 public:
  TypeMaker(Module& module, SizePool& pool);

  // Unknown for a size that has no text, or where `graph` has no symbols of the
  // main graph's.
  Dim DimFor(Size size, GraphId graph);
  // The dimension of exactly that name; an unknown one for no name.
  Dim DimNamed(std::string_view name, GraphId root);
  // Invalid if not even the element type is known.
  TypeId TypeFor(const InferredType& type, GraphId graph);

 private:
  Module& module_;
  StatedTypes stated_;
  absl::flat_hash_map<std::pair<GraphId, std::string_view>, DimId> by_name_;
};

// What is certain of a value that may be either. It has the first's mark.
InferredType EitherType(const InferredType& a, const InferredType& b);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_INFERENCE_STATED_TYPES_H_
