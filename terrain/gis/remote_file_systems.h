#pragma once

namespace overland {

// Makes each of GDAL's file systems that is not known to be local refuse a thread under Confinement, and
// serve any other as before. Call it once.
void guard_remote_file_systems();

}  // namespace overland
