#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace overland {

// To standard output, at once. Throws Failure if it cannot be written.
void print(std::string_view text);

// Replaces the file whole or not at all. Throws Failure.
void write_file(const std::filesystem::path& file, std::string_view content);

// Throws the Failure that write_file() most likely would, before any work is spent.
void check_writable(const std::filesystem::path& file);

// As check_writable(), and the name must have one of two endings. An empty path passes.
void check_ending(const std::filesystem::path& file, std::string_view ending, std::string_view other);

// Text from a file or a server, with nothing left in it that a terminal would obey.
std::string printable(std::string_view text);

}  // namespace overland
