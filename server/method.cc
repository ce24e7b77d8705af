#include "server/method.h"

#include <algorithm>
#include <vector>

#include "server/calls/get_world.h"
#include "server/calls/make_path.h"
#include "server/calls/sample_terrain.h"

namespace overland {

std::span<const Method> methods() {
  static const std::vector<Method> kMethods = {
      unary("MakePath", make_path, name_plan),
      without_worker(unary("Interrupt", interrupt)),
      unary("GetWorld", get_world),
      unary("SampleTerrain", sample_terrain),
  };
  return kMethods;
}

const Method* find_method(std::string_view name) {
  const auto found = std::ranges::find(methods(), name, &Method::name);
  return found == methods().end() ? nullptr : &*found;
}

}  // namespace overland
