#include "run.hpp"

int main(int argc, char** argv) { return csrforge::cli::run({argv + 1, argv + argc}); }
