// The Unity package's components, in a scene of stand-ins.

using System;
using System.Linq;
using System.Threading;
using UnityEditor.AssetImporters;
using UnityEngine;
using Voxwing;

static partial class Tests
{
    static T Spawn<T>(Vector3 position) where T : Component, new()
    {
        var it = new GameObject();
        it.transform.position = position;
        return it.AddComponent<T>();
    }

    /// <summary>The pause is for bakes on a worker, and the limit only keeps a failure from hanging.</summary>
    static bool PlayUntil(Func<bool> isDone)
    {
        for (int frame = 0; frame < 20000; frame++)
        {
            GameObject.Broadcast("Update");
            if (isDone()) return true;
            Thread.Sleep(1);
        }
        return false;
    }

    static SvoAsset Import(string path)
    {
        var context = new AssetImportContext { assetPath = path };
        new SvoImporter().OnImportAsset(context);
        return (SvoAsset)context.mainObject;
    }

    static bool IsNear(Component it, Vector3 point, float reach) => Vector3.Distance(it.transform.position, point) < reach;

    static void ComponentsChaseThroughTheDoor(string path)
    {
        // The drone wakes before the airspace does.
        var drone = Spawn<VoxwingFlier>(West);
        var player = Spawn<VoxwingAvoided>(East);
        var airspace = Spawn<VoxwingAirspace>(Vector3.zero);
        airspace.file = Import(path);
        airspace.player = player;
        airspace.squadFlier = new VoxwingFlier();
        drone.target = player.transform;
        int arrivals = 0, refusals = 0;
        drone.arrived.AddListener(() => arrivals++);
        drone.unreachable.AddListener(() => refusals++);
        Check(PlayUntil(() => drone.transform.position.x < -1) && (drone.transform.rotation * Vector3.forward).x < 0);
        GameObject.Broadcast("OnDrawGizmosSelected");
        Check(Gizmos.Drawn > 2 && PlayUntil(() => arrivals > 0) && IsNear(drone, East, 3.5f));

        VoxwingFlier[] guards = GameObject.All.SelectMany(it => it.Components).OfType<VoxwingFlier>().Where(it => it.name == "guards").ToArray();
        airspace.Crowd.Trigger("guards");
        Check(guards.Length == 4 && PlayUntil(() => guards.All(it => IsNear(it, East, 4))));

        var post = Spawn<CapsuleCollider>(Door);
        post.direction = 2;
        post.radius = 4;
        post.height = 9;
        post.gameObject.AddComponent<VoxwingObstacle>();
        Check(PlayUntil(() => !airspace.Navigation.IsReachable(West, East)));
        drone.order = FlierOrder.Follow;
        drone.route = new[] { West };
        Check(PlayUntil(() => refusals > 0));
        UnityEngine.Object.Destroy(post.gameObject);
        Check(PlayUntil(() => IsNear(drone, West, 0.5f)));

        airspace.Crowd.AddMover(new Mover { Name = "arm", Center = Annex, Size = One, Pivot = Annex, Spin = new Vector3(0, 10, 0) });
        var tip = Spawn<VoxwingMover>(Annex + Vector3.forward);
        tip.moverName = "arm";
        Check(PlayUntil(() => IsNear(tip, Annex + Vector3.right, 0.02f)));
        Check(Math.Abs(airspace.Crowd.Time % 36 - 9) < 0.2 && Debug.Errors.Count == 0);
        tip.enabled = false;

        // A damaged export is reported and changes nothing. A good one starts the encounter again.
        byte[] file = airspace.file.bytes;
        airspace.file.bytes = new byte[9];
        Check(PlayUntil(() => Debug.Errors.Count == 1) && guards[0]);
        airspace.file.bytes = (byte[])file.Clone();
        Check(PlayUntil(() => !guards[0]) && airspace.Crowd.GetFliers().Length == 6);

        var stray = Spawn<VoxwingFlier>(Annex);
        var hatch = Spawn<VoxwingGate>(Annex);
        stray.agent = "kite";
        hatch.gateName = "hatch";
        UnityEngine.Object.Destroy(player.gameObject);
        Check(PlayUntil(() => !stray.enabled && !hatch.enabled) && Debug.Errors.Count == 3 && Debug.Errors[1].Contains("kite"));
        UnityEngine.Object.Destroy(airspace.gameObject);
        UnityEngine.Object.Destroy(drone.gameObject);
        Check(drone.Id == 0 && airspace.Crowd == null);
    }

    static void ComponentsWorkGates(Navigation sky)
    {
        var airspace = Spawn<VoxwingAirspace>(Vector3.zero);
        airspace.file = new SvoAsset { bytes = sky.Save() };
        var gate = Spawn<VoxwingGate>(Vector3.zero);
        gate.gateName = "문";
        gate.open = false;
        var drone = Spawn<VoxwingFlier>(new Vector3(10, 8, 10));
        drone.order = FlierOrder.GoTo;
        drone.target = Spawn<Transform>(new Vector3(10, 14, 10)).transform;
        Check(PlayUntil(() => airspace.Crowd.GetFlier(drone.Id).IsCutOff));
        gate.open = true;
        Check(PlayUntil(() => IsNear(drone, drone.target.position, 0.2f)));
        GameObject.All.ToList().ForEach(UnityEngine.Object.Destroy);
    }
}
