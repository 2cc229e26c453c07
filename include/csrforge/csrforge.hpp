#pragma once

#include "csrforge/array.hpp"
#include "csrforge/build.hpp"
#include "csrforge/convert.hpp"
#include "csrforge/csr_file.hpp"
#include "csrforge/error.hpp"
#include "csrforge/executor.hpp"
#include "csrforge/generate.hpp"
#include "csrforge/graph.hpp"
#include "csrforge/primitives.hpp"
#include "csrforge/progress.hpp"
#include "csrforge/read.hpp"
#include "csrforge/version.hpp"
