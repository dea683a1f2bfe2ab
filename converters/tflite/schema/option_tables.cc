#include "namekeep/converters/tflite/schema/option_tables.h"

#include "namekeep/converters/tflite/schema/fields.h"

namespace namekeep::tflite_format {
namespace {

using Members = std::vector<std::pair<uint8_t, std::string_view>>;

// A tag up to `last` that is not listed stands for a table with no fields.
Members WithEmptyTables(uint8_t last, const Members& listed) {
  Members members;
  for (uint8_t tag = 1; tag <= last; ++tag) members.emplace_back(tag, "");
  members.insert(members.end(), listed.begin(), listed.end());
  return members;
}

Members CircleOnly() {
  return {
      // RunModel
      {248, "location:text signature:text"},
      // RoPE
      {249, "mode:i32"},
      // RmsNorm
      {250, "epsilon:f32"},
      // GRU
      {251, "fused_activation_function:i8 return_sequences:u8 time_major:u8"},
      // BCQGather
      {252, "input_hidden_size:i32 axis:i32"},
      // BCQFullyConnected
      {253, "weights_hidden_size:i32 fused_activation_function:i8"},
      // InstanceNorm
      {254, "epsilon:f32 fused_activation_function:i8"},
  };
}

Members EarlyTags() {
  return {
      // Conv2D
      {1,
       "padding:i8 stride_w:i32 stride_h:i32 fused_activation_function:i8 "
       "dilation_w_factor:i32=1 dilation_h_factor:i32=1 "
       "quantized_bias_type:i8"},
      // DepthwiseConv2D
      {2,
       "padding:i8 stride_w:i32 stride_h:i32 depth_multiplier:i32 "
       "fused_activation_function:i8 dilation_w_factor:i32=1 "
       "dilation_h_factor:i32=1"},
      // ConcatEmbeddings
      {3,
       "num_channels:i32 num_columns_per_channel:i32[] "
       "embedding_dim_per_channel:i32[]"},
      // LSHProjection
      {4, "type:i8"},
      // Pool2D
      {5,
       "padding:i8 stride_w:i32 stride_h:i32 filter_width:i32 "
       "filter_height:i32 fused_activation_function:i8"},
      // SVDF
      {6,
       "rank:i32 fused_activation_function:i8 asymmetric_quantize_inputs:u8"},
      // RNN
      {7, "fused_activation_function:i8 asymmetric_quantize_inputs:u8"},
      // FullyConnected
      {8,
       "fused_activation_function:i8 weights_format:i8 keep_num_dims:u8 "
       "asymmetric_quantize_inputs:u8 quantized_bias_type:i8 quant_spec:blob"},
      // Softmax
      {9, "beta:f32"},
      // Concatenation
      {10, "axis:i32 fused_activation_function:i8"},
      // Add
      {11, "fused_activation_function:i8 pot_scale_int16:u8=1"},
      // L2Norm
      {12, "fused_activation_function:i8"},
      // LocalResponseNormalization
      {13, "radius:i32 bias:f32 alpha:f32 beta:f32"},
      // LSTM
      {14,
       "fused_activation_function:i8 cell_clip:f32 proj_clip:f32 "
       "kernel_type:i8 asymmetric_quantize_inputs:u8"},
      // ResizeBilinear
      {15, "- - align_corners:u8 half_pixel_centers:u8"},
      // Call
      {16, "subgraph:graph"},
      // Reshape
      {17, "new_shape:i32[]"},
      // SkipGram
      {18, "ngram_size:i32 max_skip_size:i32 include_all_ngrams:u8"},
      // SpaceToDepth
      {19, "block_size:i32"},
      // EmbeddingLookupSparse
      {20, "combiner:i8"},
      // Mul
      {21, "fused_activation_function:i8"},
      // Gather
      {23, "axis:i32 batch_dims:i32"},
      // Reducer
      {27, "keep_dims:u8"},
      // Sub
      {28, "fused_activation_function:i8 pot_scale_int16:u8=1"},
      // Div
      {29, "fused_activation_function:i8"},
      // Squeeze
      {30, "squeeze_dims:i32[]"},
      // SequenceRNN
      {31,
       "time_major:u8 fused_activation_function:i8 "
       "asymmetric_quantize_inputs:u8"},
      // StridedSlice
      {32,
       "begin_mask:i32 end_mask:i32 ellipsis_mask:i32 new_axis_mask:i32 "
       "shrink_axis_mask:i32 offset:u8"},
      // Split
      {35, "num_splits:i32"},
      // Cast
      {37, "in_data_type:i8 out_data_type:i8"},
      // ArgMax
      {40, "output_type:i8"},
      // TransposeConv
      {49,
       "padding:i8 stride_w:i32 stride_h:i32 fused_activation_function:i8 "
       "quantized_bias_type:i8"},
      // SparseToDense
      {50, "validate_indices:u8"},
  };
}

Members LateTags() {
  return {
      // Shape
      {55, "out_type:i8"},
      // ArgMin
      {57, "output_type:i8"},
      // FakeQuant
      {58, "min:f32 max:f32 num_bits:i32 narrow_range:u8"},
      // Pack
      {59, "values_count:i32 axis:i32"},
      // OneHot
      {61, "axis:i32"},
      // Unpack
      {64, "num:i32 axis:i32"},
      // BidirectionalSequenceLSTM
      {69,
       "fused_activation_function:i8 cell_clip:f32 proj_clip:f32 "
       "merge_outputs:u8 time_major:u8=1 asymmetric_quantize_inputs:u8"},
      // BidirectionalSequenceRNN
      {70,
       "time_major:u8 fused_activation_function:i8 merge_outputs:u8 "
       "asymmetric_quantize_inputs:u8"},
      // UnidirectionalSequenceLSTM
      {71,
       "fused_activation_function:i8 cell_clip:f32 proj_clip:f32 time_major:u8 "
       "asymmetric_quantize_inputs:u8 diagonal_recurrent_tensors:u8"},
      // ResizeNearestNeighbor
      {74, "align_corners:u8 half_pixel_centers:u8"},
      // LeakyRelu
      {75, "alpha:f32"},
      // MirrorPad
      {77, "mode:i8"},
      // SplitV
      {79, "num_splits:i32"},
      // Unique
      {80, "idx_out_type:i8=2"},
      // ReverseSequence
      {87, "seq_dim:i32 batch_dim:i32"},
      // If
      {92, "then_subgraph_index:graph else_subgraph_index:graph"},
      // While
      {93, "cond_subgraph_index:graph body_subgraph_index:graph"},
      // DepthToSpace
      {94, "block_size:i32"},
      // BatchMatMul
      {101, "adj_x:u8 adj_y:u8 asymmetric_quantize_inputs:u8"},
      // Cumsum
      {102, "exclusive:u8 reverse:u8"},
      // CallOnce
      {103, "init_subgraph_index:graph"},
      // Conv3D
      {106,
       "padding:i8 stride_d:i32 stride_w:i32 stride_h:i32 "
       "fused_activation_function:i8 dilation_d_factor:i32=1 "
       "dilation_w_factor:i32=1 dilation_h_factor:i32=1"},
      // Hashtable
      {107, "table_id:i32 key_dtype:i8 value_dtype:i8"},
      // VarHandle
      {111, "container:text shared_name:text"},
      // Random
      {114, "seed:i64 seed2:i64"},
      // Bucketize
      {115, "boundaries:f32[]"},
      // Gelu
      {116, "approximate:u8"},
  };
}

}  // namespace

Members OptionTables(Flavour flavour) {
  constexpr uint8_t kLastTag = 126;
  Members members = WithEmptyTables(kLastTag, EarlyTags());
  for (const auto& member : LateTags()) members.push_back(member);
  if (flavour == Flavour::kCircle) {
    for (const auto& member : CircleOnly()) members.push_back(member);
  }
  return members;
}

Members MoreOptionTables() {
  constexpr uint8_t kLastTag = 23;
  const Members listed = {
      // StablehloConcatenate
      {1, "dimension:i64"},
      // StablehloBroadcastInDim
      {2, "broadcast_dimensions:i64[]"},
      // StablehloSlice
      {3, "start_indices:i64[] limit_indices:i64[] strides:i64[]"},
      // StablehloConvolution
      {4,
       "window_strides:i64[] padding:i64[] lhs_dilation:i64[] "
       "rhs_dilation:i64[] window_reversal:u8[] input_batch_dimension:i64 "
       "input_feature_dimension:i64 input_spatial_dimensions:i64[] "
       "kernel_input_feature_dimension:i64 kernel_output_feature_dimension:i64 "
       "kernel_spatial_dimensions:i64[] output_batch_dimension:i64 "
       "output_feature_dimension:i64 output_spatial_dimensions:i64[] "
       "feature_group_count:i64 batch_group_count:i64 precision_config:u32[]"},
      // StablehloCustomCall
      {5,
       "call_target_name:text has_side_effect:u8 backend_config:text "
       "api_version:i32 called_computations:graph[] custom_attributes:blob"},
      // StablehloReduce
      {6, "dimensions:i64[] body_subgraph_index:graph"},
      // StablehloScatter
      {7,
       "indices_are_sorted:u8 update_window_dims:i64[] "
       "inserted_window_dims:i64[] scatter_dims_to_operand_dims:i64[] "
       "index_vector_dim:i64 unique_indices:u8 "
       "update_computation_subgraph_index:graph"},
      // StablehloCompare
      {8, "comparison_direction:u32 compare_type:u32"},
      // StablehloDynamicSlice
      {9, "slice_sizes:i64[]"},
      // StablehloPad
      {10,
       "edge_padding_low:i64[] edge_padding_high:i64[] interior_padding:i64[]"},
      // StablehloIota
      {11, "iota_dimension:i64"},
      // StablehloDotGeneral
      {12,
       "lhs_batching_dimensions:i64[] rhs_batching_dimensions:i64[] "
       "lhs_contracting_dimensions:i64[] rhs_contracting_dimensions:i64[] "
       "precision_config:u32[]"},
      // StablehloReduceWindow
      {13,
       "window_dimensions:i64[] window_strides:i64[] base_dilations:i64[] "
       "window_dilations:i64[] padding:i64[] body_subgraph_index:graph"},
      // StablehloSort
      {14, "dimension:i64 is_stable:u8 comparator_subgraph_index:graph"},
      // StablehloWhile
      {15, "cond_subgraph_index:graph body_subgraph_index:graph"},
      // StablehloGather
      {16,
       "offset_dims:i64[] collapsed_slice_dims:i64[] start_index_map:i64[] "
       "index_vector_dim:i64 slice_sizes:i64[] indices_are_sorted:u8"},
      // StablehloTranspose
      {17, "permutation:i64[]"},
      // StablehloRngBitGenerator
      {19, "algorithm:i8"},
      // ReduceWindow
      {20, "reduce_function:i32"},
      // StableHLOComposite
      {21,
       "name:text decomposition_subgraph_index:graph composite_attributes:blob "
       "composite_attributes_format:i8 version:i32"},
      // StablehloCase
      {23, "branch_subgraph_indices:graph[]"},
  };
  return WithEmptyTables(kLastTag, listed);
}

}  // namespace namekeep::tflite_format
