#include "namekeep/passes/fix/annotations.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "namekeep/dialects/inference/engine.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/walk.h"

namespace namekeep::internal {
namespace {

// More are not compared each with each.
constexpr size_t kMaxCandidates = 32;

enum class Fit : uint8_t { kNo, kMaybe, kYes };

class AnnotationPlacer {
 public:
  AnnotationPlacer(Module& module, absl::Span<const ContestedName> all,
                   DiagnosticList& diagnostics)
      : module_(module), all_(all), diagnostics_(diagnostics) {}

  void Run() {
    for (const ContestedName& contested : all_) {
      const auto& values = contested.definitions;
      // A runtime has held the annotations of constants to the last.
      if (contested.reading == Reading::kAny ||
          contested.reading == Reading::kLast ||
          module_.graph(values.front()) != module_.graph(values.back())) {
        continue;
      }
      bool has_moved = contested.reading == Reading::kPairedOutputs;
      for (const UseKind kind : {UseKind::kDeclaration, UseKind::kAnnotation}) {
        has_moved |= Place(contested, UsesOfKind(values.back(), kind));
      }
      if (!has_moved) continue;
      for (const ValueId value : values) {
        if (!module_.producer(value).valid()) continue;
        const TypeId type = FirstDeclared(value, UseKind::kOutput);
        module_.SetType(
            value,
            type.valid() ? type : FirstDeclared(value, UseKind::kDeclaration));
      }
    }
  }

 private:
  std::vector<UseId> UsesOfKind(ValueId value, UseKind kind) const {
    std::vector<UseId> uses;
    for (const UseId use : module_.uses(value)) {
      if (module_.kind(use) == kind &&
          module_.graph(use) == module_.graph(value)) {
        uses.push_back(use);
      }
    }
    std::sort(uses.begin(), uses.end());
    return uses;
  }

  TypeId FirstDeclared(ValueId value, UseKind kind) const {
    const std::vector<UseId> uses = UsesOfKind(value, kind);
    return uses.empty() ? TypeId() : source_.DeclaredType(uses.front());
  }

  // Without the declarations that are in question.
  void InferTypes() {
    engine_.emplace(module_, pool_);
    for (const ContestedName& contested : all_) {
      for (const ValueId value : contested.definitions) {
        if (module_.producer(value).valid()) {
          engine_->Restate(value, FirstDeclared(value, UseKind::kOutput));
        }
      }
    }
    engine_->InferAll();
  }

  Fit FitOf(UseId use, ValueId value) {
    // It may go on sharing its name, and then no annotation can single it out.
    if (module_.is_pinned(value) && value != module_.value(use)) {
      return Fit::kNo;
    }
    const InferredType& stated =
        engine_->stated().Of(source_.DeclaredType(use));
    const InferredType& known = engine_->Of(value);
    if (!stated.is_tensor() || !known.is_tensor() ||
        stated.element == ElementType::kUnknown ||
        known.element == ElementType::kUnknown) {
      return Fit::kMaybe;
    }
    if (stated.element != known.element) return Fit::kNo;
    if (!stated.shape.has_value()) return Fit::kYes;
    if (!known.shape.has_value()) return Fit::kMaybe;
    const auto may_be = [](SymbolicSize a, SymbolicSize b) {
      return !a.is_number() || !b.is_number() || a == b;
    };
    const auto reads_as = [](SymbolicSize a, SymbolicSize b) {
      return a.Text() == b.Text();
    };
    if (!absl::c_equal(*stated.shape, *known.shape, may_be)) return Fit::kNo;
    return absl::c_equal(*stated.shape, *known.shape, reads_as) ? Fit::kYes
                                                                : Fit::kMaybe;
  }

  bool PairInOrder(absl::Span<const UseId> uses,
                   absl::Span<const ValueId> values) {
    const auto may_fit = [&](UseId use, ValueId value) {
      return FitOf(use, value) != Fit::kNo;
    };
    if (uses.size() < 2 || !std::equal(uses.begin(), uses.end(), values.begin(),
                                       values.end(), may_fit)) {
      return false;
    }
    for (size_t i = 0; i < uses.size(); ++i) module_.SetUse(uses[i], values[i]);
    return true;
  }

