#include "engine/validation/status.h"

#include <array>
#include <new>

#include "base/control.h"
#include "base/text.h"

namespace overland {
namespace {

// gRPC's trailers hold 8 KiB, and a byte outside ASCII takes three there.
constexpr std::size_t kMaxMessageBytes = 2000;

bool continues_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

// Keeps both ends, since the field comes first and the mend last.
std::string shortened(std::string text) {
  if (text.size() <= kMaxMessageBytes) {
    return text;
  }
  std::size_t head = kMaxMessageBytes / 2;
  std::size_t tail = text.size() - head;
  while (continues_a_character(text[head])) {
    --head;
  }
  while (continues_a_character(text[tail])) {
    ++tail;
  }
  return text.replace(head, tail - head, "...");
}

Code code_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::kBadInput:
      return Code::kInvalidArgument;
    case ErrorKind::kOverLimit:
      return Code::kResourceExhausted;
    case ErrorKind::kUnreadable:
      return Code::kDataLoss;
    case ErrorKind::kBadMetric:
      break;
  }
  return Code::kInternal;
}

}  // namespace

std::string_view name_of(Code code) {
  static constexpr std::array<std::string_view, 17> kNames = {
      "OK",        "CANCELLED",      "UNKNOWN",           "INVALID_ARGUMENT",   "DEADLINE_EXCEEDED",
      "NOT_FOUND", "ALREADY_EXISTS", "PERMISSION_DENIED", "RESOURCE_EXHAUSTED", "FAILED_PRECONDITION",
      "ABORTED",   "OUT_OF_RANGE",   "UNIMPLEMENTED",     "INTERNAL",           "UNAVAILABLE",
      "DATA_LOSS", "UNAUTHENTICATED"};
  const auto index = static_cast<std::size_t>(code);
  return index < kNames.size() ? kNames[index] : "UNKNOWN";
}

Status::Status(Code code, std::string_view message) : code_(code), message_(shortened(valid_utf8(message))) {}

Status::Status(const Error& error) : Status(code_of(error.kind), error.message) {}

Status status_of_exception() {
  try {
    throw;
  } catch (const Refused& refused) {
    return refused.status();
  } catch (const Failure& failure) {
    return Status(failure.error());
  } catch (const Interrupted&) {
    return {Code::kCancelled, "the call was stopped"};
  } catch (const std::bad_alloc&) {
    return {Code::kResourceExhausted, "the server ran out of memory"};
  } catch (const std::exception& fault) {
    return {Code::kInternal, fault.what()};
  }
}

}  // namespace overland
