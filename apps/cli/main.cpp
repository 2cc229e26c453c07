#include "cli/run.hpp"

int main(int argc, char** argv) {
  std::error_code unknown;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", unknown);
  return csrforge::cli::run({argv + 1, argv + argc}, program.parent_path());
}
