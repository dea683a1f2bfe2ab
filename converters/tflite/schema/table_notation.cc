#include "namekeep/converters/tflite/schema/table_notation.h"

#include <array>

#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/option_tables.h"

namespace namekeep::tflite_format {
namespace {

struct Notation {
  std::string_view table;
  std::string_view fields;
  std::string_view circle_fields = fields;
};

constexpr std::array<Notation, 15> kTables = {{
    {"Model",
     "version:u32 operator_codes:Code[] subgraphs:Subgraph[] description:name "
     "buffers:Buffer[] metadata_buffer:i32[] metadata:Metadata[] "
     "signature_defs:Signature[] external_buffer_groups:Group[] "
     "external_buffers:External[]",
     "version:u32 operator_codes:Code[] subgraphs:Subgraph[] description:name "
     "buffers:Buffer[] metadata_buffer:i32[] metadata:Metadata[] "
     "signature_defs:Signature[]"},
    {"Code",
     "deprecated_builtin_code:i8 custom_code:text version:i32 "
     "builtin_code:i32"},
    {"Subgraph",
     "tensors:Tensor[] inputs:i32[] outputs:i32[] operators:Operator[] "
     "name:name debug_metadata_index:i32",
     "tensors:Tensor[] inputs:i32[] outputs:i32[] operators:Operator[] "
     "name:name data_format:i8 debug_metadata_index:i32"},
    {"Tensor",
     "shape:i32[] type:i8 buffer:u32 name:name quantization:Quantization "
     "is_variable:u8 sparsity:Sparsity shape_signature:i32[] has_rank:u8 "
     "variant_tensors:Variant[] external_buffer:u32",
     "shape:i32[] type:i8 buffer:u32 name:name quantization:Quantization "
     "is_variable:u8 sparsity:Sparsity shape_signature:i32[] has_rank:u8 "
     "variant_tensors:Variant[] compression_type:i8"},
    {"Quantization",
     "min:f32* max:f32* scale:f32* zero_point:i64* details_type:u8 "
     "details:|Details quantized_dimension:i32"},
    {"Sparsity",
     "traversal_order:i32* block_map:i32* dim_metadata:Dimension[]"},
    {"Dimension",
     "format:i8 dense_size:i32 segments_type:u8 array_segments:|Indices "
     "indices_type:u8 array_indices:|Indices"},
    {"Variant", "shape:i32* type:i8 has_rank:u8"},
    {"Operator",
     "opcode_index:u32 inputs:i32[] outputs:i32[] builtin_options_type:u8 "
     "builtin_options:|Options custom_options:blob custom_options_format:i8 "
     "mutating_variable_inputs:u8* intermediates:i32[] "
     "large_custom_options_offset:position large_custom_options_size:i64 "
     "builtin_options_2_type:u8 builtin_options_2:|MoreOptions "
     "debug_metadata_index:i32"},
    {"Buffer", "data:u8* offset:position size:i64"},
    {"Metadata", "name:text buffer:u32"},
    {"Signature",
     "inputs:End[] outputs:End[] signature_key:name deprecated_tag:text "
     "subgraph_index:u32"},
    {"End", "name:name tensor_index:u32"},
    {"Group", "name:text"},
    {"External", "id:u32 group:u32 offset:i64 length:i64 packing:text"},
}};

}  // namespace

std::string_view TableNotation(Flavour flavour, std::string_view table) {
  for (const Notation& notation : kTables) {
    if (notation.table != table) continue;
    return flavour == Flavour::kCircle ? notation.circle_fields
                                       : notation.fields;
  }
  return "";
}

std::vector<UnionMember> UnionNotation(Flavour flavour, std::string_view name) {
  if (name == "Options") return OptionTables(flavour);
  if (name == "MoreOptions") return MoreOptionTables();
  if (name == "Indices") {
    return {{1, "values:i32*"}, {2, "values:u16*"}, {3, "values:u8*"}};
  }
  constexpr std::string_view kByBlock =
      "scales:i32 zero_points:i32 block_size:i32 axes:i32*";
  return {{1, "custom:u8*"},
          {2, flavour == Flavour::kCircle ? "axis:i32" : kByBlock},
          {3, kByBlock}};
}

}  // namespace namekeep::tflite_format
