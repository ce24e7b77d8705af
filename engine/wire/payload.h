#pragma once

#include <string>

#include "engine/memory/budget.h"
#include "engine/wire/codec.h"

namespace overland {

// A reply is encoded in two steps, so that its message can be freed before the larger JSON is written.
// Both throw Failure if the budget has no room.

std::string serialize_reply(const google::protobuf::Message& reply, MemoryBudget& memory);

Payload make_payload(std::string binary, const google::protobuf::Descriptor& type, Encoding encoding,
                     MemoryBudget& memory);

}  // namespace overland
