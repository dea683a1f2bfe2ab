// The other operators of onnxruntime. Of most only the defaults are known.

#include <cstddef>

#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/indexing.h"
#include "namekeep/dialects/rules/moves.h"

namespace namekeep::dialects {
namespace {

ElementType OfSimplifiedNorm(NodeFacts& op, size_t result) {
  return result == 0 ? op.In(1).element : ElementIn(op, "stash_type");
}

void AddsAxis(NodeFacts& op) { Unsqueeze(op, {op.Scalar(1)}); }

void MeasuresDistances(NodeFacts& op) {
  const Sizes rows = op.ShapeOf(0, 2);
  const Sizes others = op.ShapeOf(1, 2);
  op.Mixes(op.Same(rows[1], others[1], 1, "features"));
  op.Give({rows[0], others[0]});
}

}  // namespace

void AddOnnxExtras(Table& table) {
  table.AddEach({"ParametricSoftplus", "ScaledTanh"}, SameShape);
  table.Add("Affine", SameShape).Default("alpha", 1.0F).Default("beta", 0.0F);
  table.Add("ImageScaler", SameShape).Default("scale", 1.0F);
  table.Add("Scale", SameShape).Default("scale", 1.0F);
  table.AddEach({"MemcpyFromHost", "MemcpyToHost"}, Copies);
  table.Add("DynamicSlice", SlicesByLists);
  table.Add("SimplifiedLayerNormalization", NormalizesLayer)
      .Gives(OfSimplifiedNorm)
      .Default("axis", -1)
      .Default("epsilon", 1e-05F)
      .Default("stash_type", 1);
  table.Add("DisentangledAttention_TRT").Is(kIsForeign);
  table.Add("EfficientNMS_TRT").Is(kIsForeign);
  table.Add("MultilevelCropAndResize_TRT").Is(kIsForeign);
  table.Add("PyramidROIAlign_TRT").Is(kIsForeign);
  table.AddEach({"Crop", "GRUUnit", "GivenTensorFill"});
}

void AddMicrosoftOthers(Table& table) {
  table.Add("ExpandDims", AddsAxis);
  table.Add("GatherND", GathersByCoordinates);
  table.Add("Pad", PadsByList).Default("mode", "constant");
  table.Add("Range", Counts);
  table.Add("Inverse", KeepsTriangle);
  table.Add("Trilu", KeepsTriangle).Default("upper", 1);
  table.Add("CDist", MeasuresDistances).Default("metric", "sqeuclidean");
  table.Add("MoE", AlongLastAxis)
      .Default("activation_alpha", 1.0F)
      .Default("activation_beta", 0.0F)
      .Default("activation_type", "relu")
      .Default("k", 1)
      .Default("normalize_routing_weights", 0)
      .Default("swiglu_fusion", 0)
      .Default("swiglu_limit_after_activation", 0)
      .Default("use_sparse_mixer", 0);
  table.Add("QMoE", AlongLastAxis)
      .Default("accuracy_level", 0)
      .Default("activation_alpha", 1.0F)
      .Default("activation_beta", 0.0F)
      .Default("activation_type", "relu")
      .Default("expert_weight_bits", 4)
      .Default("k", 1)
      .Default("normalize_routing_weights", 0)
      .Default("quant_type", "int")
      .Default("swiglu_fusion", 0)
      .Default("swiglu_limit_after_activation", 0)
      .Default("use_sparse_mixer", 0)
      .Default("weights_prepacked", -1);
  table.Add("NhwcConv")
      .Gives(LikeFirst)
      .Default("auto_pad", "NOTSET")
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("NhwcFusedConv")
      .Gives(LikeFirst)
      .Default("auto_pad", "NOTSET")
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("NhwcMaxPool")
      .Gives(LikeFirst)
      .Default("auto_pad", "NOTSET")
      .Default("ceil_mode", 0)
      .Default("dilations", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("EPContext")
      .Is(kIsForeign)
      .Default("embed_mode", 1)
      .Default("main_context", 1)
      .Default("max_size", 0);
  table.Add("Snpe").Is(kIsForeign);

  table.AddEach({"BiasDropout",
                 "BiasSplitGelu",
                 "BitmaskBiasDropout",
                 "BitmaskDropout",
                 "ComplexMul",
                 "ComplexMulConj",
                 "ConvStateReplay",
                 "DecoderAttention",
                 "DecoderMaskedMultiHeadAttention",
                 "DecoderMaskedSelfAttention",
                 "DequantizeWithOrder",
                 "DynamicTimeWarping",
                 "GatedAdd",
                 "GatedDeltaNetStateReplay",
                 "GatedRelativePositionBias",
                 "GemmaRotaryEmbedding",
                 "LinearAttentionGate",
                 "LongformerAttention",
                 "MRotaryEmbedding",
                 "MulInteger",
                 "NGramRepeatBlock",
                 "PackedAttention",
                 "PackedMultiHeadAttention",
                 "PackedSparseAttentionIndexerMerge",
                 "QOrderedGelu",
                 "QOrderedLongformerAttention",
                 "QOrderedMatMul",
                 "QuantizeWithOrder",
                 "ReduceSumInteger",
                 "RemovePadding",
                 "RestorePadding",
                 "SampleOp",
                 "SparseAttention",
                 "Tokenizer",
                 "TorchEmbedding",
                 "Unique",
                 "WordConvEmbedding"});
  table.Add("AttnLSTM")
      .Default("direction", "forward")
      .Default("input_forget", 0);
  table.Add("BeamSearch")
      .Default("decoder_start_token_id", -1)
      .Default("early_stopping", 0)
      .Default("model_type", 0)
      .Default("no_repeat_ngram_size", 0)
      .Default("vocab_size", -1);
  table.Add("BifurcationDetector")
      .Default("max_ngram_size", 3)
      .Default("min_ngram_size", 1);
  table.Add("BranchwiseRMSNorm")
      .Default("epsilon", 1e-05F)
      .Default("num_branches", 0);
  table.Add("CausalConvWithState")
      .Default("activation", "none")
      .Default("channels_last", 0)
      .Default("dilation", 1)
      .Default("input_channel_offset", 0)
      .Default("input_channels", 0)
      .Default("ndim", 1)
      .Default("state_channels_last", -1)
      .Default("state_length", 0)
      .Default("state_update_capacity", 0)
      .Default("state_window", 0);
  table.Add("ConvTransposeWithDynamicPads")
      .Default("auto_pad", "NOTSET")
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("output_padding", 0)
      .Default("strides", 1);
  table.Add("CropAndResize")
      .Default("extrapolation_value", 0.0F)
      .Default("mode", "bilinear");
  table.Add("DequantizeBFP").Default("block_dim", -1).Default("dtype", 1);
  table.Add("DynamicSparseAttention")
      .Default("attention_mode", "selected_only")
      .Default("auxiliary_kv_shared", 0)
      .Default("do_rotary", 0)
      .Default("is_causal", 1)
      .Default("local_window_size", -1)
      .Default("output_bf16", 0)
      .Default("qk_norm_epsilon", 1e-06F)
      .Default("rotary_interleaved", 0)
      .Default("rotary_offset", 0)
      .Default("selected_kv_source", "main")
      .Default("smooth_softmax", 0);
  table.Add("EngramGate").Default("epsilon", 1e-05F);
  table.Add("GatedDeltaNet")
      .Default("beta_activation", "none")
      .Default("chunk_size", 64)
      .Default("gate_activation", "none")
      .Default("gate_lower_bound", -5.0F)
      .Default("qk_l2_norm", 0)
      .Default("scale", 0.0F)
      .Default("state_update_capacity", 0)
      .Default("update_rule", "gated_delta");
  table.Add("GatedRMSNorm")
      .Default("activation", "silu")
      .Default("epsilon", 1e-05F);
  table.Add("GatherPacked").Default("output_dtype", 16);
  table.Add("GemmFloat8")
      .Default("alpha", 1.0F)
      .Default("beta", 0.0F)
      .Default("dtype", 1)
      .Default("transA", 0)
      .Default("transB", 0);
  table.Add("GreedySearch")
      .Default("decoder_start_token_id", -1)
      .Default("model_type", 0)
      .Default("no_repeat_ngram_size", 0)
      .Default("vocab_size", -1);
  table.Add("HyperConnectionLowRankMix")
      .Default("epsilon", 1e-05F)
      .Default("gate_div", 1.0F)
      .Default("gate_mul", 1.0F)
      .Default("reduction_scale", 1.0F)
      .Default("silu_alpha", 1.0F);
  table.Add("HyperConnectionPostMix").Default("num_branches", 0);
  table.Add("HyperConnectionPreMix")
      .Default("num_branches", 0)
      .Default("reduction_scale", 1.0F);
  table.Add("Irfft").Default("normalized", 0).Default("onesided", 1);
  table.Add("IsAllFinite").Default("isinf_only", 0).Default("isnan_only", 0);
  table.Add("LinearAttention")
      .Default("chunk_size", 64)
      .Default("scale", 0.0F)
      .Default("state_window", 0)
      .Default("update_rule", "gated_delta");
  table.Add("Mamba2Verify")
      .Default("d_state", 128)
      .Default("epsilon", 1e-05F)
      .Default("head_dim", 64)
      .Default("time_step_min", 0.001F);
  table.Add("MatMulBlockQuantizedFp4Weight").Default("block_size", 16);
  table.Add("MatMulBlockQuantizedFp8Weight").Default("block_size", 128);
  table.Add("MatMulFpQ4").Default("blk_quant_type", 1);
  table.Add("MatMulNBitsMlp")
      .Default("accuracy_level", 0)
      .Default("bits", 4)
      .Default("epsilon", 1e-05F);
  table.Add("MatMulNBitsQLoRA")
      .Default("accuracy_level", 0)
      .Default("bits", 4)
      .Default("block_size", 32)
      .Default("lora_bits", 8)
      .Default("lora_block_size", 32);
  table.Add("MatMulNBitsQkv")
      .Default("accuracy_level", 0)
      .Default("bits", 4)
      .Default("epsilon", 1e-06F);
  table.Add("MatMulPacked").Default("activation_type", "none");
  table.Add("MoEGroupRouter")
      .Default("group_topk", 2)
      .Default("n_group", 1)
      .Default("router_sentinel", -10000.0F)
      .Default("topk_group", 1);
  table.Add("MoEPacked")
      .Default("activation_type", "swiglu")
      .Default("k", 1)
      .Default("normalize_routing_weights", 1)
      .Default("routed_scaling_factor", 1.0F)
      .Default("routing_epsilon", 0.0F)
      .Default("up_type", -1);
  table.Add("MurmurHash3").Default("positive", 1).Default("seed", 0);
  table.Add("NGramHashMapping").Default("reset_on_eos", 0);
  table.Add("PackedSparseAttentionIndexer")
      .Default("epsilon", 1e-06F)
      .Default("indexshare_state_policy", "default")
      .Default("max_output_entries", 0)
      .Default("state_update_capacity", 0);
  table.Add("PagedAttention")
      .Default("is_causal", 1)
      .Default("k_cache_dtype", "")
      .Default("k_quant_type", "NONE")
      .Default("kv_cache_layout", "SEPARATE")
      .Default("local_window_size", -1)
      .Default("v_cache_dtype", "")
      .Default("v_quant_type", "NONE");
  table.Add("QOrderedAttention").Default("unidirectional", 0);
  table.Add("QOrderedLayerNormalization")
      .Default("axis", -1)
      .Default("epsilon", 1e-05F)
      .Default("order_X", 1)
      .Default("order_Y", 1);
  table.Add("QuantizeBFP").Default("block_dim", -1);
  table.Add("RMSNormRotary")
      .Default("epsilon", 1e-06F)
      .Default("flatten_batch", 0)
      .Default("input_start", 0)
      .Default("input_width", 0)
      .Default("output_fp16", 0)
      .Default("use_fp32_arithmetic", 1);
  table.Add("RelativePositionBias").Default("is_bidirectional", 0);
  table.Add("Rfft")
      .Default("normalized", 0)
      .Default("onesided", 1)
      .Default("signal_ndim", 1);
  table.Add("RouterGateUpProj")
      .Default("activation", "swiglu")
      .Default("activation_alpha", 1.0F)
      .Default("activation_beta", 0.0F)
      .Default("limit", 0.0F);
  table.Add("Sampling")
      .Default("custom", 0)
      .Default("decoder_start_token_id", -1)
      .Default("filter_value", -1e+20F)
      .Default("min_tokens_to_keep", 0)
      .Default("model_type", 0)
      .Default("no_repeat_ngram_size", 0)
      .Default("presence_penalty", 0.0F)
      .Default("temperature", 1.0F)
      .Default("top_p", 0.0F)
      .Default("vocab_size", -1);
  table.Add("ScaledSiLU").Default("alpha", 1.0F);
  table.Add("SparseAttentionIndexer").Default("epsilon", 1e-06F);
  table.Add("SparsePagedAttention")
      .Default("attention_mode", "selected_only")
      .Default("auxiliary_cache_layout", "contiguous")
      .Default("auxiliary_kv_shared", 0)
      .Default("do_rotary", 0)
      .Default("is_causal", 1)
      .Default("k_quant_type", "NONE")
      .Default("local_window_size", -1)
      .Default("qk_norm_epsilon", 1e-06F)
      .Default("rotary_interleaved", 0)
      .Default("rotary_offset", 0)
      .Default("selected_kv_source", "main")
      .Default("v_quant_type", "NONE");
  table.Add("SparseToDenseMatMul")
      .Default("alpha", 1.0F)
      .Default("transA", 0)
      .Default("transB", 0);
  table.Add("SpeculativePrefixCommit").Default("head_rows", 8);
  table.Add("SwiGLU")
      .Default("activation_alpha", 1.0F)
      .Default("activation_beta", 0.0F)
      .Default("limit", 0.0F)
      .Default("round_activation", 0);
  table.Add("UnfoldTensor").Default("dim", -1).Default("step", 1);
  table.Add("VarlenCausalConvWithState")
      .Default("activation", "none")
      .Default("delta_offset", 0)
      .Default("dilation", 1)
      .Default("group_size", 1)
      .Default("state_update_capacity", 0);
  table.Add("VarlenNGramHashMapping")
      .Default("reset_on_eos", 0)
      .Default("state_update_capacity", 0);
  table.Add("WhisperBeamSearch")
      .Default("decoder_start_token_id", -1)
      .Default("early_stopping", 0)
      .Default("model_type", 2)
      .Default("no_repeat_ngram_size", 0)
      .Default("vocab_size", -1);
}

void AddMicrosoftNchwc(Table& table) {
  table.AddEach({"GlobalAveragePool", "GlobalMaxPool"});
  table.Add("AveragePool")
      .Default("auto_pad", "NOTSET")
      .Default("ceil_mode", 0)
      .Default("count_include_pad", 0)
      .Default("dilations", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("Conv")
      .Default("auto_pad", "NOTSET")
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("MaxPool")
      .Default("auto_pad", "NOTSET")
      .Default("ceil_mode", 0)
      .Default("dilations", 1)
      .Default("pads", 0)
      .Default("storage_order", 0)
      .Default("strides", 1);
  table.Add("ReorderInput").Default("channels_last", 0);
  table.Add("ReorderOutput").Default("channels", 0).Default("channels_last", 0);
  table.Add("Upsample")
      .Default("coordinate_transformation_mode", "asymmetric")
      .Default("mode", "nearest");
}

}  // namespace namekeep::dialects
