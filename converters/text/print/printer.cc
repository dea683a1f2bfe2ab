#include "namekeep/converters/text/print/printer.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/converters/text/print/attribute_printer.h"
#include "namekeep/converters/text/print/display_names.h"
#include "namekeep/converters/text/print/value_printer.h"
#include "namekeep/converters/text/quoting.h"
#include "namekeep/converters/text/syntax.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/walk.h"

namespace namekeep::text_format {
namespace {

constexpr size_t kFlushBytes = size_t{1} << 16;

class Printer {
 public:
  Printer(const Module& module, absl::FunctionRef<void(std::string_view)> sink,
          bool keeps_namesakes)
      : module_(module),
        sink_(sink),
        names_(module, keeps_namesakes),
        values_(module, names_, out_),
        attributes_(module, values_, out_) {
    for (const SignatureId id : module.signatures()) {
      if (module.role(id) == SignatureRole::kKey) {
        keys_[module.graph(id)].push_back(id);
      }
      ends_[module.key(id)].push_back(id);
    }
  }

  Losses Run() {
    for (const WalkStep& step : Walk(module_)) {
      if (step.event == WalkStep::kEnterGraph) EnterGraph(step.graph);
      if (step.event == WalkStep::kLeaveGraph) LeaveGraph(step.graph);
      if (step.event == WalkStep::kEnterNode) PrintNode(step.node);
      if (step.event == WalkStep::kLeaveNode) {
        values_.NoteDefined(module_.results(step.node));
      }
    }
    sink_(out_);
    Losses losses = {attributes_.elided_tensors(), names_.changed_count(), 0};
    for (const UseId use : module_.use_ids()) {
      const UseKind kind = module_.kind(use);
      const bool is_kept = IsRead(kind) || kind == UseKind::kErased ||
                           kind == UseKind::kSignature ||
                           kind == UseKind::kDeclaration;
      losses.annotations += is_kept ? 0 : 1;
    }
    return losses;
  }

 private:
  void StartLine() { out_.append(2 * level_, ' '); }

  std::string& Directive(std::string_view word) {
    if (std::exchange(has_directive_, true)) {
      return out_.append(", ").append(word).append(" ");
    }
    return out_.append(" ")
        .append(kDirectiveMark)
        .append(" ")
        .append(word)
        .append(" ");
  }

  void EndLine(absl::Span<const ValueId> defined = {}) {
    for (const ValueId value : defined) {
      if (value.valid()) PrintValueDirectives(value);
    }
    has_directive_ = false;
    out_ += '\n';
    if (out_.size() < kFlushBytes) return;
    sink_(out_);
    out_.clear();
  }

  void PrintValueDirectives(ValueId value) {
    const auto about = [&](std::string_view word) {
      Directive(word);
      values_.Name(value);
    };
    if (const ValueId holder = names_.HolderOf(value); holder != value) {
      about("tie");
      out_ += " = ";
      values_.Name(holder);
    }
    if (module_.is_pinned(value)) about("pin");
    if (module_.is_undeclared(value)) about("undeclared");
  }

  void PrintNameAndFields(std::string_view name, std::string_view fields) {
    if (!name.empty()) AppendString(Directive("name"), name);
    if (!fields.empty()) AppendString(Directive("netdef"), fields);
  }

  void PrintRole(GraphId graph, GraphRole usual) {
    for (const auto& [role, word] : kRoles) {
      if (role == module_.role(graph) && role != usual) {
        Directive("role") += word;
      }
    }
  }

  void PrintRootHeader(GraphId root) {
    if (root != module_.main_graph()) {
      out_ += "with ";
      absl::StartsWith(module_.label(root), "^")
          ? AppendString(out_, module_.label(root))
          : AppendKind(out_, module_.label(root));
      out_ += " = ";
    }
    out_ += "graph(";
    values_.Definitions(module_.inputs(root), ",\n      ");
    out_ += "):";
    PrintRole(root, GraphRole::kFunction);
    if (root != module_.main_graph() &&
        module_.role(root) != GraphRole::kFunction) {
      return;
    }
    for (const DialectVersion& entry : module_.dialects(root)) {
      AppendString(Directive("dialect"), entry.dialect);
      absl::StrAppend(&out_, " ", entry.version);
    }
  }

  void PrintBlockHeader(GraphId block) {
    const bool is_companion = !module_.parent_node(block).valid();
    if (is_companion) {
      StartLine();
      out_.append(kCompanionKind).append("()");
      EndLine();
    }
    const int place = is_companion ? 0 : block_counts_.back()++;
    ++level_;
    StartLine();
    absl::StrAppend(&out_, kBlockLabel, place, "(");
    values_.Definitions(module_.inputs(block), ", ");
    out_ += "):";
    if (is_companion) PrintRole(block, GraphRole::kAuxiliary);
    const std::optional<int> index = module_.list_index(block);
    if (module_.label(block) == kBlockLabel &&
        (is_companion ? !index.has_value() : index == place)) {
      return;
    }
    AppendString(Directive("label"), module_.label(block));
    if (index.has_value()) absl::StrAppend(&Directive("index"), *index);
  }

