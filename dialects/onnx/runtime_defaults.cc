// The operators of onnxruntime of which only the defaults are known.

#include "namekeep/dialects/onnx/rows.h"

namespace namekeep::dialects {
namespace {

void AddAttention(Table& table) {
  table.Add("AttnLSTM")
      .Default("direction", "forward")
      .Default("input_forget", 0);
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
  table.Add("GatedDeltaNet")
      .Default("beta_activation", "none")
      .Default("chunk_size", 64)
      .Default("gate_activation", "none")
      .Default("gate_lower_bound", -5.0F)
      .Default("qk_l2_norm", 0)
      .Default("scale", 0.0F)
      .Default("state_update_capacity", 0)
      .Default("update_rule", "gated_delta");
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
  table.Add("RMSNormRotary")
      .Default("epsilon", 1e-06F)
      .Default("flatten_batch", 0)
      .Default("input_start", 0)
      .Default("input_width", 0)
      .Default("output_fp16", 0)
      .Default("use_fp32_arithmetic", 1);
  table.Add("RelativePositionBias").Default("is_bidirectional", 0);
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
  table.Add("VarlenCausalConvWithState")
      .Default("activation", "none")
      .Default("delta_offset", 0)
      .Default("dilation", 1)
      .Default("group_size", 1)
      .Default("state_update_capacity", 0);
}

void AddGeneration(Table& table) {
  table.Add("BeamSearch")
      .Default("decoder_start_token_id", -1)
      .Default("early_stopping", 0)
      .Default("model_type", 0)
      .Default("no_repeat_ngram_size", 0)
      .Default("vocab_size", -1);
  table.Add("BifurcationDetector")
      .Default("max_ngram_size", 3)
      .Default("min_ngram_size", 1);
  table.Add("GreedySearch")
      .Default("decoder_start_token_id", -1)
      .Default("model_type", 0)
      .Default("no_repeat_ngram_size", 0)
      .Default("vocab_size", -1);
  table.Add("NGramHashMapping").Default("reset_on_eos", 0);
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
  table.Add("SpeculativePrefixCommit").Default("head_rows", 8);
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

void AddProducts(Table& table) {
  table.Add("GemmFloat8")
      .Default("alpha", 1.0F)
      .Default("beta", 0.0F)
      .Default("dtype", 1)
      .Default("transA", 0)
      .Default("transB", 0);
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
  table.Add("RouterGateUpProj")
      .Default("activation", "swiglu")
      .Default("activation_alpha", 1.0F)
      .Default("activation_beta", 0.0F)
      .Default("limit", 0.0F);
  table.Add("SparseToDenseMatMul")
      .Default("alpha", 1.0F)
      .Default("transA", 0)
      .Default("transB", 0);
}

}  // namespace

void AddMicrosoftDefaults(Table& table) {
  AddAttention(table);
  AddGeneration(table);
  AddProducts(table);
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
  table.Add("BranchwiseRMSNorm")
      .Default("epsilon", 1e-05F)
      .Default("num_branches", 0);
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
  table.Add("EngramGate").Default("epsilon", 1e-05F);
  table.Add("GatedRMSNorm")
      .Default("activation", "silu")
      .Default("epsilon", 1e-05F);
  table.Add("GatherPacked").Default("output_dtype", 16);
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
  table.Add("MurmurHash3").Default("positive", 1).Default("seed", 0);
  table.Add("QOrderedLayerNormalization")
      .Default("axis", -1)
      .Default("epsilon", 1e-05F)
      .Default("order_X", 1)
      .Default("order_Y", 1);
  table.Add("QuantizeBFP").Default("block_dim", -1);
  table.Add("Rfft")
      .Default("normalized", 0)
      .Default("onesided", 1)
      .Default("signal_ndim", 1);
  table.Add("ScaledSiLU").Default("alpha", 1.0F);
  table.Add("SwiGLU")
      .Default("activation_alpha", 1.0F)
      .Default("activation_beta", 0.0F)
      .Default("limit", 0.0F)
      .Default("round_activation", 0);
  table.Add("UnfoldTensor").Default("dim", -1).Default("step", 1);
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
