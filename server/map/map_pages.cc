#include "server/map/map_pages.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/embedded_file.h"
#include "base/text.h"
#include "engine/dispatch/dispatcher.h"
#include "engine/formats/route_formats.h"
#include "engine/wire/codec.h"
#include "engine/wire/read_position.h"
#include "engine/wire/read_request.h"
#include "engine/wire/typed_position.h"
#include "planner/going.h"
#include "server/map/first_journey.h"
#include "server/map/layers.h"
#include "terrain/geo/positions.h"

namespace overland {
namespace {

// The page loads nothing from elsewhere and runs no script but its files, whatever a feature is named.
constexpr const char* kContentPolicy = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'";

std::string percent_decoded(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    unsigned char byte = text.front() == '+' ? ' ' : text.front();
    const std::string_view digits = text.substr(1, 2);
    const bool escaped = byte == '%' && digits.size() == 2 &&
                         std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    plain += static_cast<char>(byte);
    text.remove_prefix(escaped ? 3 : 1);
  }
  return plain;
}

// Empty if the query has none of that name.
std::string parameter(const PageContext& context, std::string_view name) {
  const std::string query = '&' + context.request.query;
  const std::size_t key = query.find(fmt::format("&{}=", name));
  if (key == std::string::npos) {
    return "";
  }
  const std::string_view rest = std::string_view(query).substr(key + name.size() + 2);
  return percent_decoded(rest.substr(0, rest.find('&')));
}

// What follows "/map/LAYER/".
std::string_view subject_of(const PageContext& context) {
  const std::string_view path = context.request.path;
  return path.substr(path.find('/', std::string_view("/map/").size()) + 1);
}

Worlds::Pinned world_of(const PageContext& context) {
  return context.dispatcher.engine().worlds().find(parameter(context, "world"));
}

// The page puts the world's version in a tile's address, so that a browser never shows an old one's tile.
HttpResponse tile_response(const char* content_type, std::string body) {
  return {.content_type = content_type,
          .body = std::move(body),
          .headers = {{"Cache-Control", "private, max-age=3600"}}};
}

HttpResponse asset(const PageContext& context) {
  static const std::map<std::string_view, const char*> types = {{".css", "text/css; charset=utf-8"},
                                                                {".html", "text/html; charset=utf-8"},
                                                                {".js", "text/javascript; charset=utf-8"},
                                                                {".svg", "image/svg+xml"}};
  const std::string_view path = context.request.path;
  const std::string_view name = path == "/" ? "index.html" : subject_of(context);
  const auto found = std::ranges::find(map_files(), name, &EmbeddedFile::name);
  if (found == map_files().end()) {
    throw Refused(Code::kNotFound, fmt::format("there is nothing at {}", path));
  }
  return {.content_type = types.at(name.substr(name.rfind('.'))),
          .body = std::string(found->content),
          .headers = {{"Content-Security-Policy", kContentPolicy}, {"Cache-Control", "no-cache"}}};
}

HttpResponse relief(const PageContext& context) {
  const MapTile tile = MapTile::parse(subject_of(context));
  return tile_response("image/png", draw_relief(*world_of(context)->world, tile, context.control).to_png());
}

HttpResponse features(const PageContext& context) {
  const MapTile tile = MapTile::parse(subject_of(context));
  return tile_response("application/json", list_features(*world_of(context)->world, tile, context.control));
}

// What a layer that depends on a mover is asked for.
struct MoverTile {
  explicit MoverTile(const PageContext& context)
      : tile(MapTile::parse(subject_of(context))), served(world_of(context)) {
    or_throw(decode(parameter(context, "request"), Encoding::kJson, request));
  }

  Mover mover() const { return read_mover(request, *served, RequestPath()); }

