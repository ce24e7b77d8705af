// A MakePathRequest, as JSON or binary, through decoding and validation.
#include <cmath>

#include "engine/wire/codec.h"
#include "engine/wire/read_request.h"
#include "tests/fuzz/fuzzing.h"

using namespace overland;
using namespace overland::test;

namespace {

void require_plannable(const PlanRequest& plan) {
  require_on_earth(plan.start.latitude_deg, plan.start.longitude_deg);
  require_on_earth(plan.goal.latitude_deg, plan.goal.longitude_deg);
  for (const Place& place : plan.via) {
    require_on_earth(place.latitude_deg, place.longitude_deg);
  }
  for (const NumberField& field : number_fields()) {
    const double value = plan.mover.mobility.*field.value;
    require(std::isfinite(value) && value >= 0, "mobility is finite and not negative", field.name);
  }
  const double spacing_m = plan.search.node_spacing_m.value_or(1);
  require(spacing_m >= 0.25 && spacing_m <= 1000, "the spacing is in range");
  require(std::isfinite(plan.search.snap_radius_m + plan.goal_radius_m + plan.path.height_offset_m +
                        plan.start_heading_deg.value_or(0) + plan.search.area_width_m.value_or(0)),
          "options are finite");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes = text_of(data, size);
  v1::MakePathRequest request;
  if (!decode(bytes, bytes.starts_with('{') ? Encoding::kJson : Encoding::kBinary, request)) {
    return 0;
  }
  const auto plan = attempt([&]() -> Reply<PlanRequest> {
    PlanRequest read = read_plan_request(request, *sample_worlds().find(request.world()));
    check_plan_request(read);
    return read;
  });
  if (plan) {
    require_plannable(*plan);
  } else {
    require(plan.error().code() != Code::kInternal, "a refusal blames the request", plan.error().message());
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

// Seeds are JSON, to be read, but changing bytes of the binary form reaches odd numbers far sooner.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  if (seed % 2 == 0 && text_of(data, size).starts_with('{')) {
    const auto binary = json_to_binary(text_of(data, size), *v1::MakePathRequest::descriptor());
    if (binary && binary->size() <= max_size) {
      size = binary->copy(reinterpret_cast<char*>(data), max_size);
    }
  }
  return LLVMFuzzerMutate(data, size, max_size);
}
