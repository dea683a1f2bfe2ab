#include "namekeep/converters/text/parse/value_scope.h"

#include <string_view>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"

namespace namekeep::text_format {

void ValueScope::Define(ValueId value) {
  visible_.Set(module_.name_id(value), value);
  last_.Grow(module_.name_id(value)) = value;
}

Mention ValueScope::TakeLateName() {
  const size_t position = scanner_.NextPosition();
  scanner_.Expect('%');
  return {ValueId(), module_.names().Intern(scanner_.TakeName()), position};
}

Mention ValueScope::TakeMention() {
  const size_t position = scanner_.NextPosition();
  if (scanner_.Take('%')) {
    const std::string_view text = scanner_.TakeName();
    const NameId name = module_.names().Find(text);
    const ValueId value = visible_.Get(name);
    if (!value.valid()) {
      const ValueId hidden = last_.GetOrDefault(name);
      const bool has_ended = hidden.valid() && hidden.index() >= first_value_;
      scanner_.FailAt(
          position,
          absl::StrCat("the value ", Quote(text),
                       has_ended ? " belongs to a block that has ended"
                                 : " is not defined"));
    }
    return {value, NameId(), position};
  }
  if (scanner_.TakeWord("later")) {
    scanner_.Expect('(');
    const Mention mention = TakeLateName();
    scanner_.Expect(')');
    return mention;
  }
  if (!scanner_.TakeWord("_")) scanner_.FailExpecting("a value, such as %x");
  return {};
}

void ValueScope::Bind(UseId use, const Mention& mention) {
  if (mention.later.valid()) {
    waiting_.emplace_back(use, mention);
  } else {
    module_.SetUse(use, mention.value);
  }
}

ValueId ValueScope::Resolve(const Mention& mention, GraphId root) {
  const ValueId value = last_.GetOrDefault(mention.later);
  if (value.valid() && module_.root_graph(module_.graph(value)) == root) {
    return value;
  }
  scanner_.FailAt(
      mention.position,
      absl::StrCat("the value ", Quote(module_.names().text(mention.later)),
                   " is not defined"));
  return {};
}

void ValueScope::Finish(GraphId root,
                        absl::flat_hash_map<std::string, ValueId>* map) {
  for (const auto& [use, mention] : std::exchange(waiting_, {})) {
    const ValueId value = Resolve(mention, root);
    if (value.valid() && !module_.IsVisible(value, module_.graph(use))) {
      scanner_.FailAt(mention.position, "this value belongs to another block");
    }
    module_.SetUse(use, value);
  }
  const size_t end = module_.value_ids().size();
  for (size_t index = std::exchange(first_value_, end);
       map != nullptr && index < end; ++index) {
    const NameId name = module_.name_id(ValueId(index));
    if (!name.valid()) continue;
    map->try_emplace(module_.names().text(name),
                     visible_.Get(name).valid() ? visible_.Get(name)
                                                : last_.GetOrDefault(name));
  }
}

}  // namespace namekeep::text_format
