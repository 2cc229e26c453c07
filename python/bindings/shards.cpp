// Folders of shards, and the tasks that make them.
#include <nanobind/stl/array.h>

#include "bindings.hpp"
#include "bytes/patterns.hpp"
#include "formats/shards/writing.hpp"
#include "jobs/distributed/tasks.hpp"

namespace csrforge::python {

void bind_shards(nb::module_& module) {
  nb::class_<ShardInfo>(module, "ShardInfo")
      .def(nb::init<std::string, std::int64_t, std::int64_t, std::int64_t>());
  module.def(
      "load_shard",
      [](const Executor& executor, const Path& folder, std::int64_t index, bool verify) {
        const Shard shard = load_shard(executor, folder, index, {verify});
        return std::tuple(shard.graph, shard.first_row);
      },
      Unlocked());
  module.def("shard_name", shards::shard_name);
  module.def("stage_folder", shards::stage_folder, Unlocked());
  module.def("publish_folder", shards::publish_folder, Unlocked());
  module.def("options_for_exports", tasks::options_for_exports, Unlocked());
  module.def("probe", tasks::probe, Unlocked());
  module.def("read_bytes", tasks::read_bytes, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg(), Unlocked());
  module.def("expand_patterns", expand_patterns);
  module.def("plan_parts", tasks::plan_parts, Unlocked());
  module.def("read_groups", tasks::read_groups, Unlocked());
  module.def("join_facts", tasks::join_facts, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             Unlocked());
  module.def("unite", tasks::unite, Unlocked());
  module.def("number", tasks::number, Unlocked());
  module.def("make_entries", tasks::make_entries, Unlocked());
  module.def("sample_rows", tasks::sample_rows, Unlocked());
  module.def("choose_rows", tasks::choose_rows, Unlocked());
  module.def("split", tasks::split, Unlocked());
  module.def("build_shard", tasks::build_shard, Unlocked());
  module.def("plan_schema", tasks::plan_schema, Unlocked());
  module.def("save_set", tasks::save_set, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             Unlocked());
  module.def("finish_types", tasks::finish_types, Unlocked());
  module.def("finish_folder", tasks::finish_folder, Unlocked());
}

}  // namespace csrforge::python
