// The parts of the tables of ONNX's and onnxruntime's operator sets.

#ifndef NAMEKEEP_DIALECTS_ONNX_ROWS_H_
#define NAMEKEEP_DIALECTS_ONNX_ROWS_H_

#include <cstddef>
#include <string_view>

#include "namekeep/dialects/core/node_facts.h"
#include "namekeep/dialects/core/operator.h"

namespace namekeep::dialects {

void AddOnnxArithmetic(Table& table);
void AddOnnxMoves(Table& table);
void AddOnnxReductions(Table& table);
void AddOnnxSources(Table& table);
void AddOnnxTexts(Table& table);
void AddOnnxWindows(Table& table);
void AddOnnxProducts(Table& table);
void AddOnnxNormalizations(Table& table);
void AddOnnxRecurrences(Table& table);
void AddOnnxAttention(Table& table);
void AddOnnxQuantization(Table& table);
void AddOnnxSignals(Table& table);
void AddOnnxControl(Table& table);
// What onnxruntime adds to ONNX's own domain.
void AddOnnxExtras(Table& table);

void AddOnnxMl(Table& table);
void AddOnnxPreview(Table& table);
void AddOnnxTraining(Table& table);

void AddMicrosoftActivations(Table& table);
void AddMicrosoftWindows(Table& table);
void AddMicrosoftProducts(Table& table);
void AddMicrosoftNormalizations(Table& table);
void AddMicrosoftAttention(Table& table);
void AddMicrosoftQuantization(Table& table);
void AddMicrosoftOthers(Table& table);
void AddMicrosoftDefaults(Table& table);
void AddMicrosoftNchwc(Table& table);

// The element type whose code the attribute has; `otherwise` if it has 0, or is
// absent.
ElementType ElementIn(NodeFacts& op, std::string_view attribute,
                      ElementType otherwise = ElementType::kUnknown);

// With the operator that the attribute "activation" names after it, if any.
Formula Activated(NodeReader& op, Formula value);

// Rules that several parts have. The weights are that operand.
void Convolve(NodeFacts& op, size_t weights);
void Pools(NodeFacts& op);
void PoolsGlobally(NodeFacts& op);
void MultiplyGenerally(NodeFacts& op, size_t weights, size_t bias);
void Recurs(NodeFacts& op);
void SlicesByLists(NodeFacts& op);
void PadsByList(NodeFacts& op);
void ReshapesByList(NodeFacts& op);
void SplitsByList(NodeFacts& op);
void Concatenates(NodeFacts& op);
void Squeezes(NodeFacts& op);
void Unsqueezes(NodeFacts& op);
void TakesTop(NodeFacts& op);
void ReversesSequences(NodeFacts& op);
void KeepsTriangle(NodeFacts& op);
void SamplesGrid(NodeFacts& op);
void NormalizesLayer(NodeFacts& op);
void AttendsWithWeights(NodeFacts& op, size_t past);
void EmbedsTokens(NodeFacts& op);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_ONNX_ROWS_H_
