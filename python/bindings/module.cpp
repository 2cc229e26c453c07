// The extension module: its exceptions, executors and progress.
#include <array>

#include "bindings.hpp"
#include "jobs/job.hpp"

namespace csrforge::python {
namespace {

template <class... Arguments>
void raise(const char* name, const Error& error, Arguments&&... arguments) {
  with_gil([&] {
    const nb::object type = nb::module_::import_("csrforge._errors").attr(name);
    const std::string message = printable(error.what());
    const nb::object raised =
        type(spell_options(message, FrontEnd::python), std::forward<Arguments>(arguments)...);
    raised.attr("_for_command") = spell_options(message, FrontEnd::command);
    PyErr_SetObject(type.ptr(), raised.ptr());
  });
}

void translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const DataError& error) {
    raise("DataError", error,
          error.path().empty() ? std::nullopt : std::optional(decoded(error.path())),
          error.line() > 0 ? std::optional(error.line()) : std::nullopt);
  } catch (const UsageError& error) {
    raise("UsageError", error);
  } catch (const ResourceError& error) {
    raise("ResourceError", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

void bind_running(nb::module_& module) {
  nb::class_<Executor>(module, "Executor")
      .def(
          "__init__",
          [](Executor* self, std::string_view device, int threads, const Executor* shares_memory) {
            ExecutorOptions options{.device = Device::parse(device), .threads = threads};
            if (shares_memory != nullptr)
              options.memory = {std::make_shared<Executor>(*shares_memory),
                                &shares_memory->memory()};
            const WithoutGil unlocked;
            new (self) Executor(options);
          },
          nb::arg("device"), nb::arg("threads"), nb::arg("shares_memory") = nb::none())
      .def_prop_ro("device", [](const Executor& self) { return self.device().name(); })
      .def_prop_ro(
          "stream",
          [](const Executor& self) { return reinterpret_cast<std::uintptr_t>(self.stream()); })
      .def("release_memory", &Executor::release_memory, Unlocked());
}

}  // namespace

ProgressCallback reporting_to(nb::handle progress) {
  return [progress](const Progress& step) {
    constexpr std::array kStages{"read", "build", "write", "measure"};
    answer_signals();
    if (progress.is_none()) return;
    // No object is held across the call, since an abandoned thread would drop it without the GIL.
    with_gil([&] {
      if (!nb::steal(PyObject_CallFunction(
              progress.ptr(), "sLL", kStages.at(static_cast<std::size_t>(step.stage)),
              static_cast<long long>(step.done), static_cast<long long>(step.total))))
        throw nb::python_error();
    });
  };
}

}  // namespace csrforge::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own parameter
NB_MODULE(_core, module) {
  using namespace csrforge::python;
  // Arrays that other libraries still hold at exit are no leak of ours.
  nb::set_leak_warnings(false);
  watch_for_exit();
  nb::register_exception_translator(translate);
  module.attr("version") = csrforge::version();
  module.attr("cuda_architectures") = csrforge::cuda_architectures();
  module.def("has_gpu", csrforge::has_gpu);
  bind_running(module);
  bind_options(module);
  bind_arrays(module);
  bind_graphs(module);
  bind_primitives(module);
  bind_shards(module);
  bind_tables(module);
  bind_typed(module);
}
