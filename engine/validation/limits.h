#pragma once

#include <cstddef>
#include <cstdint>

namespace overland {

constexpr std::size_t kBytesPerMb = std::size_t{1} << 20;

// What one request may hold. The protos and docs/operating.md state the same figures.
constexpr std::size_t kMaxRequestBytes = 32 * kBytesPerMb;
constexpr std::size_t kMaxPlanIdBytes = 256;
constexpr std::size_t kMaxZones = 10'000;
constexpr std::size_t kMaxAddedRoads = 10'000;
constexpr std::size_t kMaxObservers = 100;
constexpr std::size_t kMaxClosedFeatures = 100'000;
constexpr std::size_t kMaxOverlayVertices = 500'000;
constexpr std::size_t kMaxBatchItems = 100'000;  // Requests of MakePaths, or starts of FollowField.
constexpr std::size_t kMaxFieldGoals = 10'000;
constexpr std::size_t kMaxReachTimes = 32;
constexpr std::size_t kMaxMatrixPairs = 250'000;
constexpr std::size_t kMaxSamplePositions = 100'000;
constexpr std::size_t kMaxMobilityEntries = 1000;       // In each list or table.
constexpr std::size_t kMaxSpacedPointsAsked = 200'000;  // At a fixed spacing, along the straight legs.
constexpr std::size_t kMaxUnits = 1000;
constexpr std::size_t kMaxMembers = 1000;  // Of one unit.
constexpr std::size_t kMaxMembersInAll = 20'000;
constexpr double kMaxTimeS = 1e12;  // On the scenario's clock, either side of zero.
constexpr double kMaxWaitS = 1e7;
constexpr std::uint64_t kMaxExpansions = 1'000'000'000;

}  // namespace overland
