#include "cli/watch.h"

#include <fmt/core.h>

#include "cli/progress_line.h"
#include "overland/v1/fleet.pb.h"

namespace overland {

Reply<v1::MakePathResponse> plan_with_progress(Client& client, const v1::MakePathRequest& request) {
  v1::WatchPathRequest watch;
  *watch.mutable_request() = request;
  ProgressLine line;
  v1::MakePathResponse response;
  const Status status =
      client.stream<v1::WatchPathResponse>("WatchPath", watch, [&](v1::WatchPathResponse& news) {
        if (news.has_response()) {
          response = std::move(*news.mutable_response());
          return;
        }
        const v1::Progress& progress = news.progress();
        line.show(fmt::format("planning: {:.1f} million nodes",
                              static_cast<double>(progress.nodes_expanded()) / 1e6),
                  progress.fraction() > 0 ? std::optional(progress.fraction()) : std::nullopt);
      });
  return status.ok() ? Reply<v1::MakePathResponse>(std::move(response)) : tl::unexpected(status);
}

}  // namespace overland
