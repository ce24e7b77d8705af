#pragma once

namespace overland {

// The signals of `overland serve`, for the whole process.

// SIGHUP is noted for wait_for_reload(), and SIGPIPE ignored. SIGTERM and SIGINT end the process at once,
// even as a container's first process, which otherwise ignores them.
void catch_signals();

// From now on the first SIGTERM or SIGINT only ends wait_for_stop(). A second still ends the process.
void stop_gracefully_from_now();
void wait_for_stop();

// True after one or more SIGHUPs; false once a stop has been asked for.
bool wait_for_reload();

}  // namespace overland
