#include "engine/calls/put_overlay.h"

#include "engine/engine.h"
#include "engine/wire/read_overlay.h"

namespace overland {

Reply<v1::PutOverlayResponse> put_overlay(const v1::PutOverlayRequest& request, Work& work) {
  const RequestPath top;
  (top / "overlay").require(request.has_overlay(), "an overlay, which may be empty");
  const Worlds::Pinned served = work.engine.worlds().find(request.world());
  std::shared_ptr<const Overlay> overlay = read_overlay(request.overlay(), *served, top / "overlay");
  v1::PutOverlayResponse response;
  response.set_overlay_hash(
      work.engine.overlays().put(overlay ? std::move(overlay) : std::make_shared<Overlay>()));
  return response;
}

}  // namespace overland
