using System;
using UnityEngine;
using UnityEngine.Events;

namespace Voxwing
{
    /// <summary>With None, the flier keeps what its squad or a script has told the crowd.</summary>
    public enum FlierOrder { None, Hold, GoTo, Follow, Patrol, Chase, Flee, Wander, Formation }

    /// <summary>Flies by its order, and touches neither the level nor another. To teleport it, set its position.</summary>
    [AddComponentMenu("Voxwing/Flier")]
    public sealed class VoxwingFlier : VoxwingBody
    {
        [Tooltip("The name of its agent, which gives its radius and limits. Empty means the first.")]
        public string agent = "";
        [Tooltip("The game moves it, at the Velocity that the crowd wants.")]
        public bool isPhysicsBody;
        public FlierOrder order = FlierOrder.Chase;
        [Tooltip("Where to go or wander. To be fled or followed it must be a Flier or Avoided. With none, this holds.")]
        public Transform target;
        [Tooltip("How near to chase, how far to flee, or how widely to wander."), Min(0)]
        public float distance = 3;
        [Tooltip("In formation: to the leader's right, above it, and behind it.")]
        public Vector3 offset = new Vector3(2, 0, 2);
        [Tooltip("The points to follow or patrol, in the world.")]
        public Vector3[] route = new Vector3[0];
        public UnityEvent arrived = new UnityEvent(), unreachable = new UnityEvent();

        /// <summary>Every event, these two included.</summary>
        public event Action<EventKind> Happened;

        public Vector3 Velocity { get; private set; }

        /// <summary>The route last given, which is given again only when the array or the order is replaced.</summary>
        Vector3[] givenRoute;
        FlierOrder givenOrder;

        internal override void Join()
        {
            int index = string.IsNullOrEmpty(agent) ? 0 : Airspace.Navigation.FindAgent(agent);
            Crowd crowd = Airspace.Crowd;
            Enrol(isPhysicsBody ? crowd.AddPhysicsBody(transform.position, index) : crowd.AddFlier(transform.position, index));
            givenRoute = null;
        }

        internal override void BeforeStep(float seconds)
        {
            if (isPhysicsBody) base.BeforeStep(seconds);
            else if (!transform.position.Equals(Known)) Airspace.Crowd.Place(Id, transform.position, Vector3.zero);
            GiveOrder(Airspace.Crowd);
            givenOrder = order;
        }

        /// <summary>To the crowd, the order that a flier already has is no change.</summary>
        void GiveOrder(Crowd crowd)
        {
            if (order == FlierOrder.None) return;
            if ((order == FlierOrder.Follow || order == FlierOrder.Patrol) && route != null && route.Length > 0)
            {
                if (route == givenRoute && order == givenOrder) return;
                if (order == FlierOrder.Follow) crowd.Follow(Id, route); else crowd.Patrol(Id, route);
                givenRoute = route;
                return;
            }
            VoxwingBody body = null;
            bool isBody = target && target.TryGetComponent(out body) && body.Id != 0;
            if (order == FlierOrder.Chase && isBody) crowd.Chase(Id, body.Id, distance);
            else if (order == FlierOrder.Flee && isBody) crowd.Flee(Id, body.Id, distance);
            else if (order == FlierOrder.Formation && isBody) crowd.KeepFormation(Id, body.Id, offset);
            else if ((order == FlierOrder.GoTo || order == FlierOrder.Chase) && target) crowd.GoTo(Id, target.position);
            else if (order == FlierOrder.Wander && target) crowd.Wander(Id, target.position, distance);
            else crowd.Hold(Id);
            givenRoute = null;
        }

        internal override void AfterStep()
        {
            Flier state = Airspace.Crowd.GetFlier(Id);
            Velocity = state.Velocity;
            if (isPhysicsBody) return;
            transform.SetPositionAndRotation(state.Position, Quaternion.LookRotation(state.Forward, state.Up));
            Known = transform.position;
        }

        internal void Raise(EventKind kind)
        {
            Happened?.Invoke(kind);
            if (kind == EventKind.Arrived) arrived.Invoke();
            if (kind == EventKind.Unreachable) unreachable.Invoke();
        }

        void OnDrawGizmosSelected()
        {
            if (Id == 0) return;
            Vector3 from = transform.position;
            foreach (Vector3 corner in Airspace.Crowd.GetCorridor(Id))
            {
                Gizmos.DrawLine(from, corner);
                from = corner;
            }
        }
    }
}
