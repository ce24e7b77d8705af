#include "overland/c.h"

#include <string>
#include <string_view>

#include "base/text.h"
#include "engine/wire/write_result.h"
#include "library/service.h"

namespace overland {
namespace {

Status& last_status() {
  thread_local Status status;
  return status;
}

// Runs a function that gives a Status, and keeps that, or what it throws, for overland_last_error().
template <class Function>
int code_of(const Function& function) noexcept {
  try {
    try {
      last_status() = function();
    } catch (const std::exception&) {
      last_status() = status_of_exception();
    }
  } catch (...) {
    last_status() = Status(Code::kInternal, "unknown fault");  // Short enough to need no memory.
  }
  return static_cast<int>(last_status().code());
}

void require(bool holds, const char* message) {
  if (!holds) {
    throw Refused(Code::kInvalidArgument, message);
  }
}

std::shared_ptr<Service> service_of(const overland_engine* engine) {
  require(engine != nullptr, "engine: got NULL; give what overland_open made");
  return engine->service;
}

// The caller's reply function.
class Recipient {
 public:
  Recipient(overland_reply reply, void* context) : reply_(reply), context_(context) {}

  // Throws if it wants no more, which cancels the call.
  void give_reply(std::string_view bytes) {
    give(std::string(bytes), {});
    if (!wants_more_) {
      throw Refused(Code::kCancelled, "the reply function cancelled the call");
    }
  }

  void give_error(const Status& status, Encoding encoding) {
    v1::Error error;
    write_error(status, error);
    give(encode(error, encoding), status);
  }

  const void* context() const { return context_; }

 private:
  // It takes a string for the sake of the zero byte at its end.
  void give(const std::string& bytes, const Status& status) {
    if (reply_ == nullptr || !wants_more_) {
      return;
    }
    last_status() = status;
    try {
      wants_more_ = reply_(context_, bytes.c_str(), bytes.size()) == 0;
    } catch (...) {
      wants_more_ = false;
    }
  }

  overland_reply reply_;
  void* context_;
  bool wants_more_ = true;
};

Status call(const overland_engine* engine, const char* method, const void* request, std::size_t size,
            Encoding encoding, Recipient recipient) {
  const Reply<void> ended = attempt([&]() -> Reply<void> {
    const std::shared_ptr<Service> service = service_of(engine);
    require(method != nullptr, "method: got NULL; give the name of a call, such as MakePath");
    require(request != nullptr || size == 0, "request: got NULL; give its bytes, or a size of 0");
    const Status status = service->call(
        method, {static_cast<const char*>(request), size}, encoding,
        [&recipient](std::string_view bytes) { recipient.give_reply(bytes); }, recipient.context());
    return status.ok() ? Reply<void>() : tl::unexpected(status);
  });
  if (ended) {
    return {};
  }
  recipient.give_error(ended.error(), encoding);
  return ended.error();
}

Status open(const char* world_file, overland_engine** engine) {
  require(engine != nullptr, "engine: got NULL; give the address of a pointer to fill");
  *engine = nullptr;
  WorldsOptions options;
  if (world_file != nullptr) {
    require(*world_file != '\0', "world_file: got nothing; give a path, or NULL for the sample");
    options.files = {world_file};
  }
  *engine = new overland_engine{
      std::make_shared<Service>(std::make_shared<Engine>(or_throw(Worlds::load(options))))};
  return {};
}

}  // namespace
}  // namespace overland

using overland::Code;
using overland::code_of;
using overland::Encoding;
using overland::Status;

int overland_open(const char* world_file, overland_engine** engine) {
  return code_of([&] { return overland::open(world_file, engine); });
}

int overland_call_json(overland_engine* engine, const char* method, const char* request, overland_reply reply,
                       void* context) {
  const std::string_view json = request == nullptr || overland::trimmed(request).empty() ? "{}" : request;
  return code_of([&] {
    return overland::call(engine, method, json.data(), json.size(), Encoding::kJson, {reply, context});
  });
}

int overland_call(overland_engine* engine, const char* method, const void* request, size_t size,
                  overland_reply reply, void* context) {
  return code_of(
      [&] { return overland::call(engine, method, request, size, Encoding::kBinary, {reply, context}); });
}

int overland_cancel(overland_engine* engine, const void* context) {
  return code_of([&] {
    return overland::service_of(engine)->cancel(context)
               ? Status()
               : Status(Code::kNotFound, "no call under way has this context");
  });
}

void overland_close(overland_engine* engine) {
  if (engine != nullptr) {
    engine->service->cancel_all();
    delete engine;
  }
}

const char* overland_last_error() { return overland::last_status().message().c_str(); }

const char* overland_version() { return OVERLAND_VERSION; }
