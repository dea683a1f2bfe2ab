#include "namekeep/fuzz/chosen_tfl_text.h"

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace namekeep::fuzz {
namespace {

using absl::StrCat;

// Operators with like operands: x is an earlier tensor, n an integer, i a few,
// p pairs of them, s a state, h a handle, _ omitted, and a digit weights of
// that rank.
struct Family {
  std::string_view operands;
  size_t results;
  std::string_view options;
  std::string_view ops;
};

constexpr std::string_view kWindow =
    "padding stride_h stride_w stride_d filter_height filter_width "
    "fused_activation_function";
constexpr std::string_view kRecurrent =
    "time_major merge_outputs rank fused_activation_function cell_clip";

constexpr Family kFamilies[] = {
    {"x", 1, "",
     "ABS CAST DEQUANTIZE QUANTIZE EXP GELU NEG RELU6 RSQRT SQUARE "
     "L2_NORMALIZATION SHAPE RANK WHERE ZEROS_LIKE MATRIX_DIAG SQUEEZE "
     "BUCKETIZE REAL"},
    {"x", 1, "beta alpha block_size radius max num_bits",
     "SOFTMAX LEAKY_RELU SPACE_TO_DEPTH DEPTH_TO_SPACE "
     "LOCAL_RESPONSE_NORMALIZATION FAKE_QUANT"},
    {"x", 1, kWindow, "AVERAGE_POOL_2D MAX_POOL_2D L2_POOL_2D"},
    {"x", 2, "axis", "UNPACK UNIQUE"},
    {"xx", 1, "axis adj_x adj_y fused_activation_function",
     "ADD MUL MAXIMUM LESS FLOOR_DIV FLOOR_MOD ATAN2 PRELU PACK CONCATENATION "
     "ADD_N BATCH_MATMUL MATRIX_SET_DIAG RIGHT_SHIFT"},
    {"xn", 1, "axis batch_dims", "ARG_MAX CUMSUM EXPAND_DIMS GATHER"},
    {"xi", 1,
     "axis batch_dims keep_dims seq_dim align_corners half_pixel_centers",
     "RESHAPE TRANSPOSE TILE MEAN SUM REDUCE_PROD GATHER GATHER_ND "
     "BROADCAST_TO REVERSE_V2 REVERSE_SEQUENCE RESIZE_BILINEAR "
     "RESIZE_NEAREST_NEIGHBOR SEGMENT_SUM RFFT2D"},
    {"xp", 1, "mode", "PAD MIRROR_PAD"},
    {"xii", 1, "", "SLICE"},
    {"xiii", 1,
     "begin_mask end_mask shrink_axis_mask new_axis_mask ellipsis_mask offset",
     "STRIDED_SLICE"},
    {"xip", 1, "", "SPACE_TO_BATCH_ND BATCH_TO_SPACE_ND"},
    {"xin", 1, "", "UNSORTED_SEGMENT_MAX"},
    {"xin", 2, "", "SPLIT_V"},
    {"nx", 2, "", "SPLIT"},
    {"xn", 2, "", "TOPK_V2"},
    {"xxx", 1, "", "SELECT SELECT_V2"},
    {"xxi", 1, "", "DYNAMIC_UPDATE_SLICE"},
    {"nnn", 1, "", "RANGE"},
    {"ii", 1, "", "BROADCAST_ARGS"},
    {"i0", 1, "", "FILL"},
    {"i2", 1, "", "EMBEDDING_LOOKUP"},
    {"in00", 1, "axis", "ONE_HOT"},
    {"pxi", 1, "", "SCATTER_ND"},
    {"pi10", 1, "", "SPARSE_TO_DENSE"},
    {"21n00", 2, "", "NON_MAX_SUPPRESSION_V4"},
    {"x41", 1, kWindow, "CONV_2D DEPTHWISE_CONV_2D"},
    {"x51", 1, kWindow, "CONV_3D"},
    {"i4x1", 1, kWindow, "TRANSPOSE_CONV"},
    {"x21", 1, "keep_num_dims fused_activation_function", "FULLY_CONNECTED"},
    {"x221s", 1, kRecurrent, "RNN UNIDIRECTIONAL_SEQUENCE_RNN SVDF"},
    {"x221s221s", 2, kRecurrent, "BIDIRECTIONAL_SEQUENCE_RNN"},
    {"x22222222111111121ss1111", 1, kRecurrent,
     "LSTM UNIDIRECTIONAL_SEQUENCE_LSTM"},
    {"h", 1, "", "READ_VARIABLE"},
    {"hx", 0, "", "ASSIGN_VARIABLE"},
};

constexpr std::string_view kScales[] = {
    "{scale=0.5, zero_point=-3}", "{scale=0.25}", "{scale=[0.5, 2.], axis=0}",
    "{scale=0.}"};
constexpr std::string_view kIntegers[] = {"Char", "Short", "Byte", "Int"};
constexpr size_t kGraphs = 3;
constexpr size_t kMaxOperators = 8;

class TflTextMaker {
 public:
  explicit TflTextMaker(Choices& choices) : choices_(choices) {
    std::vector<std::string> sizes(static_cast<size_t>(choices.Between(1, 5)));
    for (std::string& size : sizes) {
      size = choices.OneIn(5) ? "*" : StrCat(Size());
    }
    const std::string shape = StrCat("(", absl::StrJoin(sizes, ", "), ")");
    input_type_ = choices.OneIn(3) ? Quantised(shape) : "Float" + shape;
  }

  std::string Run(absl::FunctionRef<bool(const std::string&)> accepts) {
    std::string text;
    for (size_t i = 0; i < kMaxOperators && !choices_.empty(); ++i) {
      const std::vector<Graph> before = graphs_;
      current_ = static_cast<size_t>(choices_.Between(0, 4)) % kGraphs;
      current_ + 1 < kGraphs&& choices_.OneIn(3)
          ? AddCall()
          : AddOperator(choices_.OneOf(kFamilies));
      if (accepts(Text())) {
        text = Text();
      } else {
        graphs_ = before;
      }
    }
    return text;
  }

 private:
  struct Graph {
    std::string body;
    std::vector<std::string> values = {"%x"};
    size_t names = 0;
  };

  int64_t Size() { return choices_.OneIn(4) ? choices_.Between(0, 4) : 2; }

  std::string Quantised(std::string_view shape) {
    const std::string_view element = choices_.OneOf(kIntegers);
    return StrCat(element, shape, choices_.OneOf(kScales));
  }

  std::string Define(std::string_view type, std::string_view operation) {
    std::string name = StrCat("%t", graphs_[current_].names++);
    absl::StrAppend(&graphs_[current_].body, name, type.empty() ? "" : " : ",
                    type, " = ", operation, "\n");
    return name;
  }

  std::string Constant(std::string_view type,
                       const std::vector<int64_t>& numbers) {
    return Define(type, StrCat("namekeep::initializer[value=tensor(", type,
                               ", [", absl::StrJoin(numbers, ", "), "])]()"));
  }

  std::string Operand(char sort) {
    if (choices_.OneIn(24)) sort = choices_.OneOf(std::string_view("x_ni2h"));
    if (sort == 'x') return choices_.OneOf(graphs_[current_].values);
    if (sort == '_') return "_";
    if (sort == 'h') {
      return Define("Any", "tfl::VAR_HANDLE[shared_name=\"v\"]()");
    }
    if (sort == 's') {
      return Define(choices_.OneIn(3) ? Quantised("(2, 2)") : "Float(2, 2)",
                    "namekeep::variable()");
    }
    const bool is_weights = sort >= '0' && sort <= '9';
    std::vector<int64_t> sizes(is_weights ? static_cast<size_t>(sort - '0')
                                          : 0);
    for (int64_t& size : sizes) size = choices_.OneIn(8) ? 1 : 2;
    if (sort == 'i' || sort == 'p') sizes.push_back(choices_.Between(1, 4));
    if (sort == 'p') sizes.push_back(2);
    size_t count = 1;
    for (const int64_t size : sizes) count *= static_cast<size_t>(size);
    std::vector<int64_t> numbers(count, 1);
    const std::string shape = StrCat("(", absl::StrJoin(sizes, ", "), ")");
    if (is_weights) {
      return Constant(choices_.OneIn(4) ? Quantised(shape) : "Float" + shape,
                      numbers);
    }
    for (int64_t& number : numbers) {
      number = choices_.OneIn(16) ? INT32_MAX : choices_.Between(-1, 3);
    }
    const std::string constant = Constant("Int" + shape, numbers);
    // The lowering cannot see through this.
    return choices_.OneIn(4) ? Define("", StrCat("tfl::ABS(", constant, ")"))
                             : constant;
  }

  void AddOperator(const Family& family) {
    const std::string_view op = choices_.OneOf(
        std::vector<std::string_view>(absl::StrSplit(family.ops, ' ')));
    std::vector<std::string> operands;
    for (const char sort : family.operands) operands.push_back(Operand(sort));
    std::vector<std::string> options;
    for (const std::string_view option :
         absl::StrSplit(family.options, ' ', absl::SkipEmpty())) {
      options.push_back(
          StrCat(option, "=", choices_.OneOf(std::vector{1, 0, 2, 1, -1, 3})));
    }
    std::vector<std::string> results;
    Graph& graph = graphs_[current_];
    while (results.size() < family.results) {
      graph.values.push_back(StrCat("%t", graph.names++));
      results.push_back(graph.values.back() +
                        (choices_.OneIn(3) ? " : " + Quantised("Tensor") : ""));
    }
    absl::StrAppend(
        &graph.body, absl::StrJoin(results, ", "), results.empty() ? "" : " = ",
        "tfl::", op,
        options.empty() ? "" : StrCat("[", absl::StrJoin(options, ", "), "]"),
        "(", absl::StrJoin(operands, ", "), ")\n");
  }

  void AddCall() {
    const auto callee = [&] {
      return choices_.Between(static_cast<int64_t>(current_) + 1, kGraphs - 1);
    };
    const int64_t first = callee();
    const std::string x = Operand('x');
    std::string call = StrCat(
        "STABLEHLO_COMPOSITE[decomposition_subgraph_index=", first, "](");
    if (choices_.OneIn(3)) {
      call = StrCat("WHILE[cond_subgraph_index=", kGraphs,
                    ", body_subgraph_index=", first, "](");
    } else if (choices_.OneIn(2)) {
      const std::string condition = Constant("Bool()", {1});
      call = StrCat("IF[then_subgraph_index=", first,
                    ", else_subgraph_index=", callee(), "](", condition, ", ");
    }
    graphs_[current_].values.push_back(
        Define("", StrCat("tfl::", call, x, ")")));
  }

  std::string Text() const {
    std::string text;
    const auto append = [&](size_t number, std::string_view body,
                            std::string_view result) {
      absl::StrAppend(
          &text, number > 0 ? StrCat("with \"subgraph.", number, "\" = ") : "",
          "graph(%x : ", input_type_,
          "):", number > 0 ? " # namekeep: role subgraph\n" : "\n", body,
          "return (", result, ")\n");
    };
    for (size_t i = 0; i < kGraphs; ++i) {
      append(i, graphs_[i].body, graphs_[i].values.back());
    }
    append(kGraphs, "%t0 = tfl::RANK(%x)\n%t1 = tfl::LESS(%t0, %t0)\n", "%t1");
    return text;
  }

  Choices& choices_;
  std::string input_type_;
  std::vector<Graph> graphs_ = std::vector<Graph>(kGraphs);
  size_t current_ = 0;
};

}  // namespace

std::string ChosenTflText(Choices& choices,
                          absl::FunctionRef<bool(const std::string&)> accepts) {
  return TflTextMaker(choices).Run(accepts);
}

}  // namespace namekeep::fuzz
