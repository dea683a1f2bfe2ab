#include "namekeep/tests/support/name_cases.h"

#include <utility>

#include "absl/functional/function_ref.h"
#include "namekeep/tests/support/onnx_bytes.h"

namespace namekeep {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
using std::string;

class Cases {
 public:
  // `make` builds the model around a name, which a fix turns from `was` to
  // `becomes`.
  void Renames(string title, const string& was, const string& becomes,
               string faults, string warnings,
               absl::FunctionRef<string(const string&)> make) {
    Becomes(std::move(title), std::move(faults), std::move(warnings), make(was),
            make(becomes));
  }
  void Becomes(string title, string faults, string warnings, string model,
               string fixed) {
    list.push_back({std::move(title), std::move(model), std::move(fixed),
                    std::move(faults), std::move(warnings)});
  }
  void Stays(string title, string faults, string warnings, string model) {
    Becomes(std::move(title), std::move(faults), std::move(warnings),
            std::move(model), "");
  }
  void IsFine(string title, string model) {
    Stays(std::move(title), "", "", std::move(model));
  }

  std::vector<NameCase> list;
};

string Branch(Text output, Text body) {
  return Graph("then", "", output, body);
}

string Chain(const string& middle) {
  return Node("Neg", "in", middle, "a") + Node("Relu", middle, "out", "b");
}

void AddDuplicates(Cases& cases) {
  const string duplicate = "error:duplicate-value";
  cases.Renames(
      "DuplicateNode", "n", "n_1", "error:duplicate-node", "",
      [](const string& n) {
        return Model(Node("Neg", "in", "t", "n") + Node("Relu", "t", "out", n));
      });
  cases.Renames("NodeSuffixIsTaken", "x", "x_2", "error:duplicate-node", "",
                [](const string& x) {
                  return Model(Node("Neg", "in", "a", "x") +
                               Node("Neg", "a", "b", x) +
                               Node("Neg", "b", "out", "x_1"));
                });
  cases.Renames("ConstantNodeSharesAName", "n", "n_1", "warning:duplicate-node",
                "", [](const string& n) {
                  return Model(Constant("w", "n", {1, 2}) +
                               Node("Add", "in w", "out", n));
                });
  cases.Renames(
      "DuplicateNodeInFunction", "n", "n_1", "error:duplicate-node", "",
      [](const string& n) {
        return Model(Node("F", "in", "out", "call", Domain("local"))) +
               Function("F", "a", "r",
                        {NodeFields("Neg", "a", "t", "n"),
                         NodeFields("Relu", "t", "r", n)});
      });
  cases.Renames("Redefined", "t", "t_1", duplicate, "", [](const string& t) {
    return Model(Node("Neg", "in", "t", "a") + Node("Relu", "t", t, "b") +
                 Node("Add", t + " in", "out", "d"));
  });
  cases.Renames(
      "ValueSuffixIsTaken", "x", "x_2", duplicate, "", [](const string& x) {
        return Model(Node("Neg", "in", "x", "a") + Node("Relu", "x", x, "b") +
                     Node("Neg", x, "x_1", "d") +
                     Node("Neg", "x_1", "out", "e"));
      });
  cases.Renames(
      "SuffixIsTakenInASubgraph", "t", "t_2", duplicate, "",
      [](const string& t) {
        return Model(
            Node("Neg", "in", "t", "a") + Node("Relu", "t", t, "b") +
                If("out", "if", Branch("t_1", Node("Neg", t, "t_1", "a"))),
            "in c");
      });
  cases.Renames("OutputBeatsAnEarlierDefinition", "out", "out_1", duplicate, "",
                [](const string& t) { return Model(Chain(t)); });
  cases.Renames("InputBeatsALaterDefinition", "in", "in_1", duplicate, "",
                [](const string& t) { return Model(Chain(t)); });
  cases.Renames("InputBeatsOutput", "in", "in_1", duplicate,
                "interface-renamed", [](const string& t) {
                  return Model(Node("Neg", "in", t, "a"), "in", t);
                });
  cases.Renames("DuplicateInput", "in", "in_1", duplicate,
                "bound-in-order interface-renamed", [](const string& t) {
                  return Model(Node("Neg", t, "out", "a"), "in " + t);
                });
  cases.Renames("InitializerBeatsAResult", "w", "w_1", duplicate, "",
                [](const string& w) {
                  return Model(Node("Neg", "w", w, "a") +
                               Node("Neg", w, "out", "b") + Initializer("w"));
                });
  cases.Renames(
      "RedefinedInFunction", "a", "a_1", duplicate, "", [](const string& a) {
        return Model(Chain("t")) + Function("F", "a", a,
                                            {NodeFields("Neg", "a", a, "n")},
                                            ValueInfo("a", TensorType(), 12) +
                                                ValueInfo(a, TensorType(), 12));
      });
  cases.Renames("NonUtf8Duplicate", "t\xff\xfe", "t\xff\xfe_1", duplicate, "",
                [](const string& t) {
                  return Model(Node("Neg", "in", "t\xff\xfe", "a") +
                               Node("Neg", "t\xff\xfe", t, "b") +
                               Node("Neg", t, "out", "d"));
                });
  cases.Renames("UnsortedReadMeansTheFirstLaterDefinition", "t", "t_1",
                duplicate, "bound-in-order", [](const string& t) {
                  return Model(Node("Neg", "t", "u", "a") +
                               Node("Abs", "in", "t", "b") +
                               Node("Relu", "in", t, "d") +
                               Node("Add", "u " + t, "out", "e"));
                });
}

void AddConstants(Cases& cases) {
  const string add = Node("Add", "in w", "out", "add");
  const string conflict = "error:conflicting-data";
  cases.Renames("EqualInitializers", "w", "w_1", "error:duplicate-value", "",
                [&](const string& w) {
                  return Model(add + Initializer(w) + Initializer("w"));
                });
  cases.Renames(
      "EqualInitializersStoredDifferently", "w", "w_1", "error:duplicate-value",
      "", [&](const string& w) {
        return Model(add + Initializer(w, {1, 2}) +
                     Bytes(5, Int(1, 2) + Int(2, 1) + Bytes(4, Floats({1, 2})) +
                                  Bytes(8, "w")));
      });
  cases.Renames(
      "DifferentInitializers", "w", "w_1", conflict, "conflicting-data",
      [&](const string& w) {
        return Model(add + Initializer(w, {1, 2}) + Initializer("w", {3, 4}));
      });
  cases.Renames("SparseInitializerCountsAsLater", "w", "w_1", conflict,
                "conflicting-data", [&](const string& w) {
                  return Model(add + SparseInitializer("w") + Initializer(w));
                });
  cases.Renames(
      "DuplicateSparseInitializers", "w", "w_1", "error:duplicate-value", "",
      [&](const string& w) {
        return Model(add + SparseInitializer(w) + SparseInitializer("w"));
      });
  for (const bool same : {true, false}) {
    cases.Renames(same ? "EqualConstants" : "DifferentConstants", "w", "w_1",
                  same ? "error:duplicate-value" : conflict,
                  same ? "" : "bound-in-order", [&](const string& w) {
                    return Model(Constant("w", "a", {1, 2}) +
                                 Node("Neg", "w", "t", "b") +
                                 Constant(w, "d", {1, same ? 2.0F : 3.0F}) +
                                 Node("Add", "t " + w, "out", "e"));
                  });
  }
  cases.Renames(
      "ConstantRedefinesInput", "in", "in_1", conflict, "bound-in-order",
      [](const string& t) {
        return Model(Constant(t, "a", {1, 2}) + Node("Neg", t, "out", "b"));
      });
  cases.Renames("ZeroAndMinusZeroDiffer", "w", "w_1", conflict,
                "conflicting-data", [](const string& w) {
                  const auto number = [](float value) {
                    return Attribute("value_float", 1,
                                     "\x15" + Floats({value}));
                  };
                  return Model(Node("Constant", "", "w", "a", number(0.0F)) +
                               Node("Constant", "", w, "b", number(-0.0F)) +
                               Node("Neg", w, "out", "d"));
                });
  cases.Stays(
      "TwoDefaultsForOneInput", "error:ambiguous-default", "ambiguous-default",
      Model(add + Initializer("w", {1, 2}) + Initializer("w", {3, 4}), "in w"));
  cases.Stays("OneDefaultForTwoInputs", "error:ambiguous-default",
              "ambiguous-default", Model(add + Initializer("w"), "in w w"));
}

void AddShadows(Cases& cases) {
  const string neg = Node("Neg", "in", "t", "neg");
  const string add = Node("Add", "y t", "out", "add");
  const string error = "error:shadowed-value";
  const string warning = "warning:shadowed-value";
  const auto defining = [](const string& t) {
    return Branch("r", Node("Abs", "in", t, "a") + Node("Relu", t, "r", "b"));
  };
  cases.Renames("ShadowsEarlierValue", "t", "t_1", error, "",
                [&](const string& t) {
                  return Model(neg + If("y", "if", defining(t)) + add, "in c");
                });
  cases.Renames("ReadsOuterBeforeShadowingIt", "t", "t_1", error, "",
                [&](const string& t) {
                  return Model(
                      neg +
                          If("y", "if",
                             Branch("r", Node("Neg", "t", "u", "a") +
                                             Node("Relu", "in", t, "b") +
                                             Node("Add", "u " + t, "r", "d"))) +
                          add,
                      "in c");
                });
  cases.Renames("ShadowsLaterDependentValue", "t", "t_1", warning, "",
                [&](const string& t) {
                  return Model(If("y", "if", defining(t)) +
                                   Node("Neg", "y", "t", "neg") + add,
                               "in c");
                });
  cases.Renames("ShadowsLaterIndependentValue", "t", "t_1", warning, "",
                [&](const string& t) {
                  return Model(If("y", "if", defining(t)) + neg + add, "in c");
                });
  cases.Renames("ShadowsValueThatIsSortedAhead", "t", "t_1", error, "",
                [&](const string& t) {
                  return Model(Node("Not", "c", "c1", "not") +
                                   If("y", "if", defining(t), "c1") + neg + add,
                               "in c");
                });
  cases.Renames(
      "ShadowsLaterConstant", "t", "t_1", error, "", [&](const string& t) {
        return Model(
            If("y", "if", defining(t)) + Constant("t", "k", {1, 2}) + add,
            "in c");
      });
  cases.Renames("ShadowsItsOwnersResult", "out", "out_1", warning, "",
                [&](const string& t) {
                  return Model(If("out", "if", defining(t)), "in c");
                });
  cases.Renames(
      "ShadowingInitializer", "t", "t_2", warning, "", [&](const string& t) {
        return Model(If("y", "if",
                        Branch("r", Node("Add", t + " t_1", "r", "a") +
                                        Initializer(t) + Initializer("t_1"))) +
                         add + Initializer("t"),
                     "in c");
      });
  cases.Renames(
      "InitializerShadowsWhatASiblingReads", "in", "in_1",
      "error:shadowed-initializer", "bound-in-order", [](const string& t) {
        return Model(If("out", "if",
                        Branch("r", Node("Neg", t, "r", "a") + Initializer(t))),
                     "in c");
      });
  cases.Renames(
      "ShadowingLoopInput", "t", "t_1", warning, "", [&](const string& t) {
        return Model(
            neg +
                Node("Loop", "- c t", "y", "loop",
                     Subgraph("body", Graph("body", "i go " + t, "go r",
                                            Node("Neg", t, "r", "a")))) +
                add,
            "in c");
      });
  cases.Renames("ShadowInAListOfGraphs", "t", "t_1", error, "",
                [&](const string& t) {
                  return Model(neg +
                                   Node("Switch", "c", "y", "switch",
                                        Attribute("cases", 10,
                                                  Bytes(11, defining("u")) +
                                                      Bytes(11, defining(t)))) +
                                   add,
                               "in c");
                });
  cases.Becomes("SubgraphReturnsOuterValue", "error:returns-outer-value", "",
                Model(neg + If("out", "if", Branch("t", "")), "in c"),
                Model(neg + If("out", "if",
                               Branch("Identity_output_0",
                                      Node("Identity", "t", "Identity_output_0",
                                           "Identity"))),
                      "in c"));
  const auto returning = [](const string& name, const string& body, int opset) {
    const string output = ValueInfo(name, SequenceType(TensorType()), 12);
    return ModelOf(Graph("g", "in c", "out",
                         Node("SequenceEmpty", "", "s", "a") +
                             If("out", "if", Branch("", body) + output)),
                   opset);
  };
  cases.Stays("OpsetHasNoIdentityForSequences", "error:returns-outer-value",
              "returns-outer-value", returning("s", "", 13));
  cases.Becomes(
      "OpsetHasIdentityForSequences", "error:returns-outer-value", "",
      returning("s", "", 14),
      returning("Identity_output_0",
                Node("Identity", "s", "Identity_output_0", "Identity"), 14));
}

void AddPinned(Cases& cases) {
  const auto search = [](Text inputs, Text outputs, Text body) {
    return Model(Node("BeamSearch", "in", "out", "search",
                      Subgraph("decoder", Graph("d", inputs, outputs, body)) +
                          Domain("com.microsoft")));
  };
  cases.IsFine("PinnedNamesAreNotShadows",
               search("in", "out", Node("Neg", "in", "out", "a")));
  cases.Renames("PinnedOutputBeatsAnEarlierDefinition", "r", "r_1",
                "error:duplicate-value", "", [&](const string& r) {
                  return search(
                      "in", "r",
                      Node("Neg", "in", r, "a") + Node("Neg", r, "r", "b"));
                });
  cases.Renames("UnpinnedValueOfAPinnedGraph", "out", "out_1",
                "warning:shadowed-value", "", [&](const string& t) {
                  return search(
                      "in", "r",
                      Node("Neg", "in", t, "a") + Node("Neg", t, "r", "b"));
                });
  cases.Stays("TwoPinnedNamesakes", "error:duplicate-value", "duplicate-value",
              search("x", "x", Node("Neg", "x", "x", "a")));
  cases.Stays("PinnedOutputGetsNoIdentity", "error:returns-outer-value",
              "returns-outer-value", search("", "in", ""));
}

// In each, the reference means the second "t", and has to follow it.
void AddReferences(Cases& cases) {
  const auto follows =
      [&](const char* title,
          absl::FunctionRef<string(const string&)> graph_fields) {
        cases.Renames(title, "t", "t_1", "error:duplicate-value", "",
                      [&](const string& t) {
                        return Model(Node("Neg", "in", "t", "a") +
                                     Node("Relu", "t", t, "b") +
                                     Node("Neg", t, "out", "d") +
                                     graph_fields(t));
                      });
      };
  follows("ValueInfoFollows", [](const string& t) { return ValueInfo(t); });
  follows("QuantizedTensorsPairInOrder", [](const string& t) {
    return ScaleAnnotation("t", "in") + ScaleAnnotation(t, "out");
  });
  follows("QuantizationScaleFollows",
          [](const string& t) { return ScaleAnnotation("in", t); });
  follows("CaptureFollows", [](const string& t) {
    return If("y", "if", Branch("r", Node("Neg", t, "r", "a") + ValueInfo(t)),
              "in");
  });
  follows("ShardedOperandFollows", [](const string& t) {
    return Node("Neg", t, "u", "e", Sharding(t));
  });
  follows("GradientFollows", [](const string& t) {
    return Node("Gradient", "in", "dt", "e",
                Attribute("xs", 8, Names(9, "in " + t)) +
                    Attribute("zs", 8, Names(9, t)) +
                    Attribute("y", 3, Bytes(4, t)) +
                    Domain("ai.onnx.preview.training"));
  });
  follows("OtherStringsAreNotNames", [](const string& t) {
    return Node("Op", t, "u", "e", Attribute("y", 3, Bytes(4, "t")));
  });
  follows("UnknownFieldsSurvive", [](const string& t) {
    return Node("Neg", t, "u", "e", Bytes(999, "t") + Int(1, 5)) +
           Bytes(998, "t");
  });
  cases.Renames("ShardingPrefersTheOperand", "t", "t_1",
                "error:duplicate-value", "", [](const string& t) {
                  return Model(Node("Neg", "in", "t", "a") +
                               Node("Relu", "t", t, "b", Sharding("t")) +
                               Node("Neg", t, "out", "d"));
                });
  cases.Renames("ShardedResultFollows", "t", "t_1", "error:duplicate-value",
                "bound-in-order", [](const string& t) {
                  return Model(Node("Neg", "in", "t", "a") +
                               Node("Relu", "in", t, "b", Sharding(t)) +
                               Node("Neg", t, "out", "d"));
                });
  const string start = Graph("init", "", "w0", Constant("w0", "k", {0, 0}));
  cases.Renames(
      "TrainingBindingFollowsItsOutput", "out", "out_1",
      "warning:shadowed-value", "", [&](const string& t) {
        return Model(Node("Add", "in w", "out", "a") + Initializer("w")) +
               Training(start,
                        Graph("step", "", t, Node("Sub", "w out", t, "a")), "w",
                        "w0", t);
      });
  cases.Renames(
      "TrainingBindingStaysWithItsInitializer", "w", "w_1",
      "error:duplicate-value", "", [&](const string& w) {
        return Model(Node("Add", "in w", w, "a") + Node("Neg", w, "out", "b") +
                     Initializer("w")) +
               Training(start,
                        Graph("step", "", "next", Node("Neg", w, "next", "a")),
                        "w", "w0", "next");
      });
  cases.Renames(
      "FunctionDefaultSeesTheFunction", "a", "a_1", "error:duplicate-value", "",
      [](const string& a) {
        return Model(Chain("t")) +
               Function(
                   "F", "a", a, {NodeFields("Neg", "a", a, "n")},
                   Bytes(11,
                         Bytes(1, "body") +
                             Bytes(6, Branch("r", Node("Neg", a, "r", "n")))));
      });
}

void AddMissing(Cases& cases) {
  cases.Renames("UndefinedNameIsTaken", "t", "t_2",
                "error:duplicate-value error:undefined-value",
                "undefined-value", [](const string& t) {
                  return Model(Node("Neg", "in", "t", "a") +
                               Node("Add", "t t_1", t, "b") +
                               Node("Neg", t, "out", "d"));
                });
  cases.Renames(
      "StaleNameIsTaken", "t", "t_2",
      "error:duplicate-value warning:stale-reference", "", [](const string& t) {
        return Model(Node("Neg", "in", "t", "a") + Node("Neg", "t", t, "b") +
                     Node("Neg", t, "out", "d") + ValueInfo("t_1"));
      });
  cases.Stays(
      "SiblingsValueIsOutOfReach", "error:undefined-value", "undefined-value",
      Model(If("out", "if", Branch("r", Node("Neg", "e", "r", "a"))), "in c"));
  cases.Stays("UndefinedOutput", "error:undefined-value", "undefined-value",
              Model(Chain("t"), "in", "out gone"));
  cases.Stays("UnnamedOutput", "error:unnamed-output", "unnamed-output",
              Model(Chain("t"), "in", "out -"));
  cases.Stays("NodeReadsItsOwnResult", "error:cycle", "cycle",
              Model(Node("Add", "in out", "out", "a")));
  const string function =
      Function("F", "a", "r", {NodeFields("Neg", "a", "r", "n")});
  cases.Stays("DuplicateFunction", "error:duplicate-function",
              "duplicate-function", Model(Chain("t")) + function + function);
  const string copy = "Identity_output_0";
  const auto copying = [&](Text value) {
    return NodeFields("Identity", value, copy, "Identity");
  };
  const string negation = NodeFields("Neg", "a", "r", "n");
  cases.Becomes("FunctionReturnsAValueTwice", "error:repeated-output", "",
                Model(Chain("t")) + Function("F", "a", "r r", {negation}),
                Model(Chain("t")) +
                    Function("F", "a", "r " + copy, {negation, copying("r")}));
  cases.Becomes("FunctionReturnsItsInput", "error:returns-input", "",
                Model(Chain("t")) + Function("F", "a", "a", {}),
                Model(Chain("t")) + Function("F", "a", copy, {copying("a")}));
  const string twice = Graph("twice", "", "r r", Node("Neg", "in", "r", "a"));
  cases.Becomes("BranchReturnsAValueTwice", "error:repeated-output", "",
                Model(If("out", "if", twice), "in c"),
                Model(If("out", "if",
                         Graph("twice", "", "r " + copy,
                               Node("Neg", "in", "r", "a") +
                                   Node("Identity", "r", copy, "Identity"))),
                      "in c"));
  cases.IsFine("LoopReturnsAValueTwice",
               Model(Node("Loop", "", "out", "a", Subgraph("body", twice))));
  cases.Renames(
      "CycleThroughASubgraph", "a", "a_1", "error:duplicate-node error:cycle",
      "cycle", [](const string& n) {
        return Model(If("t", "a", Branch("r", Node("Neg", "out", "r", "a"))) +
                         Node("Neg", "t", "out", n),
                     "in c");
      });
  cases.Renames("UnnamedNode", "", "Neg", "", "", [](const string& n) {
    return Model(Node("Neg", "in", "out", n));
  });
  cases.Renames("UnnamedSubgraph", "", "then_branch", "error:missing-name", "",
                [](const string& g) {
                  return Model(
                      If("out", "if",
                         Node("Neg", "in", "r", "a") + Graph(g, "", "r", "")),
                      "in c");
                });
  cases.Renames("UnnamedMainGraph", "", "main", "error:missing-name", "",
                [](const string& g) {
                  return ModelOf(Graph(g, "in", "out", Chain("t")));
                });
  cases.Renames("UnnamedInput", "-", "input", "error:missing-name",
                "interface-renamed",
                [](const string& t) { return Model(Chain("t"), "in " + t); });
  cases.Renames(
      "UnnamedInitializer", "", "initializer", "error:missing-name", "",
      [](const string& w) { return Model(Chain("t") + Initializer(w)); });
}

void AddFineModels(Cases& cases) {
  const string add = Node("Add", "in w", "out", "a");
  cases.IsFine("Plain", Model(Chain("t")));
  cases.IsFine("Unicode", Model(Chain("\xe5\xbc\xa0\xc3\xa9")));
  cases.IsFine("Unsorted", Model(Node("Relu", "t", "out", "b") +
                                 Node("Neg", "in", "t", "a")));
  cases.IsFine(
      "CapturedInitializer",
      Model(If("out", "if", Branch("r", Node("Add", "in w", "r", "a"))) +
                Initializer("w"),
            "in c"));
  cases.IsFine(
      "SiblingsShareNames",
      Model(If("out", "copy", Branch("e", Node("Neg", "in", "e", "copy"))),
            "in c"));
  cases.IsFine("InputIsOutput", Model(Chain("t"), "in", "out in"));
  cases.IsFine("OutputTwice", Model(Chain("t"), "in", "out out"));
  cases.IsFine("InitializerIsInput", Model(add + Initializer("w"), "in w"));
  cases.IsFine("SparseInitializer", Model(add + SparseInitializer("w")));
  cases.IsFine("OmittedSlots",
               Model(Node("Norm", "in - - in", "out - u - -", "a")));
  cases.IsFine("UnusedNode",
               Model(Node("Abs", "in", "probe", "p") + Chain("t")));
  cases.IsFine(
      "FunctionSharesNamesWithItsCaller",
      Model(If("out", "a",
               Branch("t", Node("Abs", "in", "t", "a", Domain("local")))),
            "in c") +
          Function("Abs", "in", "out",
                   {NodeFields("Neg", "in", "t", "a"),
                    NodeFields("Abs", "t", "out", "b")},
                   ValueInfo("t", TensorType(), 12)));
}

}  // namespace

std::vector<NameCase> NameCases() {
  Cases cases;
  for (const auto add : {AddDuplicates, AddConstants, AddShadows, AddPinned,
                         AddReferences, AddMissing, AddFineModels}) {
    add(cases);
  }
  return std::move(cases.list);
}

std::vector<std::string> NameCaseModels() {
  std::vector<std::string> models;
  for (NameCase& name_case : NameCases()) {
    models.push_back(std::move(name_case.model));
  }
  return models;
}

}  // namespace namekeep
