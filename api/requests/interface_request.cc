#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "namekeep/api/requests/pass_context.h"
#include "namekeep/converters/formats.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/matching/interfaces.h"
#include "namekeep/passes/cut.h"
#include "namekeep/passes/interface.h"
#include "namekeep/passes/rename_regex.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::internal {
namespace {

absl::Status RequireEditableInterface(const Module& module) {
  const std::string_view format = module.format();
  if (format.empty() || format == "onnx" || module.rules().has_signatures) {
    return absl::OkStatus();
  }
  return absl::UnimplementedError(
      "this works on ONNX, TFLite and Circle models, and not on " +
      FormatOf(module).title);
}

void AddBoundaryOptions(BoundaryOptions& target, Options& options) {
  const auto add_type = [&target](Words words) {
    target.types.push_back({words[0], words[1]});
    return absl::OkStatus();
  };
  options.push_back(WithFurtherKeys({"type",
                                     "For a tensor whose type the file does "
                                     "not state, such as float32[batch,3]",
                                     {"NAME", "TYPE"},
                                     add_type,
                                     /*repeats=*/true},
                                    {"is"}));
  options.push_back(
      TextOption("signature", "KEY", target.signature,
                 "Work on the graph of this signature, and not the first"));
}

absl::StatusOr<AxisRule> ParseAxisRule(Words words) {
  AxisRule rule;
  rule.name = words[0];
  const std::string& dim = words[2];
  const UserMessage start = CiteOption("axis") + " takes NAME N DIM, where ";
  if (!absl::SimpleAtoi(words[1], &rule.axis)) {
    return InvalidArgument(start + "N is an axis, counted from 0, not " +
                           Quote(words[1]));
  }
  // Frameworks write an unknown size in either way.
  if (dim == "?" || dim == "-1") return rule;
  if (absl::SimpleAtoi(dim, &rule.size.emplace()) && *rule.size >= 0) {
    return rule;
  }
  rule.size.reset();
  if (dim.find_first_not_of("0123456789+-. ") == std::string::npos) {
    return InvalidArgument(start + "DIM is a size, a symbol or ?, not " +
                           Quote(dim));
  }
  rule.symbol = dim;
  return rule;
}

absl::StatusOr<SizeRule> ParseSizeRule(std::string_view word) {
  const size_t sign = word.rfind('=');
  SizeRule rule = {
      std::string(absl::StripAsciiWhitespace(word.substr(0, sign)))};
  if (sign == std::string_view::npos || rule.symbol.empty() ||
      !absl::SimpleAtoi(word.substr(sign + 1), &rule.size) || rule.size < 0) {
    return InvalidArgument(CiteOption("size") +
                           " takes SYMBOL=N, as in batch=1, not " +
                           Quote(word));
  }
  return rule;
}

struct GivenInterface : InterfaceOptions {
  std::string reference;
};

absl::Status CheckInterfaceRequest(const GivenInterface& given) {
  const bool has_order =
      given.first_inputs.size() + given.first_outputs.size() > 0;
  if (!given.reference.empty() && (has_order || given.signature.has_value())) {
    return InvalidArgument(
        CiteOption("order-from") +
        " gives the whole order of the first graph, and goes with no " +
        CiteOption(has_order ? given.first_inputs.empty() ? "order-outputs"
                                                          : "order-inputs"
                             : "signature"));
  }
  const bool has_axes = given.axes.size() + given.sizes.size() > 0;
  if ((given.propagates_axes || given.skips_axis_check) && !has_axes) {
    return InvalidArgument(
        CiteOption(given.propagates_axes ? "propagate" : "unchecked") +
        " goes with " + CiteOption("axis"));
  }
  if (has_order || !given.reference.empty() ||
      given.new_signature.has_value() || has_axes ||
      given.exposed.size() + given.exposed_if.size() > 0) {
    return absl::OkStatus();
  }
  UserMessage text = "say what to change: ";
  for (const char* key : {"order-inputs", "order-outputs", "order-from", "axis",
                          "size", "expose", "expose-matching"}) {
    text += CiteOption(key) + ", ";
  }
  return InvalidArgument(text + "or " + CiteOption("add-signature"));
}

absl::StatusOr<PassResult> RunInterfaceRequest(const GivenInterface& given,
                                               PassContext& context) {
  NK_RETURN_IF_ERROR(RequireEditableInterface(context.module));
  InterfaceOptions options = static_cast<const InterfaceOptions&>(given);
  options.max_diagnostics_per_code = context.max_diagnostics_per_code;
  if (!given.reference.empty()) {
    NK_ASSIGN_OR_RETURN(const Module reference,
                        ReadReference(given.reference, context.guard));
    NK_ASSIGN_OR_RETURN(InterfaceOrder order,
                        OrderLike(context.module, reference));
    options.first_inputs = std::move(order.inputs);
    options.first_outputs = std::move(order.outputs);
  }
  return InterfacePass(std::move(options)).Run(context.module);
}

}  // namespace

