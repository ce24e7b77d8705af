#pragma once

#include <cstddef>

namespace overland {

// Of the machine, or of the container if that has less.
std::size_t available_memory_mb();
int available_cores();

// What this process holds now.
std::size_t resident_memory_bytes();

// Hands the allocator's free memory back to the system.
void return_free_memory();

// Stops the allocator from keeping tens of megabytes for each thread, where return_free_memory() cannot reach
// them. For the whole process, so only for a program's own. Call it before starting threads.
void keep_little_free_memory();

}  // namespace overland
