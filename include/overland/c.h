/* Every call of the Overland service, inside your own process, for C99 or any language that can call C.
 * Link with Overland::c from find_package(Overland), or with what `pkg-config --libs overland` gives.
 *
 * Each int is a gRPC status code: 0 is OK. Every function is thread-safe, and none lets an exception out.
 * Text is UTF-8. A program built against this header runs with every later liboverland.so.1.
 */
#ifndef OVERLAND_C_H_
#define OVERLAND_C_H_

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this is C. */

/* A loaded world, with its caches and a worker thread for each core. */
typedef struct overland_engine overland_engine;

/* Called for each reply, or once with an Error. Anything but 0 cancels the call, and it is not called again.
 *
 * It runs on the thread that made the call, and may make calls itself. `data` lasts until it returns, and is
 * followed by a zero byte that `size` does not count. A stream that fails midway has its Error after its
 * replies. It is an Error exactly if overland_last_error() is not empty. */
typedef int (*overland_reply)(void* context, const void* data, size_t size);

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

/* Loads a world file, or with NULL the built-in sample. Its elevation files must stay in place while the
 * engine lives. On failure `*engine` is NULL. */
int overland_open(const char* world_file, overland_engine** engine);

/* Makes a call of overland.v1.PathPlannerService, such as "MakePath", and returns when it has ended. The
 * request and each reply are JSON, as over HTTP. A NULL request is an empty one, and a NULL `reply` drops the
 * replies. */
int overland_call_json(overland_engine* engine, const char* method, const char* request, overland_reply reply,
                       void* context);

/* The same, with the request and each reply as Protobuf bytes. */
int overland_call(overland_engine* engine, const char* method, const void* request, size_t size,
                  overland_reply reply, void* context);

/* Cancels the calls under way that were given this context. They soon return 1, CANCELLED. Gives 5,
 * NOT_FOUND, if there are none: it is not remembered for calls that come later. */
int overland_cancel(overland_engine* engine, const void* context);

/* Cancels the calls under way, and frees the engine once they have returned. No call may begin after this.
 * NULL is allowed. */
void overland_close(overland_engine* engine);

/* Why this thread's last function with a status failed, naming the place and the mend; or "" if it did not.
 * The text lasts until the thread's next such function. */
const char* overland_last_error(void);

/* The release of the library that is running, such as "0.1.0". */
const char* overland_version(void);

#ifdef __cplusplus
}
#endif

#endif /* OVERLAND_C_H_ */
