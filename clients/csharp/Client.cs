using System;
using System.Collections.Generic;
using System.Linq;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;

namespace Overland
{
    /// <summary>
    /// Calls `overland serve --http`. Thread-safe. A call is tried five times while the server is away or full, and
    /// then throws OverlandException. Cancelling it stops the server's work too. Callbacks run on a pool thread, one
    /// at a time for each call. Leave a request unchanged until its call has ended.
    /// </summary>
    public sealed class Client : IDisposable
    {
        readonly Session session;

        /// <param name="url">Such as "http://localhost:8080".</param>
        /// <param name="token">A bearer token.</param>
        /// <param name="affinity">Behind a load balancer, clients with the same value reach the same replica.</param>
        /// <param name="handler">For certificates or a proxy. The client disposes of it.</param>
        public Client(string url, string token = null, string affinity = null, HttpMessageHandler handler = null)
        {
            session = new Session(new Transport(url, token, handler), affinity);
        }

        /// <summary>Cancels any call that is under way.</summary>
        public void Dispose() => session.Dispose();

        /// <summary>Plans one route.</summary>
        public Task<MakePathResponse> MakePathAsync(MakePathRequest request,
                                                    CancellationToken cancel = default(CancellationToken)) =>
            CallAsync<MakePathResponse>("MakePath", request, cancel);

        /// <summary>Plans one route, and reports progress about ten times a second.</summary>
        public async Task<MakePathResponse> WatchPathAsync(MakePathRequest request, Action<Progress> onProgress,
                                                           CancellationToken cancel = default(CancellationToken))
        {
            var job = new WholeJob<WatchPathResponse>(new WatchPathRequest { Request = request },
                                                      replies => replies.Last().Response != null,
                                                      reply =>
                                                      {
                                                          if (reply.Progress != null)
                                                          {
                                                              onProgress(reply.Progress);
                                                          }
                                                      });
            await session.RunAsync("WatchPath", job, cancel).ConfigureAwait(false);
            return job.Replies.Last().Response;
        }

        /// <summary>Plans many routes. Each is answered once, as it is ready.</summary>
        public Task MakePathsAsync(IReadOnlyList<MakePathRequest> requests, Action<MakePathsResponse> onAnswer,
                                   CancellationToken cancel = default(CancellationToken))
        {
            var job = new BatchJob<MakePathsResponse>(
                requests.Count, items => new MakePathsRequest { Requests = Pick(requests, items) },
                reply => reply.Index,
                (reply, index) =>
                {
                    session.ThrowIfOverlayLost(reply.Error, requests[index].OverlayHash);
                    reply.Index = index;
                    onAnswer(reply);
                });
            return session.RunAsync("MakePaths", job, cancel);
        }

        /// <summary>Routes or steers many entities to shared goals. Each start is answered once, as it is
        /// ready.</summary>
        public Task FollowFieldAsync(FollowFieldRequest request, Action<FollowFieldResponse> onAnswer,
                                     CancellationToken cancel = default(CancellationToken))
        {
            var job = new BatchJob<FollowFieldResponse>(request.Starts.Count, request.Only, reply => reply.Index,
                                                        (reply, index) =>
                                                        {
                                                            reply.Index = index;
                                                            onAnswer(reply);
                                                        });
            return session.RunAsync("FollowField", job, cancel);
        }

        /// <summary>Moves units on one timetable. Gives, for each in order, its plan and members, or an
        /// error.</summary>
        public async Task<List<MoveUnitsResponse>> MoveUnitsAsync(MoveUnitsRequest request,
                                                                  CancellationToken cancel = default(CancellationToken))
        {
            var job = new WholeJob<MoveUnitsResponse>(
                request, replies => EndsMarch(replies, request),
                reply => session.ThrowIfOverlayLost(reply.Error, request.Units[reply.Unit].Route?.OverlayHash));
            await session.RunAsync("MoveUnits", job, cancel).ConfigureAwait(false);
            return job.Replies;
        }

        /// <summary>Gives a whole field as a raster: its layout, and then its rows in parts.</summary>
        public async Task<List<GetFieldGridResponse>> GetFieldGridAsync(
            GetFieldGridRequest request, CancellationToken cancel = default(CancellationToken))
        {
            var job = new WholeJob<GetFieldGridResponse>(
                request, parts => Fills(parts[0].Layout, parts.Sum(part => part.Costs.Count)));
            await session.RunAsync("GetFieldGrid", job, cancel).ConfigureAwait(false);
            return job.Replies;
        }

