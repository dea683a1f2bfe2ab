#include "namekeep/converters/text/print/text_writer.h"

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/text/print/display_names.h"
#include "namekeep/converters/text/print/printer.h"
#include "namekeep/converters/text/source.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/ir/source.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::text_format {
namespace {

std::vector<Diagnostic> Describe(const Module& module, const Losses& losses) {
  using internal::Plural;
  std::vector<Diagnostic> warnings;
  const auto warn = [&](size_t count, std::string_view noun,
                        std::string_view fate) {
    if (count > 0) {
      warnings.push_back(internal::NotKept(
          absl::StrCat("the text ", fate, " ", Plural(count, noun))));
    }
  };
  warn(losses.elided_tensors, "tensor",
       "cannot become a model file again: it elides the data of");
  warn(losses.changed_names, "value",
       "tells namesakes apart by adding \".N\" to");
  warn(losses.annotations, "annotation", "leaves out");
  const Source* source = module.source();
  if (const TextSource* text = TextSource::Of(module)) {
    warn(text->lost_comments, "comment",
         "keeps only the comments that follow nodes, and so loses");
  } else if (source != nullptr && !source->unmodelled().empty()) {
    warnings.push_back(internal::NotKept(
        absl::StrCat("the text leaves out any ", source->unmodelled())));
  }
  return warnings;
}

bool IsCopied(const Module& module, const FormatOptions& options) {
  const TextSource* source = TextSource::Of(module);
  return source != nullptr && source->revision == module.revision() &&
         !options.always_print;
}

// Only text that was edited, and is to stay as like the original as it can.
bool KeepsNamesakes(const Module& module, bool always_print) {
  return !always_print && TextSource::Of(module) != nullptr &&
         NamesReadBack(module);
}

}  // namespace

// The text spells out at each place what a file may hold only once.
absl::Status CheckRepetition(const Module& module) {
  constexpr uint64_t kFreeBytes = uint64_t{1} << 29;

  uint64_t bytes = 0;
  for (const UseId use : module.use_ids()) {
    const ValueId value = module.is_erased(use) ? ValueId() : module.value(use);
    if (value.valid()) bytes += module.name(value).size();
  }
  IdVector<TypeId, uint64_t> type_sizes;
  const auto add_type = [&](TypeId type) {
    for (; type.valid(); type = module.type_info(type).inner) {
      uint64_t& size = type_sizes.Grow(type);
      if (const Type& info = module.type_info(type); size == 0) {
        size = 1 + info.spelling.size();
        for (const Dim& dim : info.shape.value_or(std::vector<Dim>())) {
          size += 3 + (dim.symbol.valid() ? module.name(dim.symbol).size() : 0);
        }
      }
      bytes += size;
    }
  };
  for (const ValueId value : module.value_ids()) {
    if (module.is_erased(value)) continue;
    bytes += module.name(value).size();
    add_type(module.type(value));
  }
  for (const TensorId tensor : module.tensor_ids()) {
    add_type(module.tensor(tensor).type);
  }
  IdVector<GraphId, uint64_t> indents(module.graph_ids().size());
  for (const GraphId graph : module.graph_ids()) {
    indents[graph] = indents.GetOrDefault(module.enclosing_graph(graph)) + 4;
    bytes += 2 * indents[graph] + module.label(graph).size();
  }
  for (const NodeId node : module.node_ids()) {
    if (!module.is_erased(node)) {
      bytes += indents[module.graph(node)] + module.kind(node).size();
    }
  }
  const Source* source = module.source();
  if (source == nullptr) return absl::OkStatus();
  const uint64_t limit = kFreeBytes + source->bytes().size();
  if (bytes <= limit) return absl::OkStatus();
  return Failure(absl::StatusCode::kResourceExhausted,
                 Say("the text would repeat names, types and indentation for ",
                     bytes, " bytes, over the limit of ", limit, "; ",
                     Cite(Action::kLegalize, "max-length"), " shortens names"));
}

NameMap NameAsPrinted(Module& module, const FormatOptions& options) {
  NameMap renames;
  if (IsCopied(module, options)) return renames;
  const DisplayNames names(module,
                           KeepsNamesakes(module, options.always_print));
  for (const ValueId value : module.value_ids()) {
    if (module.is_erased(value) || !module.name_id(value).valid()) continue;
    const std::string_view name = names.Of(names.HolderOf(value));
    if (name != module.name(value)) {
      renames.push_back(
          {Holder(value), module.name_id(value), module.names().Intern(name)});
    }
  }
  for (const Rename& rename : renames) {
    module.SetName(rename.holder.value(), rename.to);
  }
  return renames;
}

absl::StatusOr<EncodedModel> EncodeText(const Module& module,
                                        const FormatOptions& options) {
  NK_RETURN_IF_ERROR(Verify(module));
  const TextSource* source = TextSource::Of(module);
  if (IsCopied(module, options)) {
    const auto copy = [source](PieceSink sink) {
      sink(source->given);
      return std::vector<Diagnostic>();
    };
    return EncodedModel{copy, source->given.size(), &source->origin};
  }
  NK_RETURN_IF_ERROR(CheckRepetition(module));
  const auto print = [&module,
                      keeps_namesakes = KeepsNamesakes(
                          module, options.always_print)](PieceSink sink) {
    return Describe(module, Print(module, sink, keeps_namesakes));
  };
  return EncodedModel{print, 0, nullptr,
                      source != nullptr && source->lost_comments > 0
                          ? "lose its comments"
                          : ""};
}

}  // namespace namekeep::text_format
