#include "functor_calls.hpp"

namespace csrforge::test {

FunctorCalls calls_from_nvcc() { return calls_from_this_file(); }

}  // namespace csrforge::test
