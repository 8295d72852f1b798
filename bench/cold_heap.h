#pragma once

#include <benchmark/benchmark.h>
#include <malloc.h>

namespace steadylight {

/// For work that a process does once, on memory that it has never touched. Left to itself, glibc
/// keeps the pages of a small job between iterations and returns those of a large one.
inline void give_back_free_memory(benchmark::State& state) {
  state.PauseTiming();
  malloc_trim(0);
  state.ResumeTiming();
}

}  // namespace steadylight
