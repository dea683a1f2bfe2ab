// The operators of transformers.

#include <cstddef>
#include <string_view>

#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/layers.h"

namespace namekeep::dialects {
namespace {

// As batch, heads, sequence and size of a head, from that or from rank 3.
Sizes HeadsOf(NodeFacts& op, size_t operand, std::string_view count) {
  const Sizes& shape = op.ShapeOf(operand);
  op.Mixes(shape.Part(1));
  if (shape.size() == 4) return shape;
  if (shape.size() != 3) op.GiveUp();
  const Size heads = op.Int(count);
  return {shape[0], heads, shape[1], Divided(op, shape[2], heads)};
}

// The operand `past`, if there is one, and then `fresh`.
Sizes WithPast(NodeFacts& op, const Sizes& fresh, size_t past) {
  if (!op.HasOperand(past)) return fresh;
  const Sizes old = op.ShapeOf(past, 4);
  return {op.Same(fresh[0], old[0], past, "batches"), fresh[1],
          old[2] + fresh[2], fresh[3]};
}

// A mask may be shorter than the keys.
void CheckMask(NodeFacts& op, size_t mask, const Sizes& scores) {
  if (!op.HasRank(mask)) return;
  op.Broadcast(scores.WithoutLast(1), op.ShapeOf(mask).WithoutLast(1), mask);
  op.Note({AxisUse::kResizes, scores[3], op.ShapeOf(mask).FromEnd(1)});
}

void GiveAttended(NodeFacts& op, const Sizes& query, const Sizes& keys,
                  const Sizes& values) {
  const Size batch = op.Same(query[0], keys[0], 1, "batches");
  op.Give(op.RankOf(0) == 4 ? query.With(3, values[3])
                            : Sizes{batch, query[2], query[1] * values[3]});
  op.Give(keys, 1);
  op.Give(values, 2);
  op.Give(query.With(3, keys[2]), 3);
}

void Attends(NodeFacts& op) {
  const Sizes query = HeadsOf(op, 0, "q_num_heads");
  const Sizes keys = WithPast(op, HeadsOf(op, 1, "kv_num_heads"), 4);
  GiveAttended(op, query, keys,
               WithPast(op, HeadsOf(op, 2, "kv_num_heads"), 5));
  CheckMask(op, 3, query.With(3, keys[2]));
}

void AttendsFlexibly(NodeFacts& op) {
  op.Mixes(op.ShapeOf(0, 4).Part(1));
  op.Give(op.ShapeOf(0, 4).With(3, op.ShapeOf(2, 4)[3]));
}

ElementType OfAttention(NodeFacts& op, size_t result) {
  return op.In(result == 2 ? 2 : 0).element;
}

void AttendsWithHeads(NodeFacts& op) {
  constexpr size_t kMask = 4;
  // The past is then a buffer of its own length.
  if (op.HasOperand(8)) op.GiveUp();
  const Sizes query = HeadsOf(op, 0, "num_heads");
  const Sizes keys = WithPast(op, HeadsOf(op, 1, "num_heads"), 6);
  GiveAttended(op, query, keys, WithPast(op, HeadsOf(op, 2, "num_heads"), 7));
  CheckMask(op, kMask + 1, query.With(3, keys[2]));
  if (op.HasRank(kMask) && op.RankOf(kMask) == 1) op.ReadsUpTo(kMask, keys[2]);
  if (op.HasRank(kMask) && op.RankOf(kMask) > 1) {
    op.Same(query[0], op.ShapeOf(kMask)[0], kMask, "batches");
    op.Same(keys[2], op.ShapeOf(kMask).FromEnd(1), kMask, "lengths");
  }
}

void AttendsInGroups(NodeFacts& op) {
  constexpr size_t kPast = 3;
  constexpr size_t kLengths = 5;
  const Sizes query = op.ShapeOf(0, 3);
  const Size heads = op.Int("num_heads");
  const Size groups = op.Int("kv_num_heads");
  // Without keys, they and the values are packed into the query.
  const Size head =
      Divided(op, query[2], op.HasOperand(1) ? heads : heads + groups * 2);
  op.Mixes(query.Part(1));
  if (op.HasRank(kLengths) && op.RankOf(kLengths) > 0) {
    op.Same(query[0], op.ShapeOf(kLengths)[0], kLengths, "batches");
  }
  op.Give(query.With(2, heads * head));
  for (size_t i = 0; i < 2; ++i) {
    const Sizes past = op.HasOperand(kPast + i)
                           ? op.ShapeOf(kPast + i, 4)
                           : Sizes{query[0], groups, 0, head};
    const Size length = op.Flag("sliding_window_cache")
                            ? Size()
                            : Max(past[2], op.Scalar(kLengths + 1));
    op.Give({op.Same(query[0], past[0], kPast + i, "batches"), groups, length,
             past[3]},
            1 + i);
  }
}

ElementType OfGroupedAttention(NodeFacts& op, size_t result) {
  const bool is_cache = result == 1 || result == 2;
  if (is_cache && op.HasOperand(result + 2)) return op.In(result + 2).element;
  return is_cache && op.Flag("kv_cache_bit_width") ? ElementType::kUnknown
                                                   : op.In(0).element;
}

void AttendsWithOwnWeights(NodeFacts& op) { AttendsWithWeights(op, 4); }

void RotatesByCache(NodeFacts& op) {
  WithinSamples(op);
  const Sizes& shape = op.ShapeOf(0);
  const size_t places = op.HasOperand(3) ? 3 : 1;
  if (!op.HasRank(places)) return;
  op.Same(shape[0], op.ShapeOf(places)[0], places, "batches");
  op.Same(shape.FromEnd(2), op.ShapeOf(places)[1], places, "lengths");
}

void RotatesByPlaces(NodeFacts& op) {
  WithinSamples(op);
  if (!op.HasRank(1) || op.RankOf(1) != 2) return;
  op.Same(op.ShapeOf(0)[0], op.ShapeOf(1)[0], 1, "batches");
  op.Same(op.ShapeOf(0).FromEnd(2), op.ShapeOf(1)[1], 1, "lengths");
}

void AttendsLinearly(NodeFacts& op) {
  const Sizes query = HeadsOf(op, 0, "q_num_heads");
  const bool has_own = op.Flag("v_num_heads");
  const Sizes values = HeadsOf(op, 2, has_own ? "v_num_heads" : "kv_num_heads");
  const Sizes state = {query[0], values[1], query[3], values[3]};
  if (op.HasRank(3)) op.Same(query[0], op.ShapeOf(3)[0], 3, "batches");
  op.Give({query[0], query[2], (has_own ? values[1] : query[1]) * values[3]});
  op.Give(state, 1);
  op.Give(state.Spliced(1, 0, {query[2]}), 2);
}

ElementType OfLinearAttention(NodeFacts& op, size_t result) {
  return op.In(result > 0 && op.HasOperand(3) ? 3 : 0).element;
}

void ConvolvesCausally(NodeFacts& op) {
  const Sizes input = op.ShapeOf(0, 3);
  op.Mixes(input.Part(1));
  if (op.HasRank(3)) op.Same(input[0], op.ShapeOf(3)[0], 3, "batches");
  op.Give(input);
  op.Give(input.With(2, (op.ShapeOf(1, 3)[2] - 1) * op.Int("dilation")), 1);
}

ElementType OfEmbedding(NodeFacts& op, size_t result) {
  return result == 1 ? ElementType::kInt32 : op.In(2).element;
}

}  // namespace

void AttendsWithWeights(NodeFacts& op, size_t past) {
  const Sizes input = op.ShapeOf(0, 3);
  const Sizes weights = op.ShapeOf(1, 2);
  const Size hidden = op.Has("qkv_hidden_sizes")
                          ? op.Ints("qkv_hidden_sizes", 3, 0)[2]
                          : FloorDiv(weights[1], 3);
  const size_t mask = past == 4 ? 3 : 5;
  op.Mixes(input.Part(1));
  op.Same(input[2], weights[0], 1, "features");
  if (op.HasRank(mask) && op.RankOf(mask) == 1) op.ReadsUpTo(mask, input[1]);
  if (op.HasRank(mask) && op.RankOf(mask) > 1) {
    op.Broadcast({input[0]}, {op.ShapeOf(mask)[0]}, mask);
  }
  op.Give(input.With(2, hidden));
  if (!op.HasOperand(past)) return;
  const Sizes old = op.ShapeOf(past, 5);
  op.Same(input[0], old[1], past, "batches");
  op.Give(op.Flag("past_present_share_buffer") ? old
                                               : old.With(3, old[3] + input[1]),
          1);
}

void EmbedsTokens(NodeFacts& op) {
  const Sizes tokens = op.ShapeOf(0, 2);
  const Sizes shape = tokens.Then({op.ShapeOf(2, 2)[1]});
  op.Mixes(tokens[1]);
  for (const size_t other : {1, 7}) {
    if (!op.HasOperand(other)) continue;
    op.Same(tokens[0], op.ShapeOf(other, 2)[0], other, "batches");
    op.Same(tokens[1], op.ShapeOf(other, 2)[1], other, "lengths");
  }
  op.Give(shape);
  op.Give({tokens[0]}, 1);
  op.Give(shape, 2);
}

void AddOnnxAttention(Table& table) {
  table.Add("Attention", Attends)
      .Gives(OfAttention)
      .Default("is_causal", 0)
      .Default("left_window_size", -1)
      .Default("qk_matmul_output_mode", 0)
      .Default("right_window_size", -1)
      .Default("softcap", 0.0F);
  table.Add("RotaryEmbedding", RotatesByCache)
      .Default("interleaved", 0)
      .Default("rotary_embedding_dim", 0);
  table.Add("LinearAttention", AttendsLinearly)
      .Gives(OfLinearAttention)
      .Default("chunk_size", 64)
      .Default("scale", 0.0F)
      .Default("update_rule", "gated_delta")
      .Default("v_num_heads", 0);
  table.Add("CausalConvWithState", ConvolvesCausally)
      .Default("activation", "none")
      .Default("dilation", 1);
}

void AddOnnxPreview(Table& table) {
  table.Add("FlexAttention", AttendsFlexibly);
}

void AddMicrosoftAttention(Table& table) {
  table.Add("Attention", AttendsWithOwnWeights).Default("unidirectional", 0);
  table.Add("MultiHeadAttention", AttendsWithHeads)
      .Default("unidirectional", 0);
  table.Add("GroupQueryAttention", AttendsInGroups)
      .Gives(OfGroupedAttention)
      .Default("causal", 1)
      .Default("k_quant_type", "NONE")
      .Default("local_window_size", -1)
      .Default("qk_norm_epsilon", 1e-06F)
      .Default("qk_output", 0)
      .Default("sliding_window_cache", 0)
      .Default("smooth_softmax", -1)
      .Default("v_quant_type", "NONE");
  table.Add("RotaryEmbedding", RotatesByPlaces);
  table.Add("EmbedLayerNormalization", EmbedsTokens)
      .Gives(OfEmbedding)
      .Default("epsilon", 1e-12F);
}

}  // namespace namekeep::dialects
