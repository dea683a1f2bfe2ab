// The rules of the operations of nn:: that ONNX does not have as they are.

#ifndef NAMEKEEP_DIALECTS_NN_RULES_H_
#define NAMEKEEP_DIALECTS_NN_RULES_H_

#include "namekeep/dialects/core/node_facts.h"
#include "namekeep/dialects/nn/attributes.h"
#include "namekeep/dialects/rules/indexing.h"

namespace namekeep::dialects {

void CastsByName(NodeFacts& op);
void Clamps(NodeFacts& op);
void ChangesScale(NodeFacts& op);
void HoldsData(NodeFacts& op);

void JoinsSeveral(NodeFacts& op);
void PadsEnds(NodeFacts& op);
void TakesShape(NodeFacts& op);
void TakesRanges(NodeFacts& op);
void TakesOrder(NodeFacts& op);
void DropsAxes(NodeFacts& op);

template <BinaryFold kFold = nullptr>
void ReducesAxes(NodeFacts& op) {
  const Sizes axes(AxesOf(op, op.RankOf(0)));
  Reduce(op, axes, op.Int("keep_dims") != 0, kFold);
}

void ConvolvesImage(NodeFacts& op);
void ConvolvesChannels(NodeFacts& op);
void ConvolvesImageBack(NodeFacts& op);
void PoolsImage(NodeFacts& op);
void ConnectsRows(NodeFacts& op);
void MultipliesMatrices(NodeFacts& op);
void ResizesSmoothly(NodeFacts& op);
void ResizesByCells(NodeFacts& op);

void ChoosesBranch(NodeFacts& op);
void CarriesState(NodeFacts& op);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_NN_RULES_H_
