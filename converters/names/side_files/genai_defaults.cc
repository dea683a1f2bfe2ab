#include "namekeep/converters/names/side_files/genai_defaults.h"

namespace namekeep::name_files {
namespace {

constexpr std::string_view kInputs = "inputs";
constexpr std::string_view kOutputs = "outputs";

constexpr GenAiDefault kDecoderDefaults[] = {
    {kInputs, "input_ids", "input_ids"},
    {kInputs, "inputs_embeds", "inputs_embeds"},
    {kInputs, "attention_mask", "attention_mask"},
    {kInputs, "position_ids", "position_ids"},
    {kInputs, "past_key_names", "past_key_values.%d.key"},
    {kInputs, "past_value_names", "past_key_values.%d.value"},
    {kInputs, "past_conv_names", "past_key_values.%d.conv_state"},
    {kInputs, "past_recurrent_names", "past_key_values.%d.recurrent_state"},
    {kInputs, "past_key_values_length", "past_key_values_length"},
    {kInputs, "past_sequence_length", "past_sequence_length"},
    {kInputs, "past_sequence_lengths", "past_sequence_lengths"},
    {kInputs, "current_sequence_length", "current_sequence_length"},
    {kInputs, "total_sequence_length", "total_sequence_length"},
    {kInputs, "cumulative_sequence_lengths", "cumulative_sequence_lengths"},
    {kInputs, "cache_indirection", "cache_indirection"},
    {kInputs, "encoder_hidden_states", "encoder_hidden_states"},
    {kInputs, "encoder_attention_mask", "encoder_attention_mask"},
    {kInputs, "rnn_states_prev", "rnn_states_prev"},
    {kInputs, "block_table", "block_table"},
    {kInputs, "block_table_windowed", "block_table_windowed"},
    {kInputs, "attention_metadata", "attention_metadata"},
    {kInputs, "state_update_capture_count", "state_update_capture_count"},
    {kInputs, "state_update_active", "state_update_active"},
    {kOutputs, "logits", "logits", {"input_ids", "inputs_embeds"}},
    {kOutputs, "present_key_names", "present.%d.key", {"past_key_names"}},
    {kOutputs, "present_value_names", "present.%d.value", {"past_value_names"}},
    {kOutputs,
     "present_conv_names",
     "present.%d.conv_state",
     {"past_conv_names"}},
    {kOutputs,
     "present_recurrent_names",
     "present.%d.recurrent_state",
     {"past_recurrent_names"}},
    {kOutputs, "rnn_states", "rnn_states", {"rnn_states_prev"}},
    {kOutputs, "output_cross_qk_names", "output_cross_qk_%d"},
    {kOutputs, "state_update_conv_value_names", "state_update.%d.conv_value"},
    {kOutputs, "state_update_recurrent_capsule_names",
     "state_update.%d.recurrent_capsule"},
    // Those of earlier releases.
    {kInputs, "past_conv_names", "past_conv.%d"},
    {kOutputs, "present_conv_names", "present_conv.%d", {"past_conv_names"}},
};

constexpr GenAiDefault kEncoderDefaults[] = {
    {kInputs, "input_ids", "input_ids"},
    {kInputs, "inputs_embeds", "inputs_embeds"},
    {kInputs, "attention_mask", "attention_mask"},
    {kInputs, "position_ids", "position_ids"},
    {kInputs, "audio_features", "audio_features"},
    {kInputs, "input_lengths", "length"},
    {kInputs, "cache_last_channel", "cache_last_channel"},
    {kInputs, "cache_last_time", "cache_last_time"},
    {kInputs, "cache_last_channel_len", "cache_last_channel_len"},
    {kInputs, "lang_id", "lang_id"},
    {kOutputs, "encoder_outputs", "encoder_outputs"},
    {kOutputs, "encoder_hidden_states", "encoder_hidden_states"},
    {kOutputs, "cross_present_key_names", "present_key_cross_%d"},
    {kOutputs, "cross_present_value_names", "present_value_cross_%d"},
    {kOutputs, "output_lengths", "encoded_lengths"},
    {kOutputs,
     "cache_last_channel_next",
     "cache_last_channel_next",
     {"cache_last_channel"}},
    {kOutputs,
     "cache_last_time_next",
     "cache_last_time_next",
     {"cache_last_time"}},
    {kOutputs,
     "cache_last_channel_len_next",
     "cache_last_channel_len_next",
     {"cache_last_channel_len"}},
};

constexpr GenAiDefault kEmbeddingDefaults[] = {
    {kInputs, "input_ids", "input_ids"},
    {kInputs, "image_features", "image_features"},
    {kInputs, "audio_features", "audio_features"},
    {kOutputs, "inputs_embeds", "inputs_embeds", {"input_ids"}},
};

constexpr GenAiDefault kVisionDefaults[] = {
    {kInputs, "pixel_values", "pixel_values"},
    {kInputs, "pixel_position_ids", "pixel_position_ids"},
    {kInputs, "image_sizes", "image_sizes"},
    {kInputs, "image_grid_thw", "image_sizes"},
    {kInputs, "attention_mask", "image_attention_mask"},
    {kOutputs, "image_features", "image_features", {"pixel_values"}},
};

constexpr GenAiDefault kSpeechDefaults[] = {
    {kInputs, "audio_embeds", "audio_embeds"},
    {kInputs, "attention_mask", "audio_attention_mask"},
    {kInputs, "audio_sizes", "audio_sizes"},
    {kInputs, "audio_projection_mode", "audio_projection_mode"},
    {kOutputs, "audio_features", "audio_features", {"audio_embeds"}},
};

constexpr GenAiDefault kJoinerDefaults[] = {
    {kInputs, "encoder_outputs", "encoder_outputs"},
    {kInputs, "decoder_outputs", "decoder_outputs"},
    {kOutputs, "logits", "outputs", {"encoder_outputs"}},
};

constexpr GenAiDefault kMtpDefaults[] = {
    {"", "main_hidden_states", "hidden_states"},
    {kInputs, "input_ids", "input_ids"},
    {kInputs, "hidden_states", "hidden_states"},
    {kInputs, "attention_mask", "attention_mask"},
    {kInputs, "position_ids", "position_ids"},
    {kInputs, "past_key_names", "past_key_values.%d.key"},
    {kInputs, "past_value_names", "past_key_values.%d.value"},
    {kOutputs, "logits", "logits", {"input_ids"}},
    {kOutputs, "hidden_states", "hidden_states_out"},
    {kOutputs, "present_key_names", "present.%d.key", {"past_key_names"}},
    {kOutputs, "present_value_names", "present.%d.value", {"past_value_names"}},
};

constexpr GenAiDefault kDrafterDefaults[] = {
    {"", "main_aux_hidden_states", "aux_hidden_states"},
    {kInputs, "aux_hidden_states", "aux_hidden_states"},
    {kInputs, "input_ids", "input_ids"},
    {kInputs, "q_row_map", "q_row_map"},
    {kInputs, "qkv_row_map", "qkv_row_map"},
    {kInputs, "block_row_index", "block_row_index"},
    {kInputs, "cumulative_sequence_lengths", "cumulative_sequence_lengths"},
    {kInputs, "past_sequence_lengths", "past_sequence_lengths"},
    {kInputs, "block_table", "block_table"},
    {kInputs, "attention_metadata", "attention_metadata"},
    {kInputs, "past_key_names", "past_key_values.%d.key"},
    {kInputs, "past_value_names", "past_key_values.%d.value"},
    {kOutputs, "candidate_ids", "draft_candidate_ids", {"input_ids"}},
    {kOutputs, "scores", "draft_scores", {"input_ids"}},
    {kOutputs, "present_key_names", "present.%d.key", {"past_key_names"}},
    {kOutputs, "present_value_names", "present.%d.value", {"past_value_names"}},
};

}  // namespace

absl::Span<const GenAiDefault> GenAiDefaultsOf(std::string_view model) {
  if (model == "decoder" || model == "draft") return kDecoderDefaults;
  if (model == "encoder") return kEncoderDefaults;
  if (model == "embedding") return kEmbeddingDefaults;
  if (model == "vision") return kVisionDefaults;
  if (model == "speech") return kSpeechDefaults;
  if (model == "joiner") return kJoinerDefaults;
  if (model == "mtp") return kMtpDefaults;
  if (model == "dflash2" || model == "dspark") return kDrafterDefaults;
  return {};
}

}  // namespace namekeep::name_files
