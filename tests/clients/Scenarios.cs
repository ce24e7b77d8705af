// Uses the C# client as test_csharp_client.py asks, and prints what came of it as lines of JSON.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Overland;

static class Scenarios
{
    static readonly Position Village = Position.FromDegrees(46.98322, 9.02498);
    static readonly Position Farm = Position.FromDegrees(46.99217, 9.10653);
    static readonly Position Nearby = Position.FromDegrees(46.9835, 9.03);

    // The scenario's name, the server's URL, and perhaps a token.
    static void Main(string[] arguments)
    {
        CultureInfo.DefaultThreadCurrentCulture = new CultureInfo("de-DE"); // Its decimal point is a comma.
        using (var client = new Client(arguments[1], arguments.ElementAtOrDefault(2)))
        {
            Report((Task) typeof(Scenarios).GetMethod(arguments[0]).Invoke(null, new object[] { client })).Wait();
        }
    }

    static void Print(object value) => Console.WriteLine(Json.Write(value));

    static async Task Report(Task call)
    {
        try
        {
            await call;
        }
        catch (OverlandException fault)
        {
            Print(new { code = fault.Code.ToString(), message = fault.Message });
        }
        catch (OperationCanceledException)
        {
            Print("cancelled");
        }
    }

    static void AwaitTheTest()
    {
        Print("waiting");
        Console.ReadLine();
    }

    static MakePathRequest Journey(Position goal,
                                   string profile = "truck") => new MakePathRequest { Start = Village, Goal = goal,
                                                                                      Profile = profile };

    // A search that runs for far longer than any test waits.
    static MakePathRequest Endless(string planId = "") => new MakePathRequest {
        Start = Village,
        Goal = Farm,
        PlanId = planId,
        MoveType = MoveType.CrossCountry,
        Search = new SearchOptions { NodeSpacingM = 0.25, MaxExpansions = 1000000000 },
    };

    // Gives the plan once the server has reported progress on it.
    static async Task<Task<MakePathResponse>> Begin(Client client, string planId,
                                                    CancellationToken cancel = default(CancellationToken))
    {
        var begun = new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
        var plan = client.WatchPathAsync(Endless(planId),
                                         _ => begun.TrySetResult(true), cancel);
        await await Task.WhenAny(begun.Task, plan);
        return plan;
    }

    public static async Task EveryCall(Client client)
    {
        var journey = Journey(Farm);
        journey.Mobility = new Mobility { TurningRadiusM = 0, SpeedByTypeKmh = { ["road.primary"] = 33.5 } };
        var route = await client.MakePathAsync(journey);
        Print(route);
        Print(await client.WatchPathAsync(journey,
                                          _ =>
                                          {}));
        Print(await client.CheckPathAsync(new CheckPathRequest { Request = journey, Path = route.Path }));
        var field = new Field { Goals = { new FieldGoal { Position = Nearby } }, MaxCost = 60 };
        await client.FollowFieldAsync(
            new FollowFieldRequest { Field = field, Starts = { Village }, SteeringOnly = true }, Print);
        Print(await client.GetFieldGridAsync(new GetFieldGridRequest { Field = field }));
        Print(await client.GetGoingGridAsync(new GetGoingGridRequest { Conditions = "wet", CellSizeM = 200 }));
        Print(await client.FindReachAsync(new FindReachRequest { Starts = { Village }, TimesS = { 60 } }));
        Print(await client.MakeCostMatrixAsync(
            new MakeCostMatrixRequest { Starts = { Village }, Goals = { Nearby, Farm }, MaxCost = 90 }));
        Print(await client.SampleTerrainAsync(
            new SampleTerrainRequest { Positions = { Position.FromMgrs("32T NT 01900 03300") } }));
        Print(await client.GetWorldAsync(new GetWorldRequest()));
    }

    public static async Task Route(Client client) => Print((await client.MakePathAsync(Journey(Nearby))).Outcome);

    public static Task Mistake(Client client) => client.MakePathAsync(Journey(Farm, "hovercräft"));

    public static Task Batch(Client client) => client.MakePathsAsync(
        new[] { "hovercraft", "foot", "truck" }.Select(profile => Journey(Nearby, profile)).ToList(),
        answer => Print(new object[] { answer.Index, answer.Error?.Message ?? answer.Response.Detail }));

    public static async Task Cancel(Client client)
    {
        var source = new CancellationTokenSource();
        var plans =
            new List<Task> { client.MakePathAsync(Endless(), source.Token), await Begin(client, "", source.Token) };
        var named = await Begin(client, "third");
        Print(await client.InterruptAsync("third"));
        Print((await named).Outcome);
        source.Cancel();
        await Task.WhenAll(plans.Select(Report));
        AwaitTheTest();
    }

    public static async Task Full(Client client)
    {
        var plan = await Begin(client, "long");
        await Report(Route(client));
        var later = Route(client);
        AwaitTheTest();
        await client.InterruptAsync("long");
        await Task.WhenAll(plan, later);
    }

    public static async Task Restart(Client client)
    {
        var journey = Journey(Farm);
        journey.OverlayHash = await client.PutOverlayAsync(new Overlay { ClosedFeatureIds = { "roads/4" } });
        Print((await client.MakePathAsync(journey)).Path.LengthM);
        AwaitTheTest();
        Print((await client.MakePathAsync(journey)).Path.LengthM);
        AwaitTheTest();
        await client.MakePathsAsync(new[] { journey }, answer => Print(answer.Response.Path.LengthM));
        var plan = await Begin(client, "");
        AwaitTheTest();
        await plan;
    }
}