  MapTile tile;
  Worlds::Pinned served;
  v1::MakePathRequest request;
};

// Never cached: a reload can change a profile without changing the world's version.
HttpResponse uncached(const Picture& picture) {
  return {.content_type = "image/png", .body = picture.to_png()};
}

HttpResponse barred(const PageContext& context) {
  const MoverTile asked(context);
  return uncached(draw_barred_ground(*asked.served, asked.mover(), asked.tile, context.control));
}

HttpResponse going(const PageContext& context) {
  MoverTile asked(context);
  const ServedWorld& served = *asked.served;
  const Mover mover = asked.mover();
  asked.request.clear_conditions();
  const double slow_below_kmh = usual_slow_below_kmh(*served.world, served.metrics, asked.mover());
  return uncached(draw_going(served, mover, slow_below_kmh, asked.tile, context.control));
}

HttpResponse view(const PageContext& context) {
  const MoverTile asked(context);
  Mover mover = asked.mover();
  context.dispatcher.engine().views().add_to(mover, *asked.served->world, context.control);
  return uncached(draw_view(*asked.served->world, mover, asked.tile, context.control));
}

HttpResponse journey(const PageContext& context) {
  const Worlds::Pinned served = world_of(context);
  const Mover mover = checked_mover({}, served->profiles, *served->world, RequestPath());
  const auto [start, goal] = first_journey(*served->world, mover.mobility);
  return {.body = fmt::format("[[{:.6f},{:.6f}],[{:.6f},{:.6f}]]", start.latitude_deg, start.longitude_deg,
                              goal.latitude_deg, goal.longitude_deg)};
}

// Takes any text that the command line takes as a position, and gives [latitude, longitude], with the height
// after them if the text has one.
HttpResponse place(const PageContext& context) {
  const Place found =
      read_position(position_from(parameter(context, "text")), *world_of(context), RequestPath());
  const std::string height = found.height_m ? fmt::format(",{:.3f}", *found.height_m) : "";
  return {.body = fmt::format("[{:.8f},{:.8f}{}]", found.latitude_deg, found.longitude_deg, height)};
}

HttpResponse grid_reference(const PageContext& context) {
  return {.body = fmt::format("\"{}\"", to_mgrs(or_throw(parse_position(parameter(context, "at")))))};
}

// Takes a MakePathResponse, and gives the file that `overland route -o` would write.
HttpResponse route_file(const PageContext& context) {
  const RouteFormat& format = route_format_for(subject_of(context));
  // The parsed route and the file made of it are each no larger than this JSON.
  const Lease room = context.dispatcher.engine().memory().make_room(2 * context.request.body.size());
  v1::MakePathResponse response;
  or_throw(decode(context.request.body, Encoding::kJson, response));
  (RequestPath() / "path").require(response.path().points_size() > 0, "a response that has a route");
  return {.content_type = std::string(format.media_type), .body = format.write(response)};
}

// Takes each member's Path as a line of JSON, and gives a file of them all, as `overland march -o` does.
HttpResponse members_file(const PageContext& context) {
  const PathsFormat& format = paths_format_for(subject_of(context));
  const Lease room = context.dispatcher.engine().memory().make_room(2 * context.request.body.size());
  std::vector<NamedPath> paths;
  for (std::string_view rest = trimmed(context.request.body); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    paths.push_back({.name = fmt::format("member {}", paths.size())});
    or_throw(decode(line, Encoding::kJson, paths.back().path));
    (RequestPath() / "points").require(paths.back().path.points_size() > 0, "a member's path on each line");
    rest = trimmed(rest.substr(line.size()));
  }
  return {.content_type = std::string(route_format_for(subject_of(context)).media_type),
          .body = format.write(paths)};
}

}  // namespace

std::vector<Page> map_pages() {
  return {{.path = "/", .handler = asset, .guarded = false},
          {.path = "/map/page/*", .handler = asset, .guarded = false},
          {.path = "/map/relief/*", .handler = relief, .needs_worker = true},
          {.path = "/map/features/*", .handler = features, .needs_worker = true},
          {.path = "/map/barred/*", .handler = barred, .needs_worker = true},
          {.path = "/map/going/*", .handler = going, .needs_worker = true},
          {.path = "/map/view/*", .handler = view, .needs_worker = true},
          {.path = "/map/members/*", .handler = members_file, .needs_worker = true, .takes_body = true},
          {.path = "/map/journey", .handler = journey, .needs_worker = true},
          {.path = "/map/place", .handler = place, .needs_worker = true},
          {.path = "/map/mgrs", .handler = grid_reference},
          {.path = "/map/export/*", .handler = route_file, .needs_worker = true, .takes_body = true}};
}

}  // namespace overland
