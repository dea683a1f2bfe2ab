#include "namekeep/tests/support/ir_texts.h"

#include <cstddef>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/ir/walk.h"

namespace namekeep {

std::string_view PyTorchText() {
  return R"ir(graph(%self : __torch__.Net,
      %x.1 : Float(1, 3, strides=[3, 1], requires_grad=0, device=cpu),
      %sizes : Dict(str, (int, Tensor?)[])):
  %5 : int = prim::Constant[value=-1]()
  %w : Float(2) = prim::Constant[value=1  2 [ CPUFloatType{2} ]]()
  %big : Tensor = prim::Constant[value=<Tensor>]()
  %text : str = prim::Constant[value="a \"b\" # c\n"]() # net.py:3:4
  %fc : __torch__.Linear = prim::GetAttr[name="fc"](%self)
  %y : Tensor = aten::relu(%x.1), scope: __module.act # net.py:9:0
  prim::Print(%y)
  %z : Tensor = prim::If(%5)
    block0():
      %a : Tensor = aten::neg(%y)
      -> (%a)
    block1():
      -> (%w)
  %fused : Tensor = prim::FusionGroup_0(%z)
  return (%fused, %y)
with prim::FusionGroup_0 = graph(%0 : Tensor):
  %1 : Tensor = aten::tanh(%0)
  return (%1)
)ir";
}

std::string_view ExtendedText() {
  return R"ir(graph(%"in:0" : Float("batch", *, 3),
      %k : Long()): # namekeep: dialect "onnx" 18, name "main", pin %k
  %ghost = namekeep::undefined()
  %w : Float(2) = namekeep::initializer[value=tensor(Float(2), [0.5, -2.])]()
  namekeep::default[value=tensor(Long(), [7])](%k)
  %big : Half(100) = namekeep::initializer[value=tensor(Half(100), ...)]()
  %state : Int(1) = namekeep::variable()
  %tmp = namekeep::scratch()
  %a, _ = foo::bar[t=type(Float(1)[]), o=opaque("\001"), e=annotate(List[str], []), v=[%w]](%"in:0", _, later(%b)) # namekeep: name "n/0"
  %b = foo::baz(%ghost)
    block0(%i): # namekeep: label "cases", index 1, name "g"
      -> (%i)
  %k.1 = foo::update(%k) # namekeep: tie %k.1 = %k
  namekeep::signature[key="run", inputs=["x"], outputs=["y"]](%"in:0", %a)
  return (%a)
with "second" = graph(%p): # namekeep: role subgraph
  return (%p)
)ir";
}

std::string_view TflText() {
  return R"ir(graph(%x : Float(*, 2, 2, 1)):
  %w = namekeep::initializer[value=tensor(Float(1, 1, 1, 1), [2])]()
  %p = namekeep::initializer[value=tensor(Int(2), [1, 3])]()
  %c = tfl::CONV_2D[stride_h=1, stride_w=1](%x, %w, %w)
  %s : Int(4) = tfl::SHAPE[out_type=2](%c)
  %t = tfl::STRIDED_SLICE[end_mask=1](%c, %p, %p, %p)
  %r = tfl::RESIZE_BILINEAR(%c, %p)
  %q : CharTensor{scale=0.5, zero_point=-3} = tfl::QUANTIZE(%r)
  %y = tfl::MEAN(%q, %p)
  return (%y, %s, %t)
)ir";
}

std::string Structure(const Module& module) {
  IdVector<ValueId, size_t> numbers(module.value_ids().size());
  size_t count = 0;
  for (const WalkStep& step : Walk(module)) {
    if (step.event != WalkStep::kEnterGraph) continue;
    ForEachDefinition(module, step.graph,
                      [&](ValueId value) { numbers[value] = ++count; });
  }
  std::string text;
  const auto list = [&](absl::Span<const ValueId> values) {
    text += " (";
    for (const ValueId value : values) {
      if (!value.valid()) {
        text += "_ ";
        continue;
      }
      absl::StrAppend(&text, numbers[value], ":",
                      static_cast<int>(module.kind(value)), ":",
                      TypeText(module, module.type(value)),
                      ShapeText(module, module.type(value)), " ");
    }
    text += ")";
  };
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kEnterGraph) {
      absl::StrAppend(&text, "\ngraph ", module.label(step.graph));
      list(module.inputs(step.graph));
      list(module.outputs(step.graph));
    } else if (step.event == WalkStep::kEnterNode) {
      absl::StrAppend(&text, "\n", module.kind(step.node));
      for (const AttributeId id : module.attributes(step.node)) {
        absl::StrAppend(&text, " ", module.attribute_name(id), "=",
                        module.attribute_value(id).index());
      }
      list(module.operands(step.node));
      list(module.results(step.node));
    } else if (step.event == WalkStep::kLeaveGraph) {
      text += "\nend";
    }
  }
  return text;
}

}  // namespace namekeep
