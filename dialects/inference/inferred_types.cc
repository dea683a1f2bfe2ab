#include <memory>
#include <optional>

#include "namekeep/dialects/inference.h"
#include "namekeep/dialects/inference/engine.h"

namespace namekeep {

struct InferredTypes::State {
  explicit State(const Module& given) : module(given), engine(given, pool) {}

  const Module& module;
  dialects::SizePool pool;
  dialects::Engine engine;
  std::optional<dialects::TypeMaker> maker;
};

InferredTypes::InferredTypes(const Module& module, Defaults defaults)
    : state_(std::make_unique<State>(module)) {
  if (defaults == Defaults::kMayBeOverridden) state_->engine.DistrustDefaults();
  state_->engine.InferAll();
}

InferredTypes::InferredTypes(InferredTypes&&) noexcept = default;
InferredTypes& InferredTypes::operator=(InferredTypes&&) noexcept = default;
InferredTypes::~InferredTypes() = default;

const InferredType& InferredTypes::Of(ValueId value) const {
  return state_->engine.Of(value);
}

SymbolicShape InferredTypes::ElementsOf(ValueId value) const {
  const InferredType& type = Of(value);
  SymbolicShape list;
  for (const dialects::Element& each :
       type.elements != nullptr
           ? *type.elements
           : dialects::ElementsIn(state_->module, type.data)) {
    list.Add(each.whole);
  }
  return list;
}

void InferredTypes::Update(NodeId node) { state_->engine.Update(node); }

void InferredTypes::Update(ValueId initializer) {
  state_->engine.Update(initializer);
}

TypeId InferredTypes::Intern(Module& module, ValueId value) {
  if (!state_->maker.has_value()) state_->maker.emplace(module, state_->pool);
  const TypeId id = state_->maker->TypeFor(Of(value), module.graph(value));
  const TypeId stated = module.type(value);
  if (!id.valid() || !stated.valid() ||
      !module.type_info(stated).quantization.has_value()) {
    return id;
  }
  Type type = module.type_info(id);
  type.quantization = module.type_info(stated).quantization;
  return module.InternType(type);
}

}  // namespace namekeep
