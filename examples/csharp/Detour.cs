// Plans a truck's way from the village to the farm, closes the bridge that it takes, and moves a column round it.
// Run `overland serve --http 8080` on the built-in sample. docs/csharp.md says how to compile this.
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Overland;

static class Detour
{
    static int Main(string[] arguments)
    {
        using (var client = new Client(arguments.FirstOrDefault() ?? "http://localhost:8080")) using (
            var patience = new CancellationTokenSource(TimeSpan.FromMinutes(2)))
        {
            try
            {
                RunAsync(client, patience.Token).GetAwaiter().GetResult();
                return 0;
            }
            catch (OverlandException fault)
            {
                Console.Error.WriteLine($"{fault.Code}: {fault.Message}");
                return 1;
            }
        }
    }

    static async Task RunAsync(Client client, CancellationToken cancel)
    {
        var journey = new MakePathRequest {
            Start = Position.FromDegrees(46.983223, 9.024984),
            Goal = Position.FromDegrees(46.992175, 9.106528),
            Profile = "truck",
        };
        var direct = await client.MakePathAsync(journey, cancel);
        if (direct.Outcome != Outcome.Found)
        {
            Console.WriteLine(direct.Detail);
            return;
        }
        var bridge = direct.Path.Steps.First(step => step.Way == Way.Bridge);
        Console.WriteLine($"{direct.Path.LengthM:F0} m by {bridge.Name}");

        journey.OverlayHash =
            await client.PutOverlayAsync(new Overlay { ClosedFeatureIds = bridge.FeatureIds }, cancel: cancel);
        var detour = await client.MakePathAsync(journey, cancel);
        Console.WriteLine(detour.Path == null ? detour.Detail : $"{detour.Path.LengthM:F0} m without it");

        var column = new Unit { Route = journey, GapM = 40,
                                Members = { new Member { Profile = "offroad" }, new Member(), new Member() } };
        foreach (var reply in await client.MoveUnitsAsync(new MoveUnitsRequest { Units = { column } }, cancel))
        {
            if (reply.Error != null)
            {
                throw new OverlandException(reply.Error);
            }
            if (reply.Member != null)
            {
                var path = reply.Member.Path;
                Console.WriteLine($"member {reply.Member.Index} stops at {path.DepartAtS + path.DurationS:F0} s");
            }
        }
    }
}
