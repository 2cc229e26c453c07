// What the bindings of csrforge._core share. That module exposes the C++ API as
// it is, and the package's Python files make it pleasant.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "csrforge/csrforge.hpp"
#include "gil.hpp"
#include "options/options.hpp"

namespace csrforge::python {

namespace nb = nanobind;
using Path = std::filesystem::path;

/// Returns a path or a word of the command line as Python spells it, whatever its bytes.
inline nb::str decoded(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text)));
}

/// Makes a callback that calls `progress(stage, done, total)`, unless `progress` is None.
/// `progress` must outlive the callback.
ProgressCallback reporting_to(nb::handle progress);

/// Gives the class of an Array or a Graph the methods `to_host` and `copy`. The second copies to
/// the executor's device. Both return only when the copy is complete.
template <class Owner>
nb::class_<Owner> with_copies(nb::class_<Owner> bound) {
  bound.def(
      "to_host",
      [](const Owner& self, const Executor& executor) { return copy_to_host(executor, self); },
      Unlocked());
  bound.def(
      "copy",
      [](const Owner& self, const Executor& executor) {
        Owner copied = copy_to_device(executor, self);
        executor.synchronize();
        return copied;
      },
      Unlocked());
  return bound;
}

void bind_arrays(nb::module_& module);
void bind_graphs(nb::module_& module);
void bind_options(nb::module_& module);
void bind_primitives(nb::module_& module);
void bind_shards(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_typed(nb::module_& module);

}  // namespace csrforge::python
