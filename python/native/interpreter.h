// Crossing between C++ and the interpreter.

#ifndef NAMEKEEP_PYTHON_NATIVE_INTERPRETER_H_
#define NAMEKEEP_PYTHON_NATIVE_INTERPRETER_H_

#include <cxxabi.h>
#include <nanobind/nanobind.h>
#include <unistd.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

namespace nanobind::detail {

// Names are any bytes. As in os.fsdecode, those that are not UTF-8 appear as
// lone surrogates.
template <>
struct type_caster<std::string> {
  NB_TYPE_CASTER(std::string, const_name("str"))

  bool from_python(handle source, uint8_t /*flags*/,
                   cleanup_list* /*cleanup*/) noexcept {
    const auto raw = PyBytes_Check(source.ptr())
                         ? borrow<bytes>(source)
                         : steal<bytes>(PyUnicode_AsEncodedString(
                               source.ptr(), "utf-8", "surrogateescape"));
    if (raw.is_valid()) value.assign(raw.c_str(), raw.size());
    PyErr_Clear();
    return raw.is_valid();
  }

  static handle from_cpp(const std::string& text, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    return PyUnicode_DecodeUTF8(
        text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape");
  }
};

}  // namespace nanobind::detail

namespace namekeep::python {

namespace nb = nanobind;

// For all that may wait for the GIL. An interpreter that is exiting ends a
// daemon thread there, by an unwinding that would abort the process in C++. The
// thread sleeps instead.
template <typename Work>
auto InInterpreter(const Work& work) {
  try {
    return work();
  } catch (abi::__forced_unwind&) {
    while (true) pause();
  }
}

template <typename... Arguments>
nb::object Call(nb::handle function, Arguments&&... arguments) {
  return InInterpreter(
      [&] { return function(std::forward<Arguments>(arguments)...); });
}

// Work that `calls_python` keeps the GIL, since taking it for each call would
// wait on other threads.
template <typename Work>
auto WithoutGil(const Work& work, bool calls_python = false) {
  const auto retake = [](PyThreadState* thread) {
    InInterpreter([thread] { PyEval_RestoreThread(thread); });
  };
  const std::unique_ptr<PyThreadState, decltype(retake)> released(
      calls_python ? nullptr : PyEval_SaveThread(), retake);
  return work();
}

}  // namespace namekeep::python

#endif  // NAMEKEEP_PYTHON_NATIVE_INTERPRETER_H_
