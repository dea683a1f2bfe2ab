#ifndef NAMEKEEP_LOWERING_FROM_TFLITE_LSTM_CELL_H_
#define NAMEKEEP_LOWERING_FROM_TFLITE_LSTM_CELL_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "namekeep/lowering/from_tflite/tfl_operator.h"
#include "namekeep/lowering/terms/term.h"

namespace namekeep::lowering {

// Weights and biases as reals, in a form that a runtime folds when it loads.
// Integers take `scale` in place of their own, if it is given.
Term FoldedParameter(TflOperator& op, size_t index,
                     std::optional<double> scale = std::nullopt);

// One direction of an LSTM. On integers it computes in floats, and rounds and
// saturates wherever LiteRT's kernel does.
class LstmCell {
 public:
  // Its 17 weights and biases start at the operand `first`, and its output and
  // cell state at `state`.
  LstmCell(TflOperator& op, size_t first, size_t state);

  // What the input adds to the gates; it may have any axes in front.
  Term Project(const Term& x);
  // From that and the two states to their next values.
  Terms Step(const Term& projected, const Terms& state);

 private:
  enum Gate : uint8_t { kInput, kForget, kCell, kOutput };

  // The grid on which the kernel keeps an intermediate result.
  struct Grid {
    double scale = 1;
    double zero_point = 0;
    ElementType element = ElementType::kInt16;
  };

  Grid GridOf(ValueId value);
  Grid IntermediateGrid(size_t index);
  Term Snapped(const Term& x, const Grid& grid) const;
  Term JoinedWeights(size_t first);
  Terms PartedByGate(const Term& x) const;
  Term Normalized(const Term& x, Gate gate);
  Term Gated(Gate gate, const Term& from_input, const Term& from_output,
             const Term& cell);
  Term Output(Term hidden);

  TflOperator& op_;
  size_t first_;
  size_t state_;
  bool is_integer_;
  bool is_normalized_;
  bool is_diagonal_;
  std::vector<Gate> gates_;  // A coupled LSTM has no input gate.
  // By operand. They are made before any loop is, and so lie outside it.
  std::map<size_t, Term> parameters_;
};

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_FROM_TFLITE_LSTM_CELL_H_
