// Spells out an ONNX file from a short notation, with no code from the
// converter:
//
//   (x, c: bool[]) => (y: float[batch, ?]) {
//     init w = {1, 2}           init far = file "weights.bin"
//     info t: int64[2]
//     [a_node] t = Cast<to = 7>(x)
//     k = Constant<value = {5}>()
//     y = If<then_branch = () => (r) { r = local::F(x, "") }>(c)
//   }
//   function F (p) => (q) { q = Neg(p) }
//
// A value is a float[2] unless it says otherwise; the type `?` is none. A name
// in quotes may hold C's escapes. Commas count as blanks.
//
// Any other field goes by its number, as in `@6 "doc"`, `@2 7` or
// `@9 {@1 "key" @2 "value"}`: a model's before its graph, a graph's or a
// function's first in its braces, and a node's or a value's after it.

#ifndef NAMEKEEP_TESTS_SUPPORT_ONNX_NOTATION_H_
#define NAMEKEEP_TESTS_SUPPORT_ONNX_NOTATION_H_

#include <string>
#include <string_view>

namespace namekeep {

// Dies if `notation` is malformed.
std::string OnnxFrom(std::string_view notation);

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_ONNX_NOTATION_H_
