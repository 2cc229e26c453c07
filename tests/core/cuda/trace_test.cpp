// NVTX ranges, seen as a profiler sees them. NVTX looks for this program's injection function.
#include <nvtx3/nvToolsExt.h>

#include "support/support.hpp"

namespace {

/// While this is set, each range adds its name to it, behind a dot for each range around it.
thread_local std::vector<std::string>* recorded = nullptr;
thread_local int depth = 0;

int push(nvtxDomainHandle_t /*domain*/, const nvtxEventAttributes_t* event) {
  if (recorded != nullptr) recorded->push_back(std::string(depth, '.') + event->message.ascii);
  return depth++;
}

int pop(nvtxDomainHandle_t /*domain*/) { return --depth; }

int inject(NvtxGetExportTableFunc_t get_table) {
  NvtxFunctionTable functions = nullptr;
  unsigned size = 0;
  static_cast<const NvtxExportTableCallbacks*>(get_table(NVTX_ETID_CALLBACKS))
      ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &functions, &size);
  *functions[NVTX_CBID_CORE2_DomainRangePushEx] = reinterpret_cast<NvtxFunctionPointer>(push);
  *functions[NVTX_CBID_CORE2_DomainRangePop] = reinterpret_cast<NvtxFunctionPointer>(pop);
  return 1;
}

[[maybe_unused]] const auto kInjected = InitializeInjectionNvtx2_fnptr = inject;

}  // namespace

namespace csrforge::test {
namespace {

using Trace = DeviceTest;
CSRFORGE_ON_BOTH_DEVICES(Trace);

TEST_P(Trace, ShowsTheCallAndEachStepThatRuns) {
  std::vector<std::string> ranges;
  recorded = &ranges;
  build_csr(executor(), Values{0, 1}, Values{1, 1}, {.symmetrize = true});
  recorded = nullptr;
  std::erase_if(ranges, [](const std::string& name) { return name.ends_with("copy"); });
  EXPECT_THAT(ranges,
              testing::ElementsAre("build_csr", ".number the vertices", ".mirror and drop loops",
                                   ".build rows", ".merge repeats"));
  EXPECT_EQ(depth, 0);
}

}  // namespace
}  // namespace csrforge::test
