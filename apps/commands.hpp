// Each command takes the words after its name, and throws to fail.
#pragma once

#include "run.hpp"

namespace csrforge::cli {

void run_convert(const Words& words, const TableSupport& tables);
void run_fetch(const Words& words);
void run_generate(const Words& words);
void run_info(const Words& words);
void run_stats(const Words& words, const TableSupport& tables);

}  // namespace csrforge::cli
