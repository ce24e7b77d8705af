#include "cli/signals.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace overland {
namespace {

// A signal handler may touch nothing but these.
sem_t stop_asked;
sem_t reload_asked;
std::atomic<bool> graceful = false;
std::atomic<bool> stopping = false;

void on_stop(int signal) {
  if (!graceful || stopping.exchange(true)) {
    _exit(128 + signal);
  }
  sem_post(&stop_asked);
  sem_post(&reload_asked);
}

void wait_for(sem_t& semaphore) {
  while (sem_wait(&semaphore) != 0) {
  }
}

}  // namespace

void catch_signals() {
  sem_init(&stop_asked, 0, 0);
  sem_init(&reload_asked, 0, 0);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGHUP, [](int) { sem_post(&reload_asked); });
  std::signal(SIGTERM, on_stop);
  std::signal(SIGINT, on_stop);
}

void stop_gracefully_from_now() { graceful = true; }

void wait_for_stop() { wait_for(stop_asked); }

bool wait_for_reload() {
  wait_for(reload_asked);
  while (sem_trywait(&reload_asked) == 0) {
  }
  return !stopping;
}

}  // namespace overland
