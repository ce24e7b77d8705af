#pragma once

#include <filesystem>
#include <string>

#include "base/error.h"

struct x509_st;

namespace overland {

struct TlsFiles {
  std::filesystem::path certificate;  // Ours, followed by any intermediates.
  std::filesystem::path key;
  std::filesystem::path authority;  // Who may have signed the other side's certificate.
};

// The same as PEM text, each empty where there was no file. A server with an authority demands a certificate
// of every client.
struct Tls {
  std::string certificate;
  std::string key;
  std::string authority;

  // Checks that each file holds what it should, and that the key is the certificate's.
  static Expected<Tls> read(const TlsFiles& files);
};

// The subject of a PEM certificate, such as "CN=blue,O=Range". Empty if it is not one.
std::string subject_of(const std::string& certificate);
std::string subject_of(const x509_st& certificate);

}  // namespace overland
