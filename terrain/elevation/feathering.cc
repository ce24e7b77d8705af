#include "terrain/elevation/feathering.h"

#include <cmath>
#include <numbers>

#include "terrain/elevation/page.h"

namespace overland {
namespace {

constexpr float kDiagonal = std::numbers::sqrt2_v<float>;
constexpr float kFarCells = 1e6F;

// From each cell to the nearest that has a height, by straight and diagonal steps.
Cells<float> distances_to_ground(const Cells<float>& cells) {
  Cells<float> away(cells.window.grown(1), kFarCells);
  const Window& window = cells.window;
  const auto relax = [&](int c, int r, int back) {
    away.at(c, r) =
        std::isnan(cells.at(c, r))
            ? std::min({away.at(c, r), away.at(c + back, r) + 1, away.at(c, r + back) + 1,
                        away.at(c - 1, r + back) + kDiagonal, away.at(c + 1, r + back) + kDiagonal})
            : 0;
  };
  window.for_each([&](int c, int r) { relax(c, r, -1); });
  window.for_each([&](int c, int r) {
    relax(window.column + window.end_column() - 1 - c, window.row + window.end_row() - 1 - r, 1);
  });
  return away;
}

bool is_on_rim(const Cells<float>& away, int c, int r) {
  return away.at(c, r) == 0 &&
         away.at(c - 1, r) + away.at(c + 1, r) + away.at(c, r - 1) + away.at(c, r + 1) > 0;
}

// Running sums, which give the mean over any window in constant time.
class Means {
 public:
  explicit Means(const Cells<float>& cells) : window_(cells.window), sums_(cells.window.grown(1), {}) {
    window_.for_each([&](int c, int r) {
      const bool known = !std::isnan(cells.at(c, r));
      const Sum own{known ? cells.at(c, r) : 0.0, known ? 1 : 0};
      sums_.at(c, r) = own + sums_.at(c - 1, r) + sums_.at(c, r - 1) - sums_.at(c - 1, r - 1);
    });
  }

  // Of the cells that are not NaN. Zero if there are none.
  float over(const Window& window) const {
    const Window w = window.within(window_).moved(-1, -1);
    const Sum sum = sums_.at(w.end_column(), w.end_row()) + sums_.at(w.column, w.row) -
                    sums_.at(w.column, w.end_row()) - sums_.at(w.end_column(), w.row);
    return sum.count == 0 ? 0 : static_cast<float>(sum.total / sum.count);
  }

 private:
  struct Sum {
    double total = 0;
    int count = 0;
    Sum operator+(Sum other) const { return {total + other.total, count + other.count}; }
    Sum operator-(Sum other) const { return {total - other.total, count - other.count}; }
  };

  Window window_;
  Cells<Sum> sums_;
};

// How far the finer ground is above the coarser, along the finer's rim.
Cells<float> rim_steps(const Cells<float>& cells, const Cells<float>& away, const Cells<float>& below) {
  Cells<float> steps(cells.window, kVoidCell);
  cells.window.grown(-1).for_each([&](int c, int r) {
    if (!is_on_rim(away, c, r)) {
      return;
    }
    float coarse_m = below.at(c, r);
    // Where two sheets only abut, the coarser starts at the next cell.
    for (const float next :
         {below.at(c - 1, r), below.at(c + 1, r), below.at(c, r - 1), below.at(c, r + 1)}) {
      if (std::isnan(coarse_m)) {
        coarse_m = next;
      }
    }
    steps.at(c, r) = cells.at(c, r) - coarse_m;
  });
  return steps;
}

}  // namespace

Cells<float> add_apron(Cells<float>& cells, const Window& part, int width_cells,
                       const CoarserHeights& coarser) {
  const auto width = static_cast<float>(width_cells);
  const Cells<float> away = distances_to_ground(cells);
  const auto in_apron = [&](int c, int r) {
    return part.contains(c, r) && away.at(c, r) > 0 && away.at(c, r) <= width;
  };
  std::vector<CellPoint> wanted;
  const Window inner = cells.window.grown(-1);
  cells.window.for_each([&](int c, int r) {
    if (in_apron(c, r) || away.at(c, r) == 1 || (inner.contains(c, r) && is_on_rim(away, c, r))) {
      wanted.push_back({1.0 * c, 1.0 * r});
    }
  });
  Cells<float> below(cells.window, kVoidCell);
  const std::vector<float> heights = coarser(wanted);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    below.at(static_cast<int>(wanted[i].column), static_cast<int>(wanted[i].row)) = heights[i];
  }

  const Means steps(rim_steps(cells, away, below));
  Cells<float> weights(part, 1);
  part.for_each([&](int c, int r) {
    // The weight is still 1 beside the rim, and 0 a diagonal step before the apron ends.
    weights.at(c, r) = std::clamp((width - kDiagonal - away.at(c, r)) / (width - 2 * kDiagonal), 0.0F, 1.0F);
    if (!in_apron(c, r) || std::isnan(below.at(c, r))) {
      return;
    }
    // The further from the rim, the more of it is averaged, so the apron grows smoother outwards.
    const int reach = std::min(width_cells, static_cast<int>(2 * away.at(c, r)) - 1);
    cells.at(c, r) = below.at(c, r) + steps.over(Window{c, r, 1, 1}.grown(reach));
  });
  return weights;
}

}  // namespace overland
