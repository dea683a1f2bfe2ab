// What `compare` alone asks of the library.

#ifndef NAMEKEEP_PYTHON_NATIVE_COMPARISON_H_
#define NAMEKEEP_PYTHON_NATIVE_COMPARISON_H_

#include "namekeep/api/model.h"
#include "namekeep/python/native/interpreter.h"

namespace namekeep::python {

void DefineComparison(nb::module_& module, nb::class_<Model>& type);

}  // namespace namekeep::python

#endif  // NAMEKEEP_PYTHON_NATIVE_COMPARISON_H_
