#pragma once

#include <pybind11/pybind11.h>

#include "engine/core/bigint.h"

// Converts exactly between Python's integers and BigInt. Large ones are split into their high and
// low bits recursively, and not sent as decimal text, whose length both sides limit.
template <>
struct pybind11::detail::type_caster<hashlife::BigInt> {
  PYBIND11_TYPE_CASTER(hashlife::BigInt, const_name("int"));  // NOLINT

  bool load(handle source, bool /*convert*/) {
    if (PyIndex_Check(source.ptr()) == 0) return false;
    value = from_python(source);
    return true;
  }

  static handle cast(const hashlife::BigInt& number, return_value_policy /*policy*/,
                     handle /*parent*/) {
    return to_python(number).release();
  }

  // Raises TypeError for anything but an integer.
  static hashlife::BigInt from_python(handle source) {
    const auto number = reinterpret_steal<object>(PyNumber_Index(source.ptr()));
    if (!number) throw error_already_set();
    int overflow = 0;
    const std::int64_t small = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
    if (overflow == 0) return small;
    const int half = number.attr("bit_length")().cast<int>() / 2;
    const object high = number >> int_(half);
    return (from_python(high) << half) + from_python(number - (high << int_(half)));
  }

  static object to_python(const hashlife::BigInt& number) {
    if (const auto small = number.to_int64()) return int_(*small);
    const int half = number.bit_width() / 2;
    const hashlife::BigInt high = number >> half;
    return (to_python(high) << int_(half)) + to_python(number - (high << half));
  }
};
