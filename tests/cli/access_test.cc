// HTTP, and who may call over either transport.
#include <gmock/gmock.h>

#include <csignal>

#include "overland/v1/world.pb.h"
#include "tests/cli/sample_calls.h"

namespace overland::test {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

std::string json_of(const v1::MakePathRequest& request) { return encode(request, Encoding::kJson); }

std::string post(const Server& server, const std::string& method, std::string_view body,
                 const Arguments& more = {}) {
  return curl(Arguments{server.url() + "/v1/" + method, "--data-binary", "@-"} + more, body);
}

Status get_world(const Server& server, GrpcClientOptions options) {
  options.retries = false;
  const auto reply =
      client_of(server, options)->call<v1::GetWorldResponse>("GetWorld", v1::GetWorldRequest());
  return reply ? Status() : reply.error();
}

TEST(Http, GivesThePathThatGrpcGives) {
  const Server server;
  const std::vector<std::string> reply = lines_of(post(server, "MakePath", json_of(village_to_farm())));
  ASSERT_EQ(reply.at(1), "200");
  v1::MakePathResponse over_http;
  or_throw(decode(reply[0], Encoding::kJson, over_http));
  const auto over_grpc = client_of(server)->call<v1::MakePathResponse>("MakePath", village_to_farm()).value();
  ASSERT_TRUE(over_grpc.has_path());
  EXPECT_TRUE(over_http.path().SerializeAsString() == over_grpc.path().SerializeAsString());

  await_metric(server, R"(overland_calls_total{code="OK",method="MakePath"} 2)");
  await_metric(server, R"(overland_plans_total{outcome="OUTCOME_FOUND"} 2)");
}

TEST(Http, AStreamIsOneObjectALineAndLeavesTheConnectionUsable) {
  const Server server;
  const std::string batch = R"({"requests": [)" + json_of(village_to_farm()) + ", {}]}";
  const std::string url = server.url() + "/v1/MakePaths";
  const auto found = HasSubstr("OUTCOME_FOUND");
  const auto refused = StartsWith(R"({"index":1,"error":{"code":3)");
  EXPECT_THAT(lines_of(curl({url, url, "-d", batch, "-w", "%{num_connects}\n"})),
              UnorderedElementsAre(found, refused, "1", found, refused, "0"));
  EXPECT_THAT(lines_of(curl({url, "-d", batch, "--http1.0"})), UnorderedElementsAre(found, refused, "200"));
  await_metric(server, R"(overland_calls_total{code="OK",method="MakePaths"} 3)");
  EXPECT_THAT(curl({server.url() + "/metrics"}), testing::Not(HasSubstr("OUTCOME_FOUND")));
}

TEST(Http, MistakesGetTheirStatusAndAMessage) {
  const Server server;
  EXPECT_THAT(post(server, "MakePath", "{}"),
              AllOf(StartsWith(R"({"error":{"code":3,"message":"start: )"), EndsWith("400")));
  EXPECT_THAT(post(server, "MakePath", "{\"start\": \xFF"), EndsWith("400"));
  EXPECT_THAT(post(server, "MakeTea", "{}"), AllOf(HasSubstr("MakePath"), EndsWith("404")));
  EXPECT_THAT(curl({server.url() + "/v1/MakePath"}), EndsWith("405"));
  EXPECT_THAT(post(server, "GetWorld", "{}", {"-H", "Content-Length: 40000000"}),
              HasSubstr("limit of 32 MB"));
  EXPECT_THAT(post(server, "GetWorld", "{}", {"-H", "X-Long: " + std::string(40'000, 'x')}), EndsWith("400"));
}

TEST(Http, TakesRequestsAsClientsSendThem) {
  const Server server;
  const std::string padded = "{" + std::string(2'000'000, ' ') + "}";
  for (const Arguments& style : {Arguments{"-H", "Expect: 100-continue"}, Arguments{"-H", "Expect:"},
                                 Arguments{"-H", "Transfer-Encoding: chunked"}, Arguments{"--http1.0"}}) {
    EXPECT_THAT(post(server, "GetWorld", padded, style), EndsWith("}\n200")) << style.back();
  }
  EXPECT_THAT(post(server, "GetWorld", ""), EndsWith("}\n200"));
  const std::string health = server.url() + "/healthz";
  EXPECT_EQ(curl({health, health, "-w", "%{num_connects}"}), "ok\n1ok\n0");
}

TEST(Http, AClosedConnectionCancelsItsPlan) {
  Server server;
  const Process client(
      {"curl", "-s", "--noproxy", "*", server.url() + "/v1/MakePath", "-d", json_of(very_long_plan())});
  await_metric(server, "overland_jobs_running 1");
  client.signal(SIGKILL);
  server.await_log(R"("code":"CANCELLED")");
  await_metric(server, "overland_jobs_running 0");
}

TEST(Http, ACallThatOutlastsTheDrainIsStillAnswered) {
  Server server({"--drain-seconds", "0"});
  Process client(
      {"curl", "-s", "--noproxy", "*", server.url() + "/v1/MakePath", "-d", json_of(very_long_plan())});
  await_metric(server, "overland_jobs_running 1");
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait(), 0);
  client.wait();
  EXPECT_THAT(client.output(), HasSubstr(R"("code":14)"));
}

TEST(Http, AnotherSitesPageIsTurnedAway) {
  const Server server({"--http-host", "maps.example"});
  for (const char* header : {"Origin: http://other.example", "Origin: null", "Origin: http://127.0.0.1:1",
                             "Sec-Fetch-Site: cross-site", "Host: rebound.example"}) {
    EXPECT_THAT(post(server, "GetWorld", "{}", {"-H", header}), EndsWith("403")) << header;
    EXPECT_THAT(curl({server.url() + "/metrics", "-H", header}), EndsWith("403")) << header;
  }
  for (const std::string& header :
       Arguments{"Origin: " + server.url(), "Host: localhost:80", "Host: Maps.Example:80"}) {
    EXPECT_THAT(post(server, "GetWorld", "{}", {"-H", header}), EndsWith("200")) << header;
  }
}

TEST(Tokens, GuardBothTransportsButNotHealth) {
  const Scratch folder;
  Server server({"--tokens", folder.write("tokens", "blue 0123456789abcdef\n")});
  EXPECT_EQ(get_world(server, {}).code(), Code::kUnauthenticated);
  EXPECT_EQ(get_world(server, {.token = "0123456789abcdeg"}).code(), Code::kUnauthenticated);
  EXPECT_TRUE(get_world(server, {.token = "0123456789abcdef"}).ok());
  EXPECT_EQ(
      run_overland({"inspect", "--server", server.address()}, {}, {"OVERLAND_TOKEN=0123456789abcdef"}).status,
      0);

  EXPECT_THAT(post(server, "GetWorld", "{}"), EndsWith("401"));
  EXPECT_THAT(curl({server.url() + "/metrics"}), EndsWith("401"));
  EXPECT_THAT(post(server, "GetWorld", "{}", {"--oauth2-bearer", "0123456789abcdef"}), EndsWith("200"));

  EXPECT_EQ(curl({server.url() + "/healthz"}), "ok\n200");
  EXPECT_EQ(run_overland({"health", "--server", server.address()}).status, 0);
  server.await_log(R"("caller":"blue")", 3);
  EXPECT_EQ(server.errors().find("0123456789"), std::string::npos);
}

// Each certificate is its own authority.
class TlsTest : public ::testing::Test {
 protected:
  struct Identity {
    std::string certificate;
    std::string key;
  };

  Identity make_identity(const std::string& name) const {
    Identity made{folder.path() / (name + ".pem"), folder.path() / (name + ".key")};
    const Ran ran = run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                         "-nodes", "-subj", "/CN=" + name, "-addext", "subjectAltName=IP:127.0.0.1", "-out",
                         made.certificate, "-keyout", made.key});
    EXPECT_EQ(ran.status, 0) << ran.errors;
    return made;
  }

  GrpcClientOptions as(const Identity& client) const {
    return {.tls = or_throw(Tls::read({client.certificate, client.key, ours.certificate}))};
  }

  Scratch folder;
  Identity ours = make_identity("server");
  Arguments flags = {"--tls-cert", ours.certificate, "--tls-key", ours.key};
  Arguments trusting = {"--cacert", ours.certificate};
};

TEST_F(TlsTest, CoversBothTransports) {
  const Server server(flags);
  EXPECT_TRUE(get_world(server, as({})).ok());
  EXPECT_EQ(get_world(server, {}).code(), Code::kUnavailable);
  EXPECT_THAT(post(server, "GetWorld", "{}", trusting), EndsWith("200"));
  EXPECT_EQ(curl({"http" + server.url().substr(std::string("https").size()) + "/healthz"}), "000");
}

TEST_F(TlsTest, WhenMutualAdmitsOnlyKnownClientsAndNamesThemAlike) {
  const Identity blue = make_identity("blue");
  const Identity stranger = make_identity("stranger");
  Server server(flags + Arguments{"--tls-client-ca", blue.certificate});
  EXPECT_EQ(get_world(server, as({})).code(), Code::kUnavailable);
  EXPECT_EQ(get_world(server, as(stranger)).code(), Code::kUnavailable);
  EXPECT_EQ(post(server, "GetWorld", "{}", trusting), "000");
  EXPECT_EQ(post(server, "GetWorld", "{}",
                 trusting + Arguments{"--cert", stranger.certificate, "--key", stranger.key}),
            "000");

  EXPECT_TRUE(get_world(server, as(blue)).ok());
  EXPECT_THAT(
      post(server, "GetWorld", "{}", trusting + Arguments{"--cert", blue.certificate, "--key", blue.key}),
      EndsWith("200"));
  server.await_log(R"("caller":"CN=blue")", 2);
}

TEST_F(TlsTest, HalfASetUpIsRefused) {
  const auto errors_of = [](const Arguments& arguments) {
    return run_overland(Arguments{"serve", "--listen", "0"} + arguments).errors;
  };
  EXPECT_THAT(errors_of({"--tls-cert", ours.certificate}), HasSubstr("give both"));
  EXPECT_THAT(errors_of({"--tls-client-ca", ours.certificate}), HasSubstr("needs TLS"));
  EXPECT_THAT(errors_of({"--tls-cert", ours.key, "--tls-key", ours.key}), HasSubstr("no certificate"));
  EXPECT_THAT(errors_of({"--tls-cert", ours.certificate, "--tls-key", make_identity("other").key}),
              HasSubstr("not the key of"));
  EXPECT_THAT(errors_of({"--tokens", ""}), HasSubstr("give a path"));
}

}  // namespace
}  // namespace overland::test
