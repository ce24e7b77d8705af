// For tests of what reaches the network.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <string>
#include <thread>

namespace overland::test {

// Counts the connections made to a port of its own on loopback.
class Listener {
 public:
  Listener() : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    address_.sin_family = AF_INET;
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof(address_);
    auto* const address = reinterpret_cast<sockaddr*>(&address_);
    EXPECT_EQ(bind(socket_, address, size) + listen(socket_, 16) + getsockname(socket_, address, &size), 0);
    thread_ = std::thread([this] {
      for (int client = 0; (client = accept(socket_, nullptr, nullptr)) >= 0; close(client)) {
        ++calls_;
      }
    });
  }
  ~Listener() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  std::string url() const { return fmt::format("http://127.0.0.1:{}/a.tif", ntohs(address_.sin_port)); }
  int calls() const { return calls_; }

 private:
  int socket_;
  sockaddr_in address_{};
  std::atomic<int> calls_ = 0;
  std::thread thread_;
};

// A raster whose cells are all in `source`.
inline std::string vrt_of(const std::string& source) {
  return fmt::format(R"(<VRTDataset rasterXSize="9" rasterYSize="9"><SRS>EPSG:32632</SRS>
      <GeoTransform>500000,10,0,5200000,0,-10</GeoTransform><VRTRasterBand dataType="Float32" band="1">
      <SimpleSource><SourceFilename>{}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>)",
                     source);
}

}  // namespace overland::test
