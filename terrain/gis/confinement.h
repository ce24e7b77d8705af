#pragma once

#include <cpl_conv.h>

#include <list>

namespace overland {

// While one lives, GDAL reads only local files on this thread, and with the options that we rely on. Other
// threads, which may be those of a program that uses GDAL itself, keep its settings and the network. They may
// nest.
//
// PROJ's download of grids has one switch for the whole process. If that is on, it is off while any thread is
// confined.
class Confinement {
 public:
  Confinement();
  ~Confinement();
  Confinement(const Confinement&) = delete;
  Confinement& operator=(const Confinement&) = delete;

  static bool holds_this_thread();

  // The error for whatever is refused.
  static constexpr const char* kNoNetwork = "it refers to the network, and Overland reads only local files";

 private:
  std::list<CPLConfigOptionSetter> options_;
};

}  // namespace overland
