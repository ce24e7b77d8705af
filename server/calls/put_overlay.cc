#include "server/calls/put_overlay.h"

#include <fmt/core.h>

#include "server/service.h"
#include "server/wire/read_overlay.h"

namespace overland {

Reply<v1::PutOverlayResponse> put_overlay(const v1::PutOverlayRequest& request, Work& work) {
  const Field top;
  (top / "overlay").require(request.has_overlay(), "an overlay, which may be empty");
  const Worlds::Pinned served = work.service.worlds().find(request.world());
  std::shared_ptr<const Overlay> overlay = read_overlay(request.overlay(), *served, top / "overlay");
  v1::PutOverlayResponse response;
  response.set_overlay_hash(
      work.service.overlays().put(overlay ? std::move(overlay) : std::make_shared<Overlay>()));
  return response;
}

void use_kept_overlay(const std::string& hash, Service& service, const Field& at, Mover& mover) {
  constexpr std::size_t kHashLetters = 64;
  if (hash.empty()) {
    return;
  }
  const Field field = at / "overlay_hash";
  if (mover.overlay) {
    field.fail("cannot be given with an overlay; give one");
  }
  if (hash.size() != kHashLetters || hash.find_first_not_of("0123456789abcdef") != std::string::npos) {
    field.fail("is not a hash; give what PutOverlay returned");
  }
  mover.overlay = service.overlays().find(hash);
  if (!mover.overlay) {
    throw Refused(
        Code::kFailedPrecondition,
        fmt::format(
            "{}: this server does not have that overlay; send it with PutOverlay, then repeat the request",
            field.path()));
  }
}

}  // namespace overland
