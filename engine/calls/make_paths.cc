#include "engine/calls/make_paths.h"

#include <chrono>

#include "engine/calls/make_path.h"
#include "engine/validation/limits.h"
#include "engine/validation/request_path.h"
#include "engine/wire/write_result.h"

namespace overland {
namespace {

constexpr auto kProgressInterval = std::chrono::milliseconds(100);

}  // namespace

Reply<void> make_paths(const v1::MakePathsRequest& request, Work& /*work*/,
                       Stream<v1::MakePathsResponse> stream) {
  stream.for_each(request.requests_size(), [&request, stream](std::size_t index, Work& work) -> Reply<void> {
    v1::MakePathsResponse item;
    item.set_index(static_cast<std::uint32_t>(index));
    const v1::MakePathRequest& asked = request.requests(static_cast<int>(index));
    if (auto response = attempt([&] { return Reply<v1::MakePathResponse>(answer_plan(asked, work)); })) {
      *item.mutable_response() = *std::move(response);
    } else {
      write_error(response.error(), *item.mutable_error());
    }
    stream.write(std::move(item));
    return {};
  });
  return {};
}

// A batch replaces older plans before it lists its own, so its items do not replace one another.
void name_batch(const v1::MakePathsRequest& request, Call& call) {
  (RequestPath() / "requests").count_at_most(request.requests_size(), kMaxBatchItems);
  for (const v1::MakePathRequest& item : request.requests()) {
    if (item.replace()) {
      call.interrupt_plans(item.plan_id());
    }
  }
  for (int index = 0; index < request.requests_size(); ++index) {
    // An id that is too long fails its own item.
    if (const std::string& id = request.requests(index).plan_id(); id.size() <= kMaxPlanIdBytes) {
      call.name_item(index, id);
    }
  }
}

Reply<void> watch_path(const v1::WatchPathRequest& request, Work& work,
                       Stream<v1::WatchPathResponse> stream) {
  using Clock = std::chrono::steady_clock;
  (RequestPath() / "request").require(request.has_request(), "the route to plan");
  const Clock::time_point began = Clock::now();
  Clock::time_point due = began + kProgressInterval;
  v1::WatchPathResponse news;
  Work watched = work;
  watched.control.on_progress = [&](const Progress& progress) {
    work.control.on_progress(progress);
    if (const Clock::time_point now = Clock::now(); now >= due && stream.reader_keeps_up()) {
      due = now + kProgressInterval;
      v1::Progress& latest = *news.mutable_progress();
      latest.set_nodes_expanded(std::max(latest.nodes_expanded(), progress.nodes_expanded));
      latest.set_fraction(std::max(latest.fraction(), progress.fraction));
      latest.set_elapsed_ms(std::chrono::duration<double, std::milli>(now - began).count());
      stream.write(news);
    }
  };
  return make_path(request.request(), watched).map([&](v1::MakePathResponse response) {
    *news.mutable_response() = std::move(response);
    stream.write(std::move(news));
  });
}

void name_watched_plan(const v1::WatchPathRequest& request, Call& call) {
  name_plan(request.request(), call);
}

}  // namespace overland
