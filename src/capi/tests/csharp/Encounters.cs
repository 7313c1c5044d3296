// The binding's crowds, squads, movers, craft and contacts.

using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using Voxwing;

static partial class Tests
{
    static void Fliers(Navigation rooms)
    {
        Crowd crowd = Crowd.Create(rooms);
        ulong drone = crowd.AddFlier(West), body = crowd.AddPhysicsBody(Annex), player = crowd.AddAvoided(Door, 0.3f);
        crowd.Place(player, new Vector3(-6, 6, -6), new Vector3());
        crowd.Patrol(body, new[] { Annex, East });
        crowd.Wander(body, Annex, 2);
        crowd.KeepFormation(body, drone, One);
        crowd.Flee(body, player, 3);
        crowd.Hold(body);
        crowd.GoTo(body, East);
        crowd.Follow(drone, new[] { Door, East });
        crowd.Step(0.1);
        Flier steered = crowd.GetFlier(body);
        Check(steered.Position.Equals(Annex) && steered.Up.y > 0.5f);

        crowd = Crowd.Create(rooms, crowd.Save());
        crowd.SetNavigation(rooms);
        crowd.Remove(body);
        var events = new List<CrowdEvent>();
        for (int step = 0; step < 200 && !events.Any(it => it.Kind == EventKind.Arrived); step++) crowd.Step(0.05, events);
        Check(events.Last().Flier == drone && Math.Abs(crowd.GetFlier(drone).Position.z - East.z) < 0.3f);
        crowd.Chase(drone, player, 2);
        for (int step = 0; step < 20; step++) crowd.Step(0.05);
        Check(crowd.GetFlier(drone).Velocity.z < -1 && crowd.GetFlier(drone).Forward.z < 0.5f);
        Check(Thrown<VoxwingException>(() => crowd.GetFlier(body)).Status == Status.ErrorArgument);
        Check(Thrown<VoxwingException>(() => Crowd.Create(rooms, new byte[9])).Status == Status.ErrorFile);
    }

    static void SquadsAndMovers(Navigation rooms)
    {
        using (Crowd crowd = Crowd.Create(rooms))
        {
            ulong other;
            Check(crowd.SpawnSquads() && crowd.SquadCount == 1 && crowd.GetFliers()[4] == crowd.Player);
            ulong guard = crowd.GetFliers()[0], slow = crowd.AddFlier(West, limits: new Limits { Speed = 1 });
            Check(crowd.GetSquad(0).StartedAt == null && crowd.WaitsFor(guard, out other) == WaitKind.Start);
            crowd.Trigger("guards");
            crowd.GoTo(slow, East);
            crowd.SetThreads(2);
            crowd.SetSearchBudget(4096);
            var track = new[] { Annex, Annex + One };
            crowd.AddMover(new Mover { Name = "lift", Center = Annex, Size = One, Track = track, Waits = new[] { 0.0, 9 }, Speed = 2 });
            for (int step = 0; step < 10; step++) crowd.Step(0.1);
            Flier state = crowd.GetFlier(slow);
            Check(Vector3.Distance(state.Position, West) < 1 && state.Radius == 0.4f && state.Squad == -1 && !state.HasArrived);
            Check(crowd.GetCorridor(slow).Last().Equals(East) && crowd.Searches > 0 && crowd.GetFlier(guard).Squad == 0);
            crowd.SetLimits(slow, new Limits { Speed = 0.25f });
            Check(Vector3.Distance(crowd.GetFlier(slow).Velocity, Vector3.zero) < 0.26f);
            Squad squad = crowd.GetSquad(0);
            Check(squad.Name == "guards" && squad.MemberCount == 4 && squad.StartedAt == 0);
            using (Crowd clone = crowd.Clone())
            {
                crowd.RemoveMover(0);
                MoverState lift = clone.GetMover(clone.FindMover("lift"));
                Check(crowd.MoverCount == 0 && lift.Center.Equals(track[1]) && lift.Shift.Equals(One) && lift.Turn.w == 1);
            }
        }
    }

    static void Craft(Navigation rooms, Searcher searcher)
    {
        Limits limits;
        Taste taste;
        var path = new FlightPath();
        rooms.GetCraft(1, out limits, out taste);
        Route route = rooms.GetRoutes()[0];
        Check(limits.Speed == 3 && limits.MaxClimb == 90 && route.FromHeading == null && route.ToHeading.Equals(Vector3.forward));
        Check(searcher.FindPath(rooms, West, East, path, limits: new Limits { TurnRadius = 30 }) == Status.NotFlyable);
        Check(searcher.FindPath(rooms, West, East, path, fromHeading: Vector3.right, limits: new Limits { TurnRadius = 1 }) == Status.Ok);
        Check(path.Points[1].x > West.x);
        Check(Thrown<VoxwingException>(() => searcher.FindPath(rooms, West, East, path, toHeading: Vector3.zero)).Message.Contains("heading"));
        Check(Thrown<VoxwingException>(() => searcher.FindPath(rooms, West, East, path, taste: new Taste { ClimbCost = -1 })).Message.Contains("climbing"));
    }

    static void Contacts()
    {
        using (World world = World.Create())
        using (Shape cube = Shape.Box(One), ground = Shape.Heightfield(new float[,] { { -9, -9, -9 }, { -5, -5, -5 } }, 4, 4))
        {
            RayHit hit;
            world.Set(1, cube, Vector3.zero, Upright, One);
            world.Set(2, cube, new Vector3(0.75f, 0, 0), Upright, One);
            world.Set(3, ground, Vector3.zero, Upright, One);
            Contact contact = world.GetContacts().Single();
            Check(contact.A == 1 && contact.B == 2 && contact.Depth == 0.25f && contact.Normal.x == 1 && contact.Points.Length == 4);
            Check(world.GetContacts(2).Single().Normal.x == -1);
            Check(world.Raycast(Vector3.forward, new Vector3(0, -20, 1), out hit) && hit.Id == 3 && hit.Distance == 6 && hit.Normal.y > 0);
            world.Remove(2);
            Check(world.GetContacts().Length == 0);
        }
    }
}
