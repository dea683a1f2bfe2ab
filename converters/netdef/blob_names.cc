#include "namekeep/converters/netdef/blob_names.h"

#include <cstddef>

#include "absl/strings/str_cat.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/names/scoped_names.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/walk.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::netdef_format {
namespace {

class LinkChecker {
 public:
  explicit LinkChecker(const Module& module)
      : module_(module),
        latest_(module.names().size()),
        is_written_(module.value_ids().size()) {}

  absl::Status Run() && {
    for (const WalkStep& step : Walk(module_, module_.main_graph())) {
      if (step.event == WalkStep::kEnterGraph) {
        latest_.EnterScope();
        for (const ValueId input : module_.inputs(step.graph)) Write(input);
      } else if (step.event == WalkStep::kEnterNode) {
        for (size_t i = 0; i < module_.operands(step.node).size(); ++i) {
          Read(module_.operand_use(step.node, i));
        }
        for (const UseId use : module_.references(step.node)) Read(use);
      } else if (step.event == WalkStep::kLeaveNode) {
        for (const ValueId result : module_.results(step.node)) Write(result);
      } else {
        for (const UseId use : module_.output_uses(step.graph)) Read(use);
        latest_.LeaveScope();
      }
      NK_RETURN_IF_ERROR(status_);
    }
    return absl::OkStatus();
  }

 private:
  template <typename Thing>
  void Refuse(Thing where, ValueId value, std::string_view what,
              ValueId other) {
    if (!status_.ok()) return;
    Locator locator(module_);
    status_ = FailedPrecondition(
        locator.Describe(where), ": ", what, " the blob ",
        Quote(module_.name(value)), ", which by then holds ",
        other.valid() ? "the value at " + locator.Describe(other) : "nothing",
        other.valid()
            ? "; " + Cite(Action::kFix) + " gives each value a name of its own"
            : "; a net's operators must be in order");
  }

  void Write(ValueId value) {
    if (!value.valid()) return;
    is_written_[value] = true;
    if (!module_.name_id(value).valid()) return;
    const ValueId old = latest_.Get(module_.name_id(value));
    if (old.valid() && module_.graph(old) != module_.graph(value) &&
        !module_.are_tied(old, value)) {
      Refuse(value, value, "a nested net would overwrite", old);
    }
    latest_.Set(module_.name_id(value), value);
  }

  void Read(UseId use) {
    const ValueId value = module_.value(use);
    if (!value.valid()) return;
    const ValueId found = module_.name_id(value).valid()
                              ? latest_.Get(module_.name_id(value))
                          : is_written_[value] ? value
                                               : ValueId();
    const bool needs_no_write = module_.kind(value) == ValueKind::kScratch ||
                                module_.kind(value) == ValueKind::kUndefined;
    if (found != value && (found.valid() || !needs_no_write)) {
      Refuse(use, value, "it would read", found);
    }
  }

  const Module& module_;
  internal::ScopedNames<ValueId> latest_;
  IdVector<ValueId, bool> is_written_;
  absl::Status status_;
};

}  // namespace

BlobNames::BlobNames(const Module& module) : module_(module) {
  size_t number = 0;
  for (const ValueId value : module.value_ids()) {
    if (module.is_erased(value) || module.name_id(value).valid() ||
        given_.GetOrDefault(value).valid()) {
      continue;
    }
    // A file may declare an input with no name, which nothing can read.
    if (NetDefSource::Of(module) != nullptr &&
        module.kind(value) == ValueKind::kInput && module.uses(value).empty()) {
      continue;
    }
    while (module.names().Find(absl::StrCat(number)).valid()) ++number;
    const NameId name = given_.Grow(value) =
        numbers_.Intern(absl::StrCat(number++));
    for (const ValueId tied : module.tied_values(value)) {
      given_.Grow(tied) = name;
    }
  }
}

absl::Status CheckNamesLinkAsEdgesDo(const Module& module) {
  return LinkChecker(module).Run();
}

}  // namespace namekeep::netdef_format
