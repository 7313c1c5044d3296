// The C# binding. The library's answers are tested in C; this shows that each value crosses the
// boundary whole. `.ci/csharp` runs it.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using UnityEngine;
using Voxwing;

static partial class Tests
{
    // In Unity's axes, the file's x is turned round.
    static readonly Vector3 West = new Vector3(5, 2, 6), East = new Vector3(-5, 3, 7), Door = new Vector3(0, 4, 0);
    static readonly Vector3 InWall = new Vector3(0, 4, 4.5f), Annex = new Vector3(-12, 4, 0), One = new Vector3(1, 1, 1);
    static readonly Quaternion Upright = new Quaternion(0, 0, 0, 1);

    static void Check(bool condition, [CallerLineNumber] int line = 0)
    {
        if (!condition) throw new Exception($"the check in line {line} failed");
    }

    static T Thrown<T>(Action call) where T : Exception
    {
        try { call(); } catch (T error) { return error; }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    static void Contents(Navigation rooms, byte[] file)
    {
        Agent barge = rooms.GetAgents()[rooms.FindAgent("barge")];
        Check(barge.Name == "barge" && barge.Radius == 1.2f);
        Volume annex = rooms.GetVolumes()[1];
        Check(annex.Name == "annex" && annex.Center.Equals(Annex) && annex.Size.z == 4);
        Check(annex.Rotation.w == 1 && annex.VoxelSize == 0.5f);
        Route[] routes = rooms.GetRoutes();
        Check(routes[0].Name == "巡回" && routes[0].ExpectReachable && routes[0].Points.SequenceEqual(new[] { West, East }));
        Check(routes[1].Agent == 1 && !routes[1].ExpectReachable);
        using (Navigation unreal = Navigation.Load(file, axes: Axes.Unreal), own = Navigation.Load(file, axes: new Axes(Vector3.forward, new Vector3(0, 1, 0), Vector3.right)))
            Check(unreal.GetVolumes()[1].Center.Equals(new Vector3(1200, 0, 400)) && own.GetVolumes()[1].Center.z == 12);
        Check(rooms.Save().SequenceEqual(file));
        using (Navigation part = Navigation.Load(file, "annex", "drone", 1))
            Check(part.Locate(West) == Place.Outside && part.Locate(Annex) == Place.Free && part.Locate(Annex, 1) == Place.Outside);
    }

    static void Queries(Navigation rooms)
    {
        Vector3 point;
        Check(rooms.IsReachable(West, East) && !rooms.IsReachable(West, East, 1));
        Check(rooms.IslandAt(West, 1) != rooms.IslandAt(East, 1) && rooms.IslandAt(InWall) == null);
        Check(!rooms.NearestFree(InWall, out point, 0.5f) && rooms.NearestFree(InWall, out point, 1.5f));
        Check(rooms.Locate(point) == Place.Free);
        Check(rooms.Raycast(West, East, out point) && point.x > 0.9f && !rooms.Raycast(Door, Annex, out point));
        Check(rooms.RandomReachable(West, ulong.MaxValue, out point, 1) && point.x > 0);
        float gap;
        Check(rooms.NearestWall(West, 9, out gap, out point) && gap > 4 && gap <= 4.5f && point.x < -0.9f && !rooms.NearestWall(West, 1, out gap, out point));
        Check(rooms.FirstWall(West, East, out point) && point.x >= 0.5f && !rooms.FirstWall(Door, Annex, out point));
        Check(rooms.RandomReachable(West, 1.5f, 7, out point) && Vector3.Distance(point, West) <= 1.5f);
    }

    static void Paths(Navigation rooms, Searcher searcher)
    {
        var path = new FlightPath();
        Check(searcher.FindPath(rooms, West, East, path) == Status.Ok && path.Points.Last().Equals(East));
        Vector3[] taut = path.Points.ToArray();
        var inWall = new Vector3(0, 4, 4.5f);
        Check(searcher.FindPath(rooms, inWall, West, path, options: PathOptions.Quickest, snap: 2, fromHint: East) == Status.Ok);
        Check(path.Points[0].x * East.x > 0 && path.Cost > 0.999f * path.Length);
        Check(searcher.FindPath(rooms, West, East, path, budget: 1) == Status.BudgetSpent && path.Points.Count == 0);
        Check(searcher.Resume(path) == Status.Ok && path.Points.SequenceEqual(taut) && path.Length > 15);
        Check(searcher.FindPath(rooms, West, East, path, 1, PathOptions.Partial) == Status.Ok && path.IsPartial);
        Check(searcher.FindPath(rooms, InWall, East, path) == Status.StartBlocked);
        Check(searcher.FindPath(rooms, InWall, East, path, snap: 1.5f) == Status.Ok);

        Check(searcher.FindPath(rooms, West, East, path, options: PathOptions.Smooth) == Status.Ok && path.Points.Count > taut.Length);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 100; i++) searcher.FindPath(rooms, West, East, path, options: PathOptions.Smooth);
        Check(GC.GetAllocatedBytesForCurrentThread() == before);
    }