PassRequest RequestInterface() {
  const auto given = std::make_shared<GivenInterface>();
  const auto add_axis = [&axes = given->axes](Words words) -> absl::Status {
    NK_ASSIGN_OR_RETURN(axes.emplace_back(), ParseAxisRule(words));
    return absl::OkStatus();
  };
  const auto add_size = [&sizes = given->sizes](Words words) -> absl::Status {
    NK_ASSIGN_OR_RETURN(sizes.emplace_back(), ParseSizeRule(words.front()));
    return absl::OkStatus();
  };
  const auto add_pattern =
      [&patterns = given->exposed_if](Words words) -> absl::Status {
    NK_ASSIGN_OR_RETURN(const RewriteRule rule, RegexRule(words.front(), ""));
    patterns.push_back({rule.description, [rule](std::string_view name) {
                          return rule.rewrite(name).has_value();
                        }});
    return absl::OkStatus();
  };
  Options options = {
      TextsOption("order-inputs", {"NAME"}, given->first_inputs,
                  "Put this input first; repeat it for the next"),
      TextsOption("order-outputs", {"NAME"}, given->first_outputs,
                  "Put this output first; repeat it for the next"),
      PathOption("order-from", given->reference,
                 "Take the order of another model, of any format"),
      WithFurtherKeys(
          {"axis",
           "Make axis N of an input or output a size, a symbol or ?",
           {"NAME", "N", "DIM"},
           add_axis,
           /*repeats=*/true},
          {"at", "dim"}),
      FlagOption("propagate", given->propagates_axes,
                 "State anew the shapes that change with those axes"),
      FlagOption("unchecked", given->skips_axis_check,
                 "Write an axis that cannot be shown to be right"),
      {"size",
       "Make this symbol a number, wherever it stands",
       {"SYMBOL=N"},
       add_size,
       /*repeats=*/true},
      TextOption("add-signature", "KEY", given->new_signature,
                 "Give a TFLite model a signature, with its tensors' names"),
      TextsOption("expose", {"NAME"}, given->exposed,
                  "Make this tensor a further output"),
      {"expose-matching",
       "The same for each result whose name has a match of the RE2 expression",
       {"RE"},
       add_pattern,
       /*repeats=*/true}};
  AddBoundaryOptions(*given, options);
  return {options,
          [given](PassContext& context) {
            return RunInterfaceRequest(*given, context);
          },
          [given] { return CheckInterfaceRequest(*given); }};
}

PassRequest RequestCut() {
  const auto given = std::make_shared<CutOptions>();
  Options options = {TextsOption("input", {"NAME"}, given->inputs,
                                 "Start at this tensor; repeatable"),
                     TextsOption("output", {"NAME"}, given->outputs,
                                 "End at this tensor; repeatable. The default "
                                 "is the model's own outputs")};
  AddBoundaryOptions(*given, options);
  const auto run = [given](PassContext& context) -> absl::StatusOr<PassResult> {
    NK_RETURN_IF_ERROR(RequireEditableInterface(context.module));
    given->max_diagnostics_per_code = context.max_diagnostics_per_code;
    return CutPass(*given).Run(context.module);
  };
  return {options, run, [given] {
            return given->inputs.size() + given->outputs.size() > 0
                       ? absl::OkStatus()
                       : InvalidArgument("say where to cut, with " +
                                         CiteOption("input", "NAME") + " or " +
                                         CiteOption("output", "NAME"));
          }};
}

}  // namespace namekeep::internal
