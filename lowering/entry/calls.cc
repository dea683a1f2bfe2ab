#include "namekeep/lowering/entry/calls.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/walk.h"
#include "namekeep/lowering/driver/conversion.h"
#include "namekeep/lowering/driver/derived_names.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/values.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::lowering {
namespace {

constexpr size_t kMaxCallDepth = 64;
// Calls within calls could otherwise unfold without end.
constexpr size_t kMaxGrowth = 64;
constexpr size_t kAlwaysAllowed = 1 << 16;

class CallExpander {
 public:
  CallExpander(Module& module, GraphId entry)
      : module_(module),
        entry_(entry),
        roots_(module.root_graphs().begin(), module.root_graphs().end()),
        first_new_(module.value_ids().size()),
        most_entities_(kAlwaysAllowed + kMaxGrowth * EntityCount()) {}

  absl::StatusOr<size_t> Run() {
    for (const NodeId node : module_.nodes(entry_)) {
      if (const absl::Status status = Expand(node); !status.ok()) {
        return Blame(module_, node, status);
      }
    }
    module_.KeepOnlyRoot(entry_);
    if (!called_.empty()) {
      PartNames();
      NameIntermediates(
          module_,
          [&](ValueId value) {
            return value.index() >= first_new_ &&
                   !is_first_copy_.GetOrDefault(value);
          },
          "");
    }
    return roots_.size() - 1 - called_.size();
  }

 private:
  using Copies = absl::flat_hash_map<ValueId, ValueId>;

  size_t EntityCount() const {
    return module_.value_ids().size() + module_.use_ids().size() +
           module_.node_ids().size();
  }

  absl::Status Expand(NodeId node) {
    NodeView call(module_, node);
    const std::string_view kind = module_.kind(node);
    if (kind == "tfl::IF") ExpandIf(call);
    if (kind == "tfl::WHILE") ExpandWhile(call);
    if (kind == "tfl::STABLEHLO_COMPOSITE") ExpandComposite(call);
    if (kind == "tfl::CALL_ONCE" && module_.regions(node).empty()) {
      const GraphId callee = Callee(call, "init_subgraph_index", 0, 0);
      if (call.ok()) {
        Inline(call, callee, AddRegion(node, "init", callee), {}, {});
      }
      module_.RemoveAttribute(node, "init_subgraph_index");
    }
    return call.status();
  }

  GraphId Callee(NodeView& call, std::string_view attribute, size_t inputs,
                 size_t outputs) {
    const auto number = static_cast<size_t>(call.Int(attribute));
    if (!call.ok() || number >= roots_.size() || roots_[number] == entry_) {
      call.Fail("its ", attribute, " must be that of another subgraph");
      return {};
    }
    const GraphId callee = roots_[number];
    if (module_.inputs(callee).size() != inputs ||
        module_.output_uses(callee).size() != outputs) {
      call.Fail("subgraph ", number, " must have ",
                internal::Plural(inputs, "input"), " and ",
                internal::Plural(outputs, "output"));
    }
    called_.insert(callee);
    return callee;
  }

  GraphId AddRegion(NodeId node, std::string_view label, GraphId callee) {
    const GraphId region = module_.AddRegion(node, label);
    module_.SetName(
        region, module_.name_id(callee).valid() ? module_.name(callee) : label);
    return region;
  }

  void ExpandIf(NodeView& call) {
    const ValueId condition = call.Operand(0);
    if (!call.ok()) return;
    const Values arguments = Copied(module_.operands(call.node()).subspan(1));
    const size_t count = module_.results(call.node()).size();
    const NodeId choice =
        module_.InsertNodeBefore(call.node(), "nn::If", {condition}, count);
    for (const std::string_view side : {"then", "else"}) {
      const GraphId callee = Callee(call, absl::StrCat(side, "_subgraph_index"),
                                    arguments.size(), count);
      if (!call.ok()) return;
      const GraphId branch =
          AddRegion(choice, absl::StrCat(side, "_branch"), callee);
      for (const ValueId output : Inline(call, callee, branch, {}, arguments)) {
        module_.AddOutput(branch, output);
      }
    }
    Replace(call, Copied(module_.results(choice)));
  }

