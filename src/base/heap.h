#pragma once

namespace steadylight {

/// Backs the next 4 MiB that the main thread allocates with huge pages. Loading a design and
/// drawing its first frame take about that, and faulting it in page by page costs six times as
/// much. Only a hint. Call it after a fork, and not before one that the work follows.
void prefault_heap();

}  // namespace steadylight
