// Each command takes the words after its name, and throws to fail.
#pragma once

#include <string>
#include <vector>

namespace csrforge::cli {

using Words = std::vector<std::string>;

void run_convert(const Words& words);
void run_fetch(const Words& words);
void run_generate(const Words& words);
void run_info(const Words& words);
void run_stats(const Words& words);

}  // namespace csrforge::cli
