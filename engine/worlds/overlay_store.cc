#include "engine/worlds/overlay_store.h"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <array>
#include <bit>
#include <cstdint>

#include "engine/validation/limits.h"
#include "engine/validation/status.h"

namespace overland {
namespace {

// What an overlay takes beside its numbers: once, and for each zone, id and road.
constexpr std::size_t kEntryBytes = 512;
constexpr std::size_t kPartBytes = 128;

// Writes an overlay as bytes, such that different overlays never give the same bytes.
class Writer {
 public:
  void add(double number) {
    const auto bits = std::bit_cast<std::uint64_t>(number);
    for (int shift = 0; shift < 64; shift += 8) {
      bytes_.push_back(static_cast<unsigned char>(bits >> shift));
    }
  }
  void add(char letter) { bytes_.push_back(static_cast<unsigned char>(letter)); }
  void add(Geocentric point) {
    add(point.x);
    add(point.y);
    add(point.z);
  }
  void add(const Zone& zone) {
    add(zone.cost_factor.value_or(0));
    const auto* buffer = std::get_if<ZoneBuffer>(&zone.shape);
    add(buffer != nullptr ? buffer->radius_m : -1);
    buffer != nullptr ? add(buffer->points) : add(std::get<ZonePolygon>(zone.shape).rings);
  }
  void add(const AddedRoad& road) {
    add(road.points);
    add(road.type);
    add(road.bridge ? 'b' : 'g');
  }
  void add(const Closure& closure) {
    add(closure.what.index() == 0 ? 'z' : 'f');
    std::visit([this](const auto& what) { add(what); }, closure.what);
    add(closure.during.from_s);
    add(closure.during.until_s);
  }
  void add(const Observer& observer) {
    add(observer.viewpoint.surface);
    add(observer.viewpoint.eye_height_m);
    add(observer.viewpoint.range_m);
    add(observer.cost_factor);
  }
  template <std::ranges::range List>
  void add(const List& list) {
    add(static_cast<double>(list.size()));
    for (const auto& item : list) {
      add(item);
    }
  }

  const std::vector<unsigned char>& bytes() const { return bytes_; }

 private:
  std::vector<unsigned char> bytes_;
};

}  // namespace

// Things are torn down at exit in reverse order of starting. OpenSSL is started here, before any worker
// thread, so that it outlasts them.
OverlayStore::OverlayStore(std::size_t budget_bytes) : by_hash_(budget_bytes) {
  OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, nullptr);
}

std::string OverlayStore::put(std::shared_ptr<const Overlay> overlay) {
  Writer content;
  content.add(overlay->zones);
  content.add(overlay->closed_feature_ids);
  content.add(overlay->added_roads);
  // An overlay with no windows or observers keeps the hash that clients may have stored.
  if (!overlay->closures.empty()) {
    content.add('t');
    content.add(overlay->closures);
  }
  if (!overlay->observers.empty()) {
    content.add('o');
    content.add(overlay->observers);
  }
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(content.bytes().data(), content.bytes().size(), digest.data());
  std::string hash = fmt::format("{:02x}", fmt::join(digest, ""));

  const std::size_t parts = overlay->zones.size() + overlay->closures.size() +
                            overlay->closed_feature_ids.size() + overlay->added_roads.size();
  const std::size_t bytes = kEntryBytes + content.bytes().size() + parts * kPartBytes;
  if (bytes > by_hash_.budget_bytes()) {
    throw Refused(
        Code::kResourceExhausted,
        fmt::format("overlay: takes {} MB, over the {} MB that the server's memory budget leaves for "
                    "overlays; send it with each request",
                    bytes / kBytesPerMb + 1, by_hash_.budget_bytes() / kBytesPerMb));
  }
  const std::scoped_lock lock(mutex_);
  by_hash_.insert(hash, std::move(overlay), bytes);
  by_hash_.trim();
  return hash;
}

std::shared_ptr<const Overlay> OverlayStore::find(const std::string& hash) {
  const std::scoped_lock lock(mutex_);
  const auto* overlay = by_hash_.find(hash);
  return overlay != nullptr ? *overlay : nullptr;
}

}  // namespace overland
