#pragma once

namespace steadylight {

/// Unmaps the read-only pages of the program and its libraries from this process. They stay in the
/// page cache until the kernel needs the room, and what runs again is mapped again. For a process
/// that has finished loading, and will run little of that code. It clears a debugger's breakpoints.
void unmap_loading_code();

}  // namespace steadylight
