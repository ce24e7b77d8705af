#pragma once

#include <cstddef>
#include <cstdint>

#include "terrain/error.h"

namespace overland {

constexpr std::size_t kBytesPerMb = std::size_t{1} << 20;

// What one request may hold. The protos and docs/operating.md state the same figures.
constexpr std::size_t kMaxRequestBytes = 32 * kBytesPerMb;
constexpr std::size_t kMaxPlanIdBytes = 256;
constexpr std::size_t kMaxViaPoints = 1000;
constexpr std::size_t kMaxZones = 10'000;
constexpr std::size_t kMaxAddedRoads = 10'000;
constexpr std::size_t kMaxClosedFeatures = 100'000;
constexpr std::size_t kMaxOverlayVertices = 500'000;
constexpr std::size_t kMaxBatchItems = 100'000;  // Requests of MakePaths, or starts of FollowField.
constexpr std::size_t kMaxFieldGoals = 10'000;
constexpr std::size_t kMaxReachTimes = 32;
constexpr std::size_t kMaxMatrixPairs = 250'000;
constexpr std::size_t kMaxSamplePositions = 100'000;
constexpr std::size_t kMaxMobilityEntries = 1000;       // In each list or table.
constexpr std::size_t kMaxSpacedPointsAsked = 200'000;  // At a fixed spacing, along the straight legs.
constexpr std::uint64_t kMaxExpansions = 1'000'000'000;

// One budget, shared out.
struct MemoryShares {
  std::size_t requests_bytes = 256 * kBytesPerMb;  // All live calls' requests, once parsed.
  std::size_t caches_bytes = 1024 * kBytesPerMb;   // What calls leave behind for later ones.
  std::size_t plan_bytes = 1024 * kBytesPerMb;     // Each long plan's search.
  int long_plans = 2;                              // How many may be under way at once.
};

// Shares out what is left of `budget_mb` after `taken_mb`: the program, its worlds and the elevation cache.
Expected<MemoryShares> share_memory(std::size_t budget_mb, std::size_t taken_mb, int workers);

// Of the machine, or of the container if that has less.
std::size_t available_memory_mb();
int available_cores();

// What this process holds now.
std::size_t resident_memory_bytes();

}  // namespace overland
