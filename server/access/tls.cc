#include "server/access/tls.h"

#include <fmt/format.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <memory>

#include "base/text.h"

namespace overland {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

Owned<BIO> reader_of(const std::string& pem) {
  return {BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free_all};
}

[[noreturn]] void refuse(const std::filesystem::path& file, std::string_view problem) {
  throw Failure(ErrorKind::kBadInput, fmt::format("{}: {}", file.string(), problem));
}

Owned<X509> parse_certificate(const std::string& pem, const std::filesystem::path& file) {
  Owned<X509> certificate(PEM_read_bio_X509(reader_of(pem).get(), nullptr, nullptr, nullptr), X509_free);
  if (!certificate) {
    refuse(file, "no certificate; give a PEM file that has a BEGIN CERTIFICATE line");
  }
  return certificate;
}

Owned<EVP_PKEY> parse_key(const std::string& pem, const std::filesystem::path& file) {
  // OpenSSL would otherwise ask for a passphrase at the terminal.
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  Owned<EVP_PKEY> key(PEM_read_bio_PrivateKey(reader_of(pem).get(), nullptr, no_passphrase, nullptr),
                      EVP_PKEY_free);
  if (!key) {
    refuse(file, "no private key; give a PEM file with no passphrase");
  }
  return key;
}

}  // namespace

Expected<Tls> Tls::read(const TlsFiles& files) try {
  if (files.certificate.empty() != files.key.empty()) {
    return bad_input("a certificate and its key go together; give both --tls-cert and --tls-key");
  }
  Tls tls;
  if (!files.certificate.empty()) {
    tls.certificate = read_text_file(files.certificate);
    tls.key = read_text_file(files.key);
    const Owned<X509> certificate = parse_certificate(tls.certificate, files.certificate);
    if (X509_check_private_key(certificate.get(), parse_key(tls.key, files.key).get()) != 1) {
      refuse(files.key, "this is not the key of " + files.certificate.string());
    }
  }
  if (!files.authority.empty()) {
    tls.authority = read_text_file(files.authority);
    parse_certificate(tls.authority, files.authority);
  }
  return tls;
} catch (const Failure& failure) {
  return tl::unexpected(failure.error());
}

std::string subject_of(const std::string& certificate) {
  const Owned<X509> parsed(PEM_read_bio_X509(reader_of(certificate).get(), nullptr, nullptr, nullptr),
                           X509_free);
  return parsed ? subject_of(*parsed) : "";
}

std::string subject_of(const X509& certificate) {
  const Owned<BIO> writer(BIO_new(BIO_s_mem()), BIO_free_all);
  if (X509_NAME_print_ex(writer.get(), X509_get_subject_name(&certificate), 0, XN_FLAG_RFC2253) <= 0) {
    return {};
  }
  char* text = nullptr;
  const long size = BIO_get_mem_data(writer.get(), &text);
  return {text, static_cast<std::size_t>(size)};
}

}  // namespace overland
