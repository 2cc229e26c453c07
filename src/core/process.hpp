// What the process and the calling thread ask of long work.
#pragma once

namespace csrforge {

/// Whether this process is a fork of the one that loaded the library.
bool is_forked();

/// Calls the check of this thread's CancelScope, if it has one and it is due.
void poll_cancel();

}  // namespace csrforge
