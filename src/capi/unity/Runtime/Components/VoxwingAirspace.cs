using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using UnityEngine;

namespace Voxwing
{
    /// <summary>A baked level and all that flies in it. A scene has one, and it steps every other component.</summary>
    [AddComponentMenu("Voxwing/Airspace"), DisallowMultipleComponent]
    public sealed class VoxwingAirspace : MonoBehaviour
    {
        [Tooltip("A .svo file. It is loaded again when it is exported again.")]
        public SvoAsset file;
        [Tooltip("With one, the level's squads are played, and each of their fliers is a copy of it.")]
        public VoxwingFlier squadFlier;
        [Tooltip("Whom the squads chase and wait for.")]
        public VoxwingBody player;

        /// <summary>Both are null while no file is loaded.</summary>
        public Navigation Navigation { get; private set; }
        public Crowd Crowd { get; private set; }

        internal readonly Dictionary<ulong, VoxwingBody> Bodies = new Dictionary<ulong, VoxwingBody>();
        /// <summary>The latest change to each obstacle, for the next bake.</summary>
        internal Dictionary<int, Action<Baker>> Edits = new Dictionary<int, Action<Baker>>();

        readonly List<AirspacePart> parts = new List<AirspacePart>();
        readonly List<CrowdEvent> events = new List<CrowdEvent>();
        readonly List<VoxwingFlier> squadMembers = new List<VoxwingFlier>();
        byte[] loaded;
        bool areSquadsDue;
        Baker baker;
        BakeProgress progress;
        Task baking;

        void Update()
        {
            if (file && file.bytes != loaded) Load();
            if (Crowd == null || Time.deltaTime == 0) return;
            ForEachPart((airspace, part) =>
            {
                if (part.Airspace) return;
                part.Airspace = airspace;
                part.Join();
            });
            if (areSquadsDue) SpawnSquads();
            ForEachPart((airspace, part) => { if (part.Airspace == airspace) part.BeforeStep(Time.deltaTime); });
            Bake();
            Crowd.Step(Time.deltaTime, events);
            ForEachPart((airspace, part) => { if (part.Airspace == airspace) part.AfterStep(); });
            for (int index = 0; index < events.Count; index++)
                if (Bodies.TryGetValue(events[index].Flier, out VoxwingBody body) && body is VoxwingFlier flier)
                    flier.Raise(events[index].Kind);
        }

        /// <summary>A file that is refused leaves the one before it in place.</summary>
        void Load()
        {
            try
            {
                Navigation navigation = Navigation.Load(file.bytes ?? new byte[0]);
                OnDisable();
                Navigation = navigation;
                Crowd = Crowd.Create(navigation);
                areSquadsDue = squadFlier;
            }
            catch (VoxwingException error) { Log(error); }
            loaded = file.bytes;
        }

        void SpawnSquads()
        {
            areSquadsDue = false;
            try { Crowd.SpawnSquads(player ? player.Id : 0); }
            catch (VoxwingException error) { Log(error); }
            foreach (ulong id in Crowd.GetFliers())
            {
                Flier state = Crowd.GetFlier(id);
                if (state.Squad < 0) continue;
                VoxwingFlier member = Instantiate(squadFlier, state.Position, Quaternion.identity);
                member.name = Crowd.GetSquad(state.Squad).Name;
                member.agent = Navigation.GetAgents()[state.Agent].Name;
                member.order = FlierOrder.None;
                member.isPhysicsBody = false;
                member.gameObject.SetActive(true);
                member.Airspace = this;
                member.Enrol(id);
                squadMembers.Add(member);
            }
        }

        void Bake()
        {
            if (baking != null)
            {
                if (!baking.IsCompleted) return;
                Task ended = baking;
                baking = null;
                progress.Dispose();
                try { ended.GetAwaiter().GetResult(); }
                catch (VoxwingException error) { Log(error); }
                Crowd.SetNavigation(Navigation);
            }
            if (Edits.Count > 0) StartBake();
        }

        void StartBake()
        {
            var edits = Edits;
            Edits = new Dictionary<int, Action<Baker>>();
            progress = BakeProgress.Create();
            baking = Task.Run(() =>
            {
                baker = baker ?? Baker.Over(Navigation);
                foreach (Action<Baker> edit in edits.Values) edit(baker);
                baker.Update(Navigation, 1, progress);
            });
        }

        /// <summary>A visit is handed the airspace, so that it need capture nothing, and makes no garbage.</summary>
        void ForEachPart(Action<VoxwingAirspace, AirspacePart> visit)
        {
            // A part that is refused leaves the list.
            parts.Clear();
            foreach (AirspacePart part in AirspacePart.Enabled) parts.Add(part);
            foreach (AirspacePart part in parts)
            {
                try { visit(this, part); }
                catch (VoxwingException error)
                {
                    Debug.LogError($"{part.name}: {error.Message}", part);
                    part.enabled = false;
                }
            }
        }

        void Log(VoxwingException error) => Debug.LogError($"{file?.name}: {error.Message}", this);

        void OnDisable()
        {
            if (baking != null)
            {
                progress.Cancel();
                Task.WaitAny(baking);
                progress.Dispose();
            }
            foreach (VoxwingFlier member in squadMembers)
            {
                if (!member) continue;
                member.gameObject.SetActive(false);
                Destroy(member.gameObject);
            }
            foreach (AirspacePart part in AirspacePart.Enabled)
                if (ReferenceEquals(part.Airspace, this)) part.Part();
            squadMembers.Clear();
            Edits.Clear();
            events.Clear();
            baker?.Dispose();
            Crowd?.Dispose();
            Navigation?.Dispose();
            baking = null;
            baker = null;
            Crowd = null;
            Navigation = null;
            loaded = null;
        }

        void OnDrawGizmosSelected()
        {
            if (Navigation == null) return;
            foreach (Volume volume in Navigation.GetVolumes()) DrawBox(volume.Center, volume.Rotation, volume.Size, Color.gray);
            foreach (Zone zone in Navigation.GetZones())
                DrawBox(zone.Center, zone.Rotation, zone.Size, zone.Kind == ZoneKind.OpenGate ? Color.green : zone.Kind == ZoneKind.Cost ? Color.yellow : Color.red);
        }

        static void DrawBox(Vector3 center, Quaternion rotation, Vector3 size, Color color)
        {
            Gizmos.color = color;
            Gizmos.matrix = Matrix4x4.TRS(center, rotation, Vector3.one);
            Gizmos.DrawWireCube(Vector3.zero, size);
        }
    }
}