        /// <summary>Maps cross-country speed as a raster: its layout, and then its rows in parts.</summary>
        public async Task<List<GetGoingGridResponse>> GetGoingGridAsync(
            GetGoingGridRequest request, CancellationToken cancel = default(CancellationToken))
        {
            var job = new WholeJob<GetGoingGridResponse>(
                request, parts => Fills(parts[0].Layout, parts.Sum(part => part.SpeedsKmh.Count)));
            await session.RunAsync("GetGoingGrid", job, cancel).ConfigureAwait(false);
            return job.Replies;
        }

        /// <summary>Gives an OverlayHash for requests. The client puts the overlay again whenever a server lacks
        /// it.</summary>
        public async Task<string> PutOverlayAsync(Overlay overlay, string world = "",
                                                  CancellationToken cancel = default(CancellationToken))
        {
            var request = new PutOverlayRequest { Overlay = overlay, World = world };
            var put = Json.Write(request);
            var response = await CallAsync<PutOverlayResponse>("PutOverlay", request, cancel).ConfigureAwait(false);
            session.Keep(response.OverlayHash, put);
            return response.OverlayHash;
        }

        /// <summary>Stops the caller's plans that have this id, and says whether there were any.</summary>
        public async Task<bool> InterruptAsync(string planId, CancellationToken cancel = default(CancellationToken)) =>
            (await CallAsync<InterruptResponse>("Interrupt", new InterruptRequest { PlanId = planId }, cancel)
                 .ConfigureAwait(false))
                .Interrupted;

        /// <summary>Says whether the rest of a path is still good.</summary>
        public Task<CheckPathResponse> CheckPathAsync(CheckPathRequest request,
                                                      CancellationToken cancel = default(CancellationToken)) =>
            CallAsync<CheckPathResponse>("CheckPath", request, cancel);

        /// <summary>Outlines the ground that can be reached in time.</summary>
        public Task<FindReachResponse> FindReachAsync(FindReachRequest request,
                                                      CancellationToken cancel = default(CancellationToken)) =>
            CallAsync<FindReachResponse>("FindReach", request, cancel);

        /// <summary>Gives the cost from each start to each goal.</summary>
        public Task<MakeCostMatrixResponse> MakeCostMatrixAsync(
            MakeCostMatrixRequest request, CancellationToken cancel = default(CancellationToken)) =>
            CallAsync<MakeCostMatrixResponse>("MakeCostMatrix", request, cancel);

        /// <summary>Describes a world, with the profiles and metrics on offer.</summary>
        public Task<GetWorldResponse> GetWorldAsync(GetWorldRequest request,
                                                    CancellationToken cancel = default(CancellationToken)) =>
            CallAsync<GetWorldResponse>("GetWorld", request, cancel);

        /// <summary>Gives the height, slope and cover of the ground at some places.</summary>
        public Task<SampleTerrainResponse> SampleTerrainAsync(SampleTerrainRequest request,
                                                              CancellationToken cancel = default(CancellationToken)) =>
            CallAsync<SampleTerrainResponse>("SampleTerrain", request, cancel);

        /// <summary>Makes any call that has one reply, by its name.</summary>
        public async Task<TResponse> CallAsync<TResponse>(string method, object request,
                                                          CancellationToken cancel = default(CancellationToken))
        {
            var job = new WholeJob<TResponse>(request,
                                              _ => true);
            await session.RunAsync(method, job, cancel).ConfigureAwait(false);
            return job.Replies[0];
        }

        internal static List<T> Pick<T>(IReadOnlyList<T> all,
                                        List<int> indices) => indices.ConvertAll(index => all[index]);

        static bool Fills(GridLayout layout, int cells) => layout == null || cells == layout.Columns * layout.Rows;

        static bool EndsMarch(List<MoveUnitsResponse> replies, MoveUnitsRequest request)
        {
            var last = replies.FindAll(reply => reply.Unit == request.Units.Count - 1);
            var outcome = last.FirstOrDefault()?.Plan?.Outcome;
            var hasMembers = outcome == Outcome.Found || outcome == Outcome.Partial;
            return last.Count == 1 + (hasMembers ? request.Units.Last().Members.Count : 0);
        }
    }

    public sealed partial class FollowFieldRequest
    {
        // A copy with only these starts. With all of them it is whole, so that the server sees any mistake in it.
        internal FollowFieldRequest Only(List<int> starts)
        {
            var part = (FollowFieldRequest)MemberwiseClone();
            if (starts.Count < Starts.Count)
            {
                part.Starts = Client.Pick(Starts, starts);
                part.StartStates = StartStates?.Count > 0 ? Client.Pick(StartStates, starts) : null;
            }
            return part;
        }
    }
}
