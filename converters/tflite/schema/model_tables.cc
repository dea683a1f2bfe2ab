// The tables of a model, other than options.

#include <string_view>

#include "namekeep/converters/tflite/schema/option_tables.h"
#include "namekeep/converters/tflite/schema/schema.h"

namespace namekeep::tflite_format {

namespace specs {
namespace {

constexpr FieldSpec Child(std::string_view name, const TableSpec& table,
                          FieldShape shape = FieldShape::kTable) {
  FieldSpec field(name, kUint8, shape);
  field.table = &table;
  return field;
}

constexpr FieldSpec Children(std::string_view name, const TableSpec& table) {
  return Child(name, table, FieldShape::kTables);
}

// A table of the kind that the slot before it says.
constexpr FieldSpec OneOf(std::string_view name, const UnionSpec& members) {
  FieldSpec field(name, kUint8, FieldShape::kUnion);
  field.members = &members;
  return field;
}

template <const auto& kFields>
constexpr TableSpec kTable = {kFields};

constexpr FieldSpec kIndexFields[] = {Tag(1), {"values", kInt32, kBulk},
                                      Tag(2), {"values", kUint16, kBulk},
                                      Tag(3), {"values", kUint8, kBulk}};
constexpr FieldSpec kDetailFields[] = {Tag(1),
                                       {"custom", kUint8, kBulk},
                                       Tag(2),
                                       {"scales", kInt32},
                                       {"zero_points", kInt32},
                                       {"block_size", kInt32},
                                       {"axes", kInt32, kBulk},
                                       Tag(3),
                                       {"scales", kInt32},
                                       {"zero_points", kInt32},
                                       {"block_size", kInt32},
                                       {"axes", kInt32, kBulk}};
constexpr FieldSpec kCircleDetailFields[] = {Tag(2), {"axis", kInt32}};
constexpr UnionSpec kIndices = UnionOf(kIndexFields);
constexpr UnionSpec kDetails = UnionOf(kDetailFields);
constexpr UnionSpec kCircleDetails = UnionOf(kCircleDetailFields, 0, kDetails);

constexpr FieldSpec kCode[] = {{"deprecated_builtin_code", kInt8},
                               {"custom_code", kUint8, kText},
                               {"version", kInt32},
                               {"builtin_code", kInt32}};
constexpr FieldSpec kDimension[] = {
    {"format", kInt8},         {"dense_size", kInt32},
    {"segments_type", kUint8}, OneOf("array_segments", kIndices),
    {"indices_type", kUint8},  OneOf("array_indices", kIndices)};
constexpr FieldSpec kSparsity[] = {
    {"traversal_order", kInt32, kBulk},
    {"block_map", kInt32, kBulk},
    Children("dim_metadata", kTable<kDimension>)};
constexpr FieldSpec kVariant[] = {
    {"shape", kInt32, kBulk}, {"type", kInt8}, {"has_rank", kUint8}};
constexpr FieldSpec kBuffer[] = {
    {"data", kUint8, kBulk}, {"offset", kInt64, kPosition}, {"size", kInt64}};
constexpr FieldSpec kMetadata[] = {{"name", kUint8, kText},
                                   {"buffer", kUint32}};
constexpr FieldSpec kEnd[] = {{"name", kUint8, kName},
                              {"tensor_index", kUint32}};
constexpr FieldSpec kSignature[] = {Children("inputs", kTable<kEnd>),
                                    Children("outputs", kTable<kEnd>),
                                    {"signature_key", kUint8, kName},
                                    {"deprecated_tag", kUint8, kText},
                                    {"subgraph_index", kUint32}};
constexpr FieldSpec kGroup[] = {{"name", kUint8, kText}};
constexpr FieldSpec kExternal[] = {{"id", kUint32},
                                   {"group", kUint32},
                                   {"offset", kInt64},
                                   {"length", kInt64},
                                   {"packing", kUint8, kText}};
constexpr FieldSpec kQuantization[] = {
    {"min", kFloat, kBulk},         {"max", kFloat, kBulk},
    {"scale", kFloat, kList},       {"zero_point", kInt64, kList},
    {"details_type", kUint8},       OneOf("details", kDetails),
    {"quantized_dimension", kInt32}};
constexpr FieldSpec kTensor[] = {{"shape", kInt32, kList},
                                 {"type", kInt8},
                                 {"buffer", kUint32},
                                 {"name", kUint8, kName},
                                 Child("quantization", kTable<kQuantization>),
                                 {"is_variable", kUint8},
                                 Child("sparsity", kTable<kSparsity>),
                                 {"shape_signature", kInt32, kList},
                                 {"has_rank", kUint8},
                                 Children("variant_tensors", kTable<kVariant>),
                                 {"external_buffer", kUint32}};
constexpr FieldSpec kOperator[] = {
    {"opcode_index", kUint32},
    {"inputs", kInt32, kList},
    {"outputs", kInt32, kList},
    {"builtin_options_type", kUint8},
    OneOf("builtin_options", kOptions),
    {"custom_options", kUint8, kBlob},
    {"custom_options_format", kInt8},
    {"mutating_variable_inputs", kUint8, kBulk},
    {"intermediates", kInt32, kList},
    {"large_custom_options_offset", kInt64, kPosition},
    {"large_custom_options_size", kInt64},
    {"builtin_options_2_type", kUint8},
    OneOf("builtin_options_2", kMoreOptions),
    {"debug_metadata_index", kInt32}};
constexpr FieldSpec kSubgraph[] = {Children("tensors", kTable<kTensor>),
                                   {"inputs", kInt32, kList},
                                   {"outputs", kInt32, kList},
                                   Children("operators", kTable<kOperator>),
                                   {"name", kUint8, kName},
                                   {"debug_metadata_index", kInt32}};
constexpr FieldSpec kModel[] = {
    {"version", kUint32},
    Children("operator_codes", kTable<kCode>),
    Children("subgraphs", kTable<kSubgraph>),
    {"description", kUint8, kName},
    Children("buffers", kTable<kBuffer>),
    {"metadata_buffer", kInt32, kList},
    Children("metadata", kTable<kMetadata>),
    Children("signature_defs", kTable<kSignature>),
    Children("external_buffer_groups", kTable<kGroup>),
    Children("external_buffers", kTable<kExternal>)};

constexpr FieldSpec kCircleQuantization[] = {
    {"min", kFloat, kBulk},         {"max", kFloat, kBulk},
    {"scale", kFloat, kList},       {"zero_point", kInt64, kList},
    {"details_type", kUint8},       OneOf("details", kCircleDetails),
    {"quantized_dimension", kInt32}};
constexpr FieldSpec kCircleTensor[] = {
    {"shape", kInt32, kList},
    {"type", kInt8},
    {"buffer", kUint32},
    {"name", kUint8, kName},
    Child("quantization", kTable<kCircleQuantization>),
    {"is_variable", kUint8},
    Child("sparsity", kTable<kSparsity>),
    {"shape_signature", kInt32, kList},
    {"has_rank", kUint8},
    Children("variant_tensors", kTable<kVariant>),
    {"compression_type", kInt8}};
constexpr FieldSpec kCircleOperator[] = {
    {"opcode_index", kUint32},
    {"inputs", kInt32, kList},
    {"outputs", kInt32, kList},
    {"builtin_options_type", kUint8},
    OneOf("builtin_options", kCircleOptions),
    {"custom_options", kUint8, kBlob},
    {"custom_options_format", kInt8},
    {"mutating_variable_inputs", kUint8, kBulk},
    {"intermediates", kInt32, kList},
    {"large_custom_options_offset", kInt64, kPosition},
    {"large_custom_options_size", kInt64},
    {"builtin_options_2_type", kUint8},
    OneOf("builtin_options_2", kMoreOptions),
    {"debug_metadata_index", kInt32}};
constexpr FieldSpec kCircleSubgraph[] = {
    Children("tensors", kTable<kCircleTensor>),
    {"inputs", kInt32, kList},
    {"outputs", kInt32, kList},
    Children("operators", kTable<kCircleOperator>),
    {"name", kUint8, kName},
    {"data_format", kInt8},
    {"debug_metadata_index", kInt32}};
constexpr FieldSpec kCircleModel[] = {
    {"version", kUint32},
    Children("operator_codes", kTable<kCode>),
    Children("subgraphs", kTable<kCircleSubgraph>),
    {"description", kUint8, kName},
    Children("buffers", kTable<kBuffer>),
    {"metadata_buffer", kInt32, kList},
    Children("metadata", kTable<kMetadata>),
    Children("signature_defs", kTable<kSignature>)};

}  // namespace
}  // namespace specs

const Schema& SchemaOf(Flavour flavour) {
  static constexpr Schema kTflite = {&specs::kTable<specs::kModel>,
                                     &specs::kTable<specs::kOperator>,
                                     &specs::kTable<specs::kQuantization>};
  static constexpr Schema kCircle = {
      &specs::kTable<specs::kCircleModel>,
      &specs::kTable<specs::kCircleOperator>,
      &specs::kTable<specs::kCircleQuantization>};
  return flavour == Flavour::kCircle ? kCircle : kTflite;
}

}  // namespace namekeep::tflite_format