  // Invalid if none is sure to fit and several may.
  ValueId Described(UseId use, const ContestedName& contested) {
    const auto& values = contested.definitions;
    if (FitOf(use, values.back()) == Fit::kYes) return values.back();
    if (values.size() > kMaxCandidates) return {};
    std::vector<ValueId> possible;
    for (const ValueId value : values) {
      const Fit fit = FitOf(use, value);
      if (fit == Fit::kYes) return value;
      if (fit == Fit::kMaybe) possible.push_back(value);
    }
    if (contested.can_be_overridden && !possible.empty() &&
        possible.back() == values.back()) {
      return values.back();
    }
    return possible.size() == 1 ? possible.front() : ValueId();
  }

  // Returns whether any has moved or gone.
  bool Place(const ContestedName& contested, const std::vector<UseId>& uses) {
    if (uses.empty()) return false;
    if (!engine_.has_value()) InferTypes();
    std::vector<ValueId> inner;  // The interface is declared in its own way.
    for (const ValueId value : contested.definitions) {
      if (module_.producer(value).valid() &&
          !FirstDeclared(value, UseKind::kOutput).valid()) {
        inner.push_back(value);
      }
    }
    if (PairInOrder(uses, contested.definitions) || PairInOrder(uses, inner)) {
      return true;
    }

    const uint64_t revision = module_.revision();
    for (const UseId use : uses) {
      if (const ValueId value = Described(use, contested); value.valid()) {
        module_.SetUse(use, value);
        continue;
      }
      diagnostics_.Add(Severity::kNote, "dropped-annotation", [&] {
        Diagnostic note;
        note.name = module_.name(module_.value(use));
        note.message =
            absl::StrCat("dropped what the file says of ", Quote(note.name),
                         ", since it does not say of which definition");
        note.places.emplace_back(locator_.Locate(use)).label = "at";
        return note;
      });
      module_.EraseReference(use);
    }
    return module_.revision() != revision;
  }

  Module& module_;
  absl::Span<const ContestedName> all_;
  DiagnosticList& diagnostics_;
  const Source& source_ = *module_.source();
  Locator locator_{module_};
  dialects::SizePool pool_;
  std::optional<dialects::Engine> engine_;
};

}  // namespace

void PlaceAnnotations(Module& module, absl::Span<const ContestedName> all,
                      DiagnosticList& diagnostics) {
  if (!all.empty()) AnnotationPlacer(module, all, diagnostics).Run();
}

void DropStaleAnnotations(Module& module, DiagnosticList& diagnostics) {
  const auto is_stale = [&](UseId use) {
    return module.value(use).valid() &&
           module.kind(module.value(use)) == ValueKind::kUndefined;
  };
  const auto drop_among = [&](absl::Span<const UseId> uses) {
    while (!uses.empty()) {
      size_t count = 1;  // An annotation has its parameters after it.
      while (count < uses.size() &&
             module.kind(uses[count]) == UseKind::kParameter) {
        ++count;
      }
      const auto whole = uses.first(count);
      uses.remove_prefix(count);
      const auto stale = std::find_if(whole.begin(), whole.end(), is_stale);
      if (stale == whole.end() || !IsDescription(module.kind(whole.front()))) {
        continue;
      }
      diagnostics.Add(Severity::kNote, "dropped-annotation", [&] {
        Diagnostic note;
        note.name = module.name(module.value(*stale));
        note.message = absl::StrCat("dropped what the file says of ",
                                    Quote(note.name), ", which is no value");
        return note;
      });
      for (const UseId use : whole) module.EraseReference(use);
    }
  };
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kEnterNode) {
      drop_among(module.references(step.node));
    }
    if (step.event == WalkStep::kEnterGraph) {
      drop_among(module.references(step.graph));
    }
  }
  std::vector<ValueId> unmentioned;
  for (const ValueId value : module.value_ids()) {
    if (module.kind(value) == ValueKind::kUndefined &&
        module.uses(value).empty()) {
      unmentioned.push_back(value);
    }
  }
  module.EraseValues(unmentioned).IgnoreError();  // Nothing needs them.
}

}  // namespace namekeep::internal
