#include "namekeep/passes/text/symbols.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/core/module_surgery.h"
#include "namekeep/ir/source.h"

namespace namekeep::internal {
namespace {

std::string_view DialectIn(std::string_view kind) {
  return kind.substr(0, kind.find("::"));
}

// A Python operator's kind goes on with its arguments, as in "^Square(2)".
std::string_view FunctionIn(std::string_view kind) {
  return absl::StartsWith(kind, "^") ? kind.substr(0, kind.find_first_of("(["))
                                     : kind;
}

void ForEachClass(const Module& module, std::string_view text,
                  absl::FunctionRef<void(std::string_view)> visit) {
  const std::string& prefix = module.rules().class_prefix;
  if (prefix.empty()) return;
  const auto goes_on = [](unsigned char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '.' || c >= 0x80;
  };
  for (size_t at = text.find(prefix); at != std::string_view::npos;
       at = text.find(prefix, at)) {
    const size_t start = at;
    while (at < text.size() && goes_on(text[at])) ++at;
    visit(text.substr(start, at - start));
  }
}

std::vector<GraphId> FunctionsOf(const Module& module) {
  std::vector<GraphId> functions;
  for (const GraphId root : module.root_graphs()) {
    if (module.role(root) == GraphRole::kFunction) functions.push_back(root);
  }
  return functions;
}

class SymbolNumberer {
 public:
  explicit SymbolNumberer(const Module& module) : module_(module) {}

  Respelling Run() && {
    NumberFunctions();
    if (!rules_.class_prefix.empty() || rules_.symbols_keep_length) {
      NumberClassesAndMembers();
    }
    return std::move(result_);
  }

 private:
  void Number(Symbol symbol, std::string_view old, std::string_view stem) {
    const auto [entry, is_new] =
        result_.table.try_emplace({symbol, std::string(old)});
    while (is_new &&
           (entry->second.empty() || staying_.contains(entry->second))) {
      entry->second = absl::StrCat(stem, counts_[symbol]++);
      if (rules_.symbols_keep_length) {
        entry->second.resize(std::max(old.size(), entry->second.size()), '_');
      }
    }
  }

  void NumberFunctions() {
    const std::vector<GraphId> functions = FunctionsOf(module_);
    if (functions.empty()) return;
    absl::flat_hash_set<std::string_view> defined;
    absl::flat_hash_set<std::string_view> own_dialects;
    for (const GraphId function : functions) {
      const std::string_view kind = module_.function_label(function).first;
      if (absl::EndsWith(kind, "::")) {  // It has no name to replace.
        staying_.insert(DialectIn(kind));
        continue;
      }
      defined.insert(kind);
      own_dialects.insert(DialectIn(kind));
    }
    for (const NodeId node : module_.node_ids()) {
      if (module_.is_erased(node) || defined.contains(module_.kind(node))) {
        continue;
      }
      staying_.insert({module_.kind(node), module_.dialect(node)});
    }
    for (const GraphId root : module_.root_graphs()) {
      for (const DialectVersion& each : module_.dialects(root)) {
        if (!own_dialects.contains(each.dialect)) staying_.insert(each.dialect);
      }
    }
    for (const GraphId function : functions) {
      const auto [kind, overload] = module_.function_label(function);
      const std::string_view dialect = DialectIn(kind);
      if (dialects::IsVendorsDialect(dialect) || dialect == kind ||
          !defined.contains(kind)) {
        continue;
      }
      if (!staying_.contains(dialect)) {
        Number(Symbol::kDialect, dialect, "local");
      }
      Number(Symbol::kFunction, kind,
             absl::StrCat(result_.Of(Symbol::kDialect, dialect), "::f"));
      if (!overload.empty()) Number(Symbol::kOverload, overload, "o");
    }
  }

  void NumberClassesAndMembers() {
    // Every module has a `forward`, by which PyTorch calls it.
    if (!rules_.class_prefix.empty()) staying_.insert("forward");
    if (const Source* source = module_.source()) {
      source->ForEachLooseText([&](LooseText kind, std::string_view text) {
        if (kind == LooseText::kNeededMetadata) staying_.insert(text);
      });
    }
    const auto number_classes = [&](std::string_view text) {
      ForEachClass(module_, text, [&](std::string_view name) {
        Number(Symbol::kClass, name, rules_.class_prefix + "C");
      });
    };
    for (const TypeId type : module_.type_ids()) {
      number_classes(module_.type_info(type).spelling);
    }
    for (const NodeId node : module_.node_ids()) {
      if (module_.is_erased(node)) continue;
      if (absl::StartsWith(module_.kind(node), "^")) {
        Number(Symbol::kFunction, FunctionIn(module_.kind(node)), "^f");
      }
      for (const AttributeId id : module_.attributes(node)) {
        if (const auto* text =
                std::get_if<TextAttribute>(&module_.attribute_value(id))) {
          number_classes(text->text);
        }
        if (const auto member = MemberIn(module_, node, id);
            member.has_value() && !staying_.contains(*member)) {
          Number(Symbol::kMember, *member, "m");
        }
      }
    }
  }

