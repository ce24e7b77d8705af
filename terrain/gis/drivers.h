#pragma once

namespace overland {

// Registers the drivers that we read with, and sees to it that a thread under Confinement opens files with no
// others. A program that links Overland may have more, and some of those make their own connections. Call it
// once.
void register_drivers();

}  // namespace overland