  void PrintUnproduced(ValueId value, std::string_view kind) {
    StartLine();
    const bool is_default = kind == kDefaultKind;
    if (!is_default) {
      values_.Definitions({value}, "");
      out_ += " = ";
    }
    out_ += kind;
    if (const TensorId data = module_.data(value); data.valid()) {
      out_ += "[value=";
      attributes_.Print(data);
      out_ += ']';
    }
    values_.NoteDefined({value});
    const absl::Span<const ValueId> itself(&value, 1);
    values_.Mentions('(', itself.first(is_default ? 1 : 0), ')');
    EndLine(itself.first(is_default ? 0 : 1));
  }

  void EnterGraph(GraphId graph) {
    module_.enclosing_graph(graph).valid() ? PrintBlockHeader(graph)
                                           : PrintRootHeader(graph);
    PrintNameAndFields(module_.name(graph), module_.unmodelled(graph));
    EndLine(module_.inputs(graph));
    values_.NoteDefined(module_.inputs(graph));
    ++level_;
    block_counts_.push_back(0);
    for (const ValueId value : names_.Undefined(graph)) {
      PrintUnproduced(value, kUndefinedKind);
    }
    for (const ValueId value : module_.initializers(graph)) {
      PrintUnproduced(value, module_.kind(value) == ValueKind::kInput
                                 ? kDefaultKind
                                 : kInitializerKind);
    }
    for (const ValueId value : module_.storage(graph)) {
      PrintUnproduced(value, module_.kind(value) == ValueKind::kVariable
                                 ? kVariableKind
                                 : kScratchKind);
    }
  }

  void PrintSignature(SignatureId key) {
    StartLine();
    AppendString(out_.append(kSignatureKind).append("[key="),
                 module_.name(key));
    std::vector<ValueId> values;
    for (const SignatureRole role :
         {SignatureRole::kInput, SignatureRole::kOutput}) {
      std::vector<std::string_view> names;
      for (const SignatureId end : ends_[key]) {
        if (module_.role(end) != role) continue;
        names.push_back(module_.name(end));
        values.push_back(module_.value(end));
      }
      out_ += role == SignatureRole::kInput ? ", inputs=" : ", outputs=";
      attributes_.Print(names);
    }
    out_ += ']';
    values_.Mentions('(', values, ')');
    EndLine();
  }

  void LeaveGraph(GraphId graph) {
    const bool is_block = module_.enclosing_graph(graph).valid();
    if (!is_block) {
      for (const SignatureId key : keys_[graph]) PrintSignature(key);
    }
    StartLine();
    out_ += is_block ? "-> " : "return ";
    values_.Mentions('(', module_.outputs(graph), ')');
    EndLine();
    level_ -= is_block ? 2 : 1;
    block_counts_.pop_back();
  }

  void PrintNode(NodeId node) {
    block_counts_.back() = 0;
    StartLine();
    values_.Definitions(module_.results(node), ", ");
    if (!module_.results(node).empty()) out_ += " = ";
    std::string& kind = kinds_.Grow(module_.kind_id(node));
    if (kind.empty()) AppendKind(kind, module_.kind(node));
    out_ += kind;
    attributes_.PrintAll(node);
    values_.Mentions('(', module_.operands(node), ')');
    for (const NodeNote note : {NodeNote::kScope, NodeNote::kComment}) {
      const std::string_view text = module_.note(node, note);
      if (!text.empty()) {
        AppendVerbatim(
            out_.append(note == NodeNote::kScope ? ", scope: " : " "), text);
      }
    }
    PrintNameAndFields(module_.name(node),
                       module_.note(node, NodeNote::kUnmodelled));
    EndLine(module_.results(node));
  }

  const Module& module_;
  absl::FunctionRef<void(std::string_view)> sink_;
  std::string out_;
  DisplayNames names_;
  ValuePrinter values_;
  AttributePrinter attributes_;
  IdVector<KindId, std::string> kinds_;
  absl::flat_hash_map<GraphId, std::vector<SignatureId>> keys_;
  absl::flat_hash_map<SignatureId, std::vector<SignatureId>> ends_;
  size_t level_ = 0;
  std::vector<int> block_counts_;  // Of the current node in each open graph.
  bool has_directive_ = false;
};

}  // namespace

Losses Print(const Module& module,
             absl::FunctionRef<void(std::string_view)> sink,
             bool keeps_namesakes) {
  return Printer(module, sink, keeps_namesakes).Run();
}

}  // namespace namekeep::text_format