  // A Loop's body gives the next condition, so that is there twice.
  void ExpandWhile(NodeView& call) {
    const Values arguments = Copied(module_.operands(call.node()));
    const size_t count = arguments.size();
    const GraphId test = Callee(call, "cond_subgraph_index", count, 1);
    const GraphId callee = Callee(call, "body_subgraph_index", count, count);
    if (module_.results(call.node()).size() != count) {
      call.Fail("it must have as many outputs as inputs");
    }
    if (!call.ok()) return;
    Values operands = {ValueId(), ValueId()};
    operands.insert(operands.end(), arguments.begin(), arguments.end());
    const NodeId loop =
        module_.InsertNodeBefore(call.node(), "nn::Loop", operands, count);
    const auto condition = [&](GraphId graph, NodeId anchor,
                               const Values& values) {
      const Values flag = Inline(call, test, graph, anchor, values);
      return NodeBuilder(module_, graph, anchor, "tfl::")
          .Add("RESHAPE", flag, {{"new_shape", Integers()}});
    };

    const GraphId body = AddRegion(loop, "body", callee);
    for (const ElementType element :
         {ElementType::kInt64, ElementType::kBool}) {
      module_.AddInput(body, "", module_.InternType(Type::Dense(element, {})));
    }
    Copies copies;
    for (const ValueId input : Copied(module_.inputs(callee))) {
      Adopt(input, module_.AddInput(body, ""), copies);
    }
    const Values next = CopyBody(call, callee, body, {}, copies);
    module_.AddOutput(body, condition(body, {}, next));
    for (const ValueId output : next) module_.AddOutput(body, output);
    const ValueId first = condition(module_.graph(loop), loop, arguments);
    module_.SetUse(module_.operand_use(loop, 1), first);
    Replace(call, Copied(module_.results(loop)));
  }

  void ExpandComposite(NodeView& call) {
    const NodeId node = call.node();
    const GraphId callee =
        Callee(call, "decomposition_subgraph_index", call.operand_count(),
               module_.results(node).size());
    Values outputs = Inline(call, callee, module_.graph(node), node,
                            Copied(module_.operands(node)));
    for (ValueId& output : outputs) {
      output = NodeBuilder(module_, module_.graph(node), node, "nn::")
                   .Add("Identity", {output});
    }
    Replace(call, outputs);
  }

  void Replace(NodeView& call, const Values& fresh) {
    if (!call.ok()) return;
    for (size_t i = 0; i < fresh.size(); ++i) {
      const ValueId result = module_.results(call.node())[i];
      if (result.valid()) module_.SwapResults(result, fresh[i]);
    }
    module_.EraseNode(call.node()).IgnoreError();
  }

  void Adopt(ValueId original, ValueId copy, Copies& copies) {
    copies[original] = copy;
    module_.SetName(copy, module_.name_id(original));
    module_.SetType(copy, module_.type(original));
    if (first_copies_.try_emplace(original, copy).second) {
      is_first_copy_.Grow(copy) = true;
      module_.NoteSuccession(
          {Holder(original), Holder(copy), /*takes_name=*/true});
    }
  }

  // The callee's inputs become copies of `arguments`, whose shapes they take.
  Values Inline(NodeView& call, GraphId callee, GraphId graph, NodeId anchor,
                const Values& arguments) {
    if (!call.ok()) return {};
    Copies copies;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const ValueId copy = NodeBuilder(module_, graph, anchor, "nn::")
                               .Add("Identity", {arguments[i]});
      Adopt(module_.inputs(callee)[i], copy, copies);
      if (!module_.type(copy).valid()) continue;
      Type type = module_.type_info(module_.type(copy));
      type.shape.reset();
      module_.SetType(copy, module_.InternType(type));
    }
    return CopyBody(call, callee, graph, anchor, copies);
  }

