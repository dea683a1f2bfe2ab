#include "namekeep/tests/support/netdef_cases.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace namekeep {

std::string Repeated(std::string_view field, std::string_view texts) {
  std::string fields;
  for (const std::string_view text :
       absl::StrSplit(texts, ' ', absl::SkipEmpty())) {
    absl::StrAppend(&fields, field, ": \"", text, "\" ");
  }
  return fields;
}

std::string NetOp(std::string_view type, std::string_view inputs,
                  std::string_view outputs, std::string_view more) {
  return absl::StrCat("op { ", Repeated("input", inputs),
                      Repeated("output", outputs), Repeated("type", type), more,
                      " }\n");
}

std::string NetEnds(std::string_view inputs, std::string_view outputs) {
  return Repeated("external_input", inputs) +
         Repeated("external_output", outputs);
}

std::map<std::string, std::string> NetDefCases() {
  const auto net = [](std::string_view name, const std::string& ops) {
    return absl::StrCat("arg { name: \"", name, "\" n { ", ops, " } }");
  };
  const std::string step = NetOp("Sum", "h_prev x_t", "h_next");
  const std::string links =
      R"(arg { name: "recurrent_states" strings: "states" }
      arg { name: "alias_src" strings: "states" } arg { name: "alias_dst" strings: "y" }
      arg { name: "link_internal" strings: "h_prev" strings: "h_next" strings: "x_t" }
      arg { name: "link_external" strings: "states" strings: "states" strings: "x" })";
  return {
      {"reuse", NetOp("Add", "a b", "a") + NetOp("Sub", "b c", "u") +
                    NetOp("Mul", "u a", "x") + NetOp("Sum", "a x u", "x") +
                    NetEnds("a b c", "x")},
      {"digits",
       NetOp("Relu", "0", "1") + NetOp("Relu", "1", "1") + NetEnds("0", "1")},
      {"undeclared", NetOp("FC", "x w b", "y")},
      {"arguments",
       NetOp("Everything", "x", "y",
             R"(name: "n" engine: "CUDNN" device_option { device_type: 1 }
          arg { name: "i" i: 42 } arg { name: "f" f: 0.1 } arg { name: "s" s: "\377\000" }
          arg { name: "ints" ints: 14 ints: -18 } arg { name: "floats" floats: 2.72 floats: inf }
          arg { name: "strings" strings: "Winter" strings: "" } arg { name: "empty" }
          arg { name: "t" t { dims: 2 data_type: FLOAT float_data: [1, 2] name: "two" } }
          arg { name: "tensors" tensors { dims: 1 data_type: INT64 int64_data: 5 } }
          arg { name: "q" qtensors { precision: 8 scale: 1 bias: 0 is_signed: true } }
          arg { name: "nets" nets { name: "first" } nets { name: "second" } })") +
           R"(name: "net" type: "dag" arg { name: "of_net" i: 1 } )" +
           NetEnds("x", "y")},
      {"control", NetOp("Fill", "", "t") +
                      NetOp("Use", "x", "y", "control_input: \"t\"") +
                      NetEnds("x", "y")},
      {"in_place", NetOp("Fill", "", "t") +
                       NetOp("ScatterAssign", "t i v", "t") +
                       NetOp("Copy", "t", "y") + NetEnds("i v", "y")},
      {"if", NetOp("Copy", "x", "t") +
                 NetOp("If", "c", "",
                       net("then_net", NetOp("Relu", "t", "t")) +
                           net("else_net", NetOp("Neg", "x", "t"))) +
                 NetOp("Copy", "t", "y") + NetEnds("c x", "y")},
      {"do",
       NetOp("Do", "x space", "y space",
             net("net", NetOp("Relu", "in", "out")) +
                 R"(arg { name: "inner_blobs" strings: "in" strings: "out" }
                          arg { name: "outer_blobs_idx" ints: 0 ints: 1 })") +
           NetEnds("x space", "y")},
      {"recurrent", NetOp("RecurrentNetwork", "x h", "y spaces",
                          links + net("step_net", step)) +
                        NetEnds("x h", "y")},
      {"recurrent_text", NetOp("RecurrentNetwork", "x h", "y spaces",
                               links + "arg { name: \"step_net\" s: '" +
                                   step.substr(0, step.size() - 1) + "' }") +
                             NetEnds("x h", "y")},
      {"load_save", NetOp("Load", "", "w b") + NetOp("Save", "w", "")},
      {"load_all", NetOp("Load", "", "", R"(arg { name: "load_all" i: 1 })") +
                       NetOp("Relu", "w", "y")},
  };
}

}  // namespace namekeep
