#pragma once

#include <vector>

#include "base/buffer_pool.h"
#include "planner/alternatives/search_tree.h"

namespace overland {

// A plateau is a stretch that lies both on the best way from the start to its far end, and on the best way
// from its near end to the goal (Camvit's choice routing; Abraham and others, "Alternative routes in road
// networks"). The best route along a long plateau makes no needless detour: no part of it that is shorter
// than the plateau can be bettered.
struct Plateau {
  Cost extra = 0;  // What that route costs over the best.
  double length_m = 0;
  std::uint32_t end = 0;  // For Plateaus to find it by.
};

// A search back from the goal, on which an arc costs what it wastes. A node's label is then what the best
// route through it costs over the best of all, and is the same all along a plateau. A Graph for BestFirst.
class Plateaus {
 public:
  // The tree must outlive this, and have grown to `best` plus `most_extra`. Throws Interrupted or Failure.
  Plateaus(SearchTree& tree, Cost best, Cost most_extra, SearchBudget& budget);
  Plateaus(const Plateaus&) = delete;
  Plateaus& operator=(const Plateaus&) = delete;

  // In an order that does not depend on how the tree numbers its nodes. Empty if the budget ran out.
  std::vector<Plateau> longer_than(double length_m) const;

  // Empty where that is on a road.
  std::optional<PlanePoint> middle_off_road(const Plateau& plateau) const;
  // Its grid nodes may have no heights.
  Route route_along(const Plateau& plateau, const Endpoint& start, const Endpoint& goal) const;

  Cost& label(NodeIndex visit) { return visits_[visit].extra; }
  std::size_t expand(std::span<QueueEntry> entries, BucketQueue& queue);
  static std::uint64_t nodes_created() { return 0; }  // They are the tree's.
  std::size_t memory_bytes() const { return tree_.memory_bytes() + visits_.capacity() * sizeof(Visit); }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  // A node that some route within the limit passes, with its neighbours on the best such route.
  struct Visit {
    NodeIndex node = 0;
    Cost extra = kNever;
    std::uint32_t before = kNone;
    std::uint32_t after = kNone;
  };

  // Which visit each of the tree's nodes has. It is left as it was found, so that it need not be cleared.
  struct VisitNumbers {
    std::vector<std::uint32_t> of_node;
  };
  class Numbering {
   public:
    explicit Numbering(std::vector<Visit>& visits) : visits_(visits) {}
    Numbering(const Numbering&) = delete;
    Numbering& operator=(const Numbering&) = delete;
    ~Numbering();

    std::uint32_t visit_of(NodeIndex node);

   private:
    std::vector<Visit>& visits_;
    Pooled<VisitNumbers> numbers_;
  };

  bool comes_first(std::uint32_t a, std::uint32_t b) const;
  bool continues_plateau(const Visit& visit) const;
  PlanePoint position(std::uint32_t visit) const { return tree_.place(visits_[visit].node).at; }

  SearchTree& tree_;
  Cost most_extra_;
  bool is_complete_ = false;
  std::vector<Visit> visits_;
  Numbering numbering_{visits_};
  std::vector<SearchTree::WayIn> ways_;
};

}  // namespace overland
