using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Overland
{
    /// <summary>Tries calls again as docs/operating.md advises, and remembers the overlays put. Thread-safe.</summary>
    sealed class Session : IDisposable
    {
        const int MostAttempts = 5;
        const double FirstBackoffS = 0.1;
        const double LongestBackoffS = 2;
        const double BackoffMultiplier = 3;
        const int MostOverlaysKept = 1024;

        static readonly Regex OverlayHash = new Regex("\"overlayHash\":\"([^\"]+)\"");

        readonly Transport transport;
        readonly string affinity;
        readonly CancellationTokenSource closing = new CancellationTokenSource();
        readonly Random dice = new Random();
        // Each hash with the JSON that puts it. The last is the one used last.
        readonly List<KeyValuePair<string, string>> overlays = new List<KeyValuePair<string, string>>();

        public Session(Transport transport, string affinity)
        {
            this.transport = transport;
            this.affinity = affinity;
        }

        public void Dispose()
        {
            closing.Cancel();
            transport.Dispose();
        }

        public void Keep(string hash, string put)
        {
            lock (overlays)
            {
                overlays.RemoveAll(kept => kept.Key == hash);
                overlays.Add(new KeyValuePair<string, string>(hash, put));
                overlays.RemoveRange(0, Math.Max(0, overlays.Count - MostOverlaysKept));
            }
        }

        /// <summary>Throws an item's error if putting its overlay again would mend it.</summary>
        public void ThrowIfOverlayLost(Error error, string hash)
        {
            if (error?.Code == (int)StatusCode.FailedPrecondition && Recall(hash) != null)
            {
                throw new OverlandException(error);
            }
        }

        public async Task RunAsync<T>(string method, Job<T> job, CancellationToken cancel)
        {
            using (var either = CancellationTokenSource.CreateLinkedTokenSource(cancel, closing.Token))
            {
                var lost = new List<string>();
                var replica = affinity;
                var failures = 0;
                while (true)
                {
                    var json = job.Begin();
                    var named = KeptOverlaysIn(json);
                    var answered = job.Answered;
                    try
                    {
                        foreach (var put in lost)
                        {
                            await transport
                                .PostAsync<PutOverlayResponse>("PutOverlay", put, replica,
                                                               _ =>
                                                               {},
                                                               either.Token)
                                .ConfigureAwait(false);
                        }
                        await transport.PostAsync<T>(method, json, replica, job.Accept, either.Token)
                            .ConfigureAwait(false);
                        job.Finish();
                        return;
                    }
                    catch (OverlandException fault)
                    {
                        // A long batch may outlive any number of interruptions.
                        failures = job.Answered > answered ? 1 : failures + 1;
                        var lacksOverlay = fault.Code == StatusCode.FailedPrecondition && named.Count > 0;
                        if (failures == MostAttempts || !(lacksOverlay || job.MayRepeatAfter(fault)))
                        {
                            throw;
                        }
                        if (lacksOverlay)
                        {
                            // Behind a load balancer, the overlay and the request must reach the same replica.
                            replica = replica ?? named.Keys.First();
                            lost = named.Values.ToList();
                            continue;
                        }
                    }
                    await Task.Delay(PauseAfter(failures), either.Token).ConfigureAwait(false);
                }
            }
        }

        Dictionary<string, string> KeptOverlaysIn(string json) => OverlayHash.Matches(json)
                                                                      .Cast<Match>()
                                                                      .Select(match => match.Groups[1].Value)
                                                                      .Distinct()
                                                                      .Select(hash => new { hash, put = Recall(hash) })
                                                                      .Where(named => named.put != null)
                                                                      .ToDictionary(named => named.hash,
                                                                                    named => named.put);

        // Null if it is not kept. Otherwise it becomes the last to be forgotten.
        string Recall(string hash)
        {
            lock (overlays)
            {
                var put = overlays.Find(kept => kept.Key == hash).Value;
                if (put != null)
                {
                    Keep(hash, put);
                }
                return put;
            }
        }

        TimeSpan PauseAfter(int failures)
        {
            var pauseS = Math.Min(FirstBackoffS * Math.Pow(BackoffMultiplier, failures - 1), LongestBackoffS);
            lock (dice) { return TimeSpan.FromSeconds(pauseS * (0.8 + 0.4 * dice.NextDouble())); }
        }
    }
}