    static void Obstacles(Navigation rooms)
    {
        using (Baker baker = Baker.Over(rooms))
        using (Shape ball = Shape.Sphere(1))
        {
            baker.SetObstacle(-3, ball, Door, Upright, new Vector3(1, 6, 2));
            baker.Update(rooms);
            Check(!rooms.IsReachable(West, East));
            baker.SetObstacle(-3, ball, Door, Upright, new Vector3());
            baker.Update(rooms, 1);
            Check(rooms.Locate(Door) == Place.Free);
        }
    }

    static void Baking()
    {
        Vector3[] corners = { new Vector3(0, 0, 0), new Vector3(6, 0, 0), new Vector3(0, 6, 0), new Vector3(0, 0, 6) };
        using (Baker baker = Baker.Create())
        using (Shape mesh = Shape.Mesh(corners, new[] { 0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3 }), hull = Shape.Hull(corners), bar = Shape.Box(new Vector3(1, 1, 8)))
        {
            baker.Add(new Volume { Name = "sky", Size = new Vector3(32, 32, 32), VoxelSize = 0.25f });
            baker.Add(new Agent { Name = "wasp", Radius = 0.1f });
            baker.Add(new Zone { Name = "문", Kind = ZoneKind.ShutGate, Center = new Vector3(0, 12, 0), Size = new Vector3(40, 1, 40) });
            baker.Add(new Zone { Name = "smoke", Kind = ZoneKind.Cost, Size = One, Cost = 3 });
            baker.SetObstacle(1, mesh, new Vector3(), Upright, One, solid: true);
            baker.SetObstacle(2, hull, new Vector3(-10, 0, 0), Upright, One);
            // Quaternion.Euler(0, 45, 0), which turns forward toward the right.
            baker.SetObstacle(3, bar, new Vector3(0, -8, 0), new Quaternion(0, 0.3826834f, 0, 0.9238795f), One);
            baker.SetCraft(0, new Limits { Speed = 5 }, new Taste { Clearance = 0.5f });
            baker.SetZoneAgents("smoke", new int[0]);
            baker.SetSeeds(new Vector3(10, 0, 10));
            baker.SetInsideOnly(false);
            using (BakeProgress watched = BakeProgress.Create(), cancelled = BakeProgress.Create())
            {
                cancelled.Cancel();
                Thrown<OperationCanceledException>(() => baker.Bake(progress: cancelled));
                baker.Bake(1, watched).Dispose();
                Check(watched.Fraction > 0.99f);
            }
            using (Navigation sky = baker.Bake(), clone = sky.Clone())
            {
                Check(sky.Locate(One) == Place.Blocked && sky.Locate(new Vector3(-9, 1, 1)) == Place.Blocked);
                Check(sky.Locate(new Vector3(2, -8, 2)) == Place.Blocked && sky.Locate(new Vector3(-2, -8, 2)) == Place.Free);
                sky.SetGate("문", true);
                Zone[] zones = sky.GetZones();
                Check(zones[0].Kind == ZoneKind.OpenGate && zones[0].Name == "문" && zones[0].Center.y == 12 && zones[1].Cost == 3);
                Check(clone.Locate(new Vector3(0, 12, 0)) == Place.Forbidden);
                clone.SetZoneCost("smoke", 0.01f);
                Check(clone.GetZones()[1].Cost == 0.01f && sky.ZoneApplies(0, 0) && !sky.ZoneApplies(1, 0));
                Limits limits;
                Taste taste;
                sky.GetCraft(0, out limits, out taste);
                Check(limits.Speed == 5 && taste.Clearance == 0.5f);
                ComponentsWorkGates(sky);
            }
        }
    }

