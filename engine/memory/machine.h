#pragma once

#include <cstddef>

namespace overland {

// Of the machine, or of the container if that has less.
std::size_t available_memory_mb();
int available_cores();

// What this process holds now.
std::size_t resident_memory_bytes();

}  // namespace overland