  const Module& module_;
  const NamingRules& rules_ = module_.rules();
  absl::flat_hash_set<std::string_view> staying_;
  std::map<Symbol, size_t> counts_;
  Respelling result_;
};

// `first` and then `second`.
Respelling Composed(Respelling first, const Respelling& second) {
  Respelling::Table fresh = second.table;
  for (auto& [key, spelling] : first.table) {
    fresh.erase({key.first, spelling});
    spelling = std::string(second.Of(key.first, spelling));
  }
  first.table.merge(fresh);
  return first;
}

}  // namespace

Respelling OpaqueSymbols(const Module& module) {
  return SymbolNumberer(module).Run();
}

std::set<std::string_view> IdleDialects(const Module& module) {
  std::set<std::string_view> idle;
  for (const GraphId root : module.root_graphs()) {
    for (const DialectVersion& each : module.dialects(root)) {
      if (!dialects::IsVendorsDialect(each.dialect)) idle.insert(each.dialect);
    }
  }
  for (const GraphId function : FunctionsOf(module)) {
    idle.erase(DialectIn(module.function_label(function).first));
  }
  for (const NodeId node : module.node_ids()) {
    if (idle.empty()) break;
    if (!module.is_erased(node)) idle.erase(module.dialect(node));
  }
  return idle;
}

std::string RespelledKind(const Respelling& respelling, std::string_view kind) {
  const std::string_view function = FunctionIn(kind);
  return absl::StrCat(respelling.Of(Symbol::kFunction, function),
                      kind.substr(function.size()));
}

std::string RespelledLabel(const Module& module, const Respelling& respelling,
                           GraphId graph) {
  if (module.role(graph) != GraphRole::kFunction) {
    return std::string(module.label(graph));
  }
  const auto [kind, overload] = module.function_label(graph);
  return absl::StrCat(RespelledKind(respelling, kind),
                      overload.empty() ? "" : ":",
                      respelling.Of(Symbol::kOverload, overload));
}

std::string RespelledClasses(const Module& module, const Respelling& respelling,
                             std::string_view text) {
  std::string result;
  size_t copied = 0;
  ForEachClass(module, text, [&](std::string_view name) {
    const auto start = static_cast<size_t>(name.data() - text.data());
    result.append(text.substr(copied, start - copied))
        .append(respelling.Of(Symbol::kClass, name));
    copied = start + name.size();
  });
  return result.append(text.substr(copied));
}

std::optional<std::string_view> MemberIn(const Module& module, NodeId node,
                                         AttributeId attribute) {
  const auto* text =
      std::get_if<std::string_view>(&module.attribute_value(attribute));
  if (text == nullptr || text->empty() ||
      module.attribute_name(attribute) == "value" ||
      !dialects::OperatorOf(module, node).Has(dialects::kNamesMembers)) {
    return std::nullopt;
  }
  return *text;
}

void Respell(Module& module, const Respelling& respelling) {
  const auto changes = [](const auto& entry) {
    return entry.first.second != entry.second;
  };
  if (std::none_of(respelling.table.begin(), respelling.table.end(), changes)) {
    return;
  }
  Respelling& total = module.EditText().respelled;
  total = Composed(std::move(total), respelling);

  ModuleSurgery::RespellDialects(module, respelling);
  for (const GraphId function : FunctionsOf(module)) {
    const auto [kind, overload] = module.function_label(function);
    module.SetFunctionLabel(function, RespelledKind(respelling, kind),
                            respelling.Of(Symbol::kOverload, overload));
  }
  for (const TypeId type : module.type_ids()) {
    if (const std::string& spelling = module.type_info(type).spelling;
        !spelling.empty()) {
      ModuleSurgery::SetSpelling(
          module, type, RespelledClasses(module, respelling, spelling));
    }
  }
  for (const NodeId node : module.node_ids()) {
    if (module.is_erased(node)) continue;
    for (const AttributeId id : module.attributes(node)) {
      if (const auto member = MemberIn(module, node, id)) {
        ModuleSurgery::SetText(module, id,
                               respelling.Of(Symbol::kMember, *member));
      } else if (const auto* text =
                     std::get_if<TextAttribute>(&module.attribute_value(id))) {
        ModuleSurgery::SetText(
            module, id, RespelledClasses(module, respelling, text->text));
      }
    }
    ModuleSurgery::SetKind(module, node,
                           RespelledKind(respelling, module.kind(node)));
  }
}

Respelling CounterpartSymbols(const Module& from, const Module& to) {
  const Respelling ours = OpaqueSymbols(from);
  const Respelling theirs = OpaqueSymbols(to);
  const auto is_opaque = [](const Respelling& symbols) {
    return std::all_of(
        symbols.table.begin(), symbols.table.end(),
        [](const auto& entry) { return entry.first.second == entry.second; });
  };
  Respelling result;
  if (is_opaque(ours) == is_opaque(theirs)) return result;
  Respelling back;
  for (const auto& [key, opaque] : theirs.table) {
    back.table[{key.first, opaque}] = key.second;
  }
  for (const auto& [key, opaque] : ours.table) {
    if (const auto found = back.table.find({key.first, opaque});
        found != back.table.end()) {
      result.table[key] = found->second;
    }
  }
  return result;
}

bool LooksOpaque(std::string_view kind) {
  const size_t separator = kind.find("::");
  kind.remove_prefix(separator != std::string_view::npos
                         ? separator + 2
                         : std::min<size_t>(kind.size(), 1));
  return absl::ConsumePrefix(&kind, "f") && !kind.empty() &&
         absl::ascii_isdigit(kind.front());
}

}  // namespace namekeep::internal
