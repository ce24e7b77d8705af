#pragma once

#include <string>

namespace overland {

// Rewrites two things that editors save and libosmium does not know: `action="delete"` on an object becomes
// `visible="false"`, and an `<osm>` element with no version gets one. The text must not end inside an
// element.
void standardise_osm_xml(std::string& text);

}  // namespace overland