    static void Streaming(Navigation whole, byte[] file, Searcher searcher)
    {
        byte[] head = file.Take((int)Navigation.HeadSize(file.Take(Navigation.PrefixSize).ToArray())).ToArray();
        FlightPath expected = new FlightPath(), path = new FlightPath();
        searcher.FindPath(whole, West, East, expected);
        var queue = new Queue<TileRequest>();
        using (Navigation streamed = Navigation.Stream(head, 1 << 20, queue.Enqueue, threads: 1))
        {
            Check(head.Length < file.Length && streamed.Locate(West) == Place.Unknown);
            Status status = searcher.FindPath(streamed, West, East, path);
            Check(status == Status.Waiting);
            for (; status == Status.Waiting; status = searcher.Resume(path))
            {
                TileRequest request = queue.Dequeue();
                Check(request.Supply(file.Skip((int)request.Offset).Take(request.Size).ToArray()));
                Thrown<InvalidOperationException>(() => request.Supply(file));
            }
            Check(status == Status.Ok && path.Points.SequenceEqual(expected.Points));
            while (queue.Count > 0) queue.Dequeue().Fail("not needed");
        }
        using (Navigation broken = Navigation.Stream(head, 0, request => { throw new IOException("no disc"); }))
        {
            var error = Thrown<VoxwingException>(() => searcher.FindPath(broken, West, East, path));
            Check(error.Status == Status.ErrorTile && error.Message.Contains("no disc"));
        }
        using (Navigation hall = Navigation.Load(file, "hall"), annex = Navigation.Load(file, "annex"))
        using (Navigation both = Navigation.Join(new[] { hall, annex }))
            Check(!hall.IsReachable(West, Annex) && both.IsReachable(West, Annex));
    }

    static void Main(string[] arguments)
    {
        byte[] file = File.ReadAllBytes(arguments[0]);
        Navigation rooms = Navigation.Load(file);
        Queries(rooms);
        using (Searcher searcher = Searcher.Create()) Paths(rooms, searcher);
        Obstacles(rooms);
        Baking();
        Fliers(rooms);
        SquadsAndMovers(rooms);
        using (Searcher searcher = Searcher.Create()) Craft(rooms, searcher);
        Contacts();
        ComponentsChaseThroughTheDoor(arguments[0]);
        using (Searcher searcher = Searcher.Create()) Streaming(rooms, file, searcher);
        Contents(rooms, file);

        Check(Thrown<VoxwingException>(() => Navigation.Load(new byte[9])).Status == Status.ErrorFile);
        Check(Thrown<VoxwingException>(() => rooms.SetGate("kapı", true)).Message.Contains("kapı"));
        Check(Thrown<VoxwingException>(() => rooms.Locate(West, -1)).Status == Status.ErrorArgument);
        rooms.Dispose();
        Thrown<ObjectDisposedException>(() => rooms.Locate(West));
        Console.WriteLine("C#: every check passed");
    }
}