  // Returns the copies of the callee's outputs.
  Values CopyBody(NodeView& call, GraphId callee, GraphId graph, NodeId anchor,
                  Copies& copies) {
    if (++depth_ > kMaxCallDepth || EntityCount() > most_entities_) {
      call.Fail("its calls nest deeper than ", kMaxCallDepth,
                ", or unfold to over ", kMaxGrowth, " times the model");
      return {};
    }
    for (const ValueId value : Copied(module_.initializers(callee))) {
      if (!copies.contains(value)) {
        Adopt(value, module_.AddInitializer(graph, "", module_.data(value)),
              copies);
      }
    }
    for (const ValueId value : Copied(module_.storage(callee))) {
      if (module_.kind(value) == ValueKind::kScratch) {
        Adopt(value, module_.AddScratch(graph, "", {}), copies);
      } else if (first_copies_.contains(value)) {
        copies[value] = first_copies_[value];  // All calls share a variable.
      } else {
        Adopt(value, module_.AddVariable(entry_, "", {}), copies);
      }
    }
    for (const NodeId node : module_.nodes(callee)) {
      if (call.ok()) CopyNode(call, node, graph, anchor, copies);
    }
    --depth_;
    return CopiesOf(call, module_.outputs(callee), copies);
  }

  Values CopiesOf(NodeView& call, absl::Span<const ValueId> originals,
                  const Copies& copies) {
    Values found;
    for (const ValueId value : originals) {
      const auto copy = copies.find(value);
      found.push_back(copy != copies.end() ? copy->second : ValueId());
      if (value.valid() && !found.back().valid()) {
        call.Fail("what it calls reads ", Quote(module_.name(value)),
                  " before it is written");
      }
    }
    return found;
  }

  void CopyNode(NodeView& call, NodeId node, GraphId graph, NodeId anchor,
                Copies& copies) {
    if (!module_.regions(node).empty()) {
      return call.Fail("what it calls may have no blocks");
    }
    const Values results = Copied(module_.results(node));
    const NodeId copy =
        NodeBuilder(module_, graph, anchor, "")
            .AddNode(module_.kind(node),
                     CopiesOf(call, module_.operands(node), copies), {},
                     results.size());
    for (size_t i = 0; i < module_.attributes(node).size(); ++i) {
      const AttributeId id = module_.attributes(node)[i];
      AttributeValue value = module_.attribute_value(id);
      if (auto* uses = std::get_if<std::vector<UseId>>(&value)) {
        for (UseId& use : *uses) {
          const ValueId named = CopiesOf(call, {module_.value(use)}, copies)[0];
          use = module_.AddReference(copy, UseKind::kAttribute);
          module_.SetUse(use, named);
        }
      }
      module_.AppendAttribute(copy, module_.attribute_name(id),
                              std::move(value));
    }
    for (size_t i = 0; i < results.size(); ++i) {
      if (results[i].valid()) {
        Adopt(results[i], module_.results(copy)[i], copies);
      }
    }
    if (const absl::Status status = call.ok() ? Expand(copy) : absl::OkStatus();
        !status.ok()) {
      call.Fail(status);
    }
  }

  // Each subgraph had names of its own, and a region sees those around it.
  void PartNames() {
    NameAllocator allocator = FreeValueNames(module_);
    IdVector<NameId, bool> is_visible;
    std::vector<std::vector<NameId>> scopes;
    for (const WalkStep& step : Walk(module_, entry_)) {
      if (step.event == WalkStep::kLeaveGraph) {
        for (const NameId name : scopes.back()) is_visible[name] = false;
        scopes.pop_back();
      }
      if (step.event != WalkStep::kEnterGraph) continue;
      std::vector<ValueId> values;
      ForEachDefinition(module_, step.graph, [&](ValueId value) {
        if (module_.name_id(value).valid()) values.push_back(value);
      });
      std::sort(values.begin(), values.end());  // The entry's own come first.
      std::vector<NameId>& scope = scopes.emplace_back();
      for (const ValueId value : values) {
        const NameId name = module_.name_id(value);
        if (value.index() < first_new_ || (is_first_copy_.GetOrDefault(value) &&
                                           !is_visible.GetOrDefault(name))) {
          is_visible.Grow(scope.emplace_back(name)) = true;
          continue;
        }
        module_.SetName(value, allocator.Allocate(name));
      }
    }
  }

  Module& module_;
  const GraphId entry_;
  const std::vector<GraphId> roots_;
  const size_t first_new_;
  const size_t most_entities_;
  size_t depth_ = 0;
  absl::flat_hash_set<GraphId> called_;
  Copies first_copies_;
  IdVector<ValueId, bool> is_first_copy_;
};

}  // namespace

absl::StatusOr<size_t> KeepWithCallees(Module& module, GraphId entry) {
  return CallExpander(module, entry).Run();
}

}  // namespace namekeep::lowering
