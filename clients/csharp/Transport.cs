using System;
using System.IO;
using System.Net;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Newtonsoft.Json;

namespace Overland
{
    /// <summary>One attempt at a call, over HTTP. Thread-safe.</summary>
    sealed class Transport : IDisposable
    {
        const string ErrorStart = "{\"error\":";
        const int MostConnections = 256;

        readonly Uri calls;
        readonly HttpClient http;

        public Transport(string url, string token, HttpMessageHandler handler)
        {
            if (!Uri.TryCreate(url?.Trim().TrimEnd('/') + "/v1/", UriKind.Absolute, out calls) ||
                (calls.Scheme != Uri.UriSchemeHttp && calls.Scheme != Uri.UriSchemeHttps))
            {
                throw new ArgumentException($"got \"{url}\"; give one such as http://localhost:8080", nameof(url));
            }
            http = new HttpClient(handler ?? new HttpClientHandler()) { Timeout = Timeout.InfiniteTimeSpan };
            http.DefaultRequestHeaders.ExpectContinue = false;
            if (!string.IsNullOrWhiteSpace(token))
            {
                http.DefaultRequestHeaders.Authorization = new AuthenticationHeaderValue("Bearer", token.Trim());
            }
        }

        public void Dispose() => http.Dispose();

        /// <summary>Gives each reply to onReply. What that throws ends the call, and passes on as it is.</summary>
        public async Task PostAsync<T>(string method, string json, string affinity, Action<T> onReply,
                                       CancellationToken cancel)
        {
            var response =
                await OverNetwork(() => SendAsync(method, json, affinity, cancel), cancel).ConfigureAwait(false);
            var hangUp = cancel.Register(response.Dispose);
            try
            {
                if (!response.IsSuccessStatusCode)
                {
                    var text = await OverNetwork(response.Content.ReadAsStringAsync, cancel).ConfigureAwait(false);
                    throw Refusal(response, text);
                }
                var body = await OverNetwork(response.Content.ReadAsStreamAsync, cancel).ConfigureAwait(false);
                await ReadRepliesAsync(new StreamReader(body, Encoding.UTF8), onReply, cancel).ConfigureAwait(false);
            }
            finally
            {
                hangUp.Dispose();
                response.Dispose();
            }
        }

        Task<HttpResponseMessage> SendAsync(string method, string json, string affinity, CancellationToken cancel)
        {
            var request = new HttpRequestMessage(HttpMethod.Post, new Uri(calls, method));
            request.Content = new StringContent(json, Encoding.UTF8, "application/json");
            if (affinity != null)
            {
                request.Headers.Add("overland-affinity", affinity);
            }
            // Mono allows two connections to a server, so an Interrupt would wait behind two plans.
            ServicePointManager.FindServicePoint(calls).ConnectionLimit = MostConnections;
            return http.SendAsync(request, HttpCompletionOption.ResponseHeadersRead, cancel);
        }

        // A stream that fails after its first reply ends with a line that holds only an error. Item 0's own error
        // looks the same, so such a line is held back until it is known not to be the last.
        static async Task ReadRepliesAsync<T>(TextReader lines, Action<T> onReply, CancellationToken cancel)
        {
            string held = null;
            string line;
            for (var first = true;
                 (line = await OverNetwork(lines.ReadLineAsync, cancel).ConfigureAwait(false)) != null; first = false)
            {
                if (held != null)
                {
                    onReply(Parse<T>(held));
                }
                held = !first && line.StartsWith(ErrorStart, StringComparison.Ordinal) ? line : null;
                if (held == null)
                {
                    onReply(Parse<T>(line));
                }
            }
            if (held != null)
            {
                throw new OverlandException(Parse<Failure>(held).Error) { EndedStream = true };
            }
        }

        static T Parse<T>(string line)
        {
            try
            {
                return Json.Read<T>(line);
            }
            catch (JsonException fault)
            {
                throw new OverlandException(StatusCode.Unavailable, "a reply was cut short, or is not Overland's",
                                            fault);
            }
        }

        static OverlandException Refusal(HttpResponseMessage response, string body)
        {
            if (body.StartsWith(ErrorStart, StringComparison.Ordinal))
            {
                return new OverlandException(Parse<Failure>(body).Error);
            }
            // A proxy has answered in the server's place.
            var status = (int)response.StatusCode;
            var passing = status == 429 || status == 502 || status == 503 || status == 504;
            return new OverlandException(passing ? StatusCode.Unavailable : StatusCode.Unknown,
                                         $"HTTP {status} {response.ReasonPhrase}");
        }

        static async Task<T> OverNetwork<T>(Func<Task<T>> step, CancellationToken cancel)
        {
            try
            {
                var result = await step().ConfigureAwait(false);
                cancel.ThrowIfCancellationRequested();
                return result;
            }
            catch (Exception fault) when (cancel.IsCancellationRequested || fault is HttpRequestException ||
                                          fault is IOException || fault is WebException)
            {
                cancel.ThrowIfCancellationRequested();
                throw new OverlandException(StatusCode.Unavailable,
                                            $"cannot reach the server: {fault.GetBaseException().Message}", fault);
            }
        }

        sealed class Failure
        {
            [JsonProperty("error")]
            public Error Error = null;
        }
    }
}
