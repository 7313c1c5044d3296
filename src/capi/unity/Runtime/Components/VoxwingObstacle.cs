using UnityEngine;

namespace Voxwing
{
    /// <summary>
    /// Lays this object's box, sphere, capsule or mesh collider over the bake. When it moves, the space near it
    /// is baked again on a worker. A mesh must be marked Read/Write.
    /// </summary>
    [AddComponentMenu("Voxwing/Obstacle"), RequireComponent(typeof(Collider))]
    public sealed class VoxwingObstacle : AirspacePart
    {
        static int count;
        readonly int id = ++count;

        Shape shape;
        Vector3 center;
        /// <summary>Turns a capsule from Y onto its own axis.</summary>
        Quaternion tilt;
        /// <summary>A round collider takes its object's scale when it is made, and stays round.</summary>
        bool isRound;
        Matrix4x4? placed;

        internal override void Join()
        {
            Collider collider = GetComponent<Collider>();
            Vector3 scale = transform.lossyScale;
            float x = Mathf.Abs(scale.x), y = Mathf.Abs(scale.y), z = Mathf.Abs(scale.z);
            placed = null;
            center = Vector3.zero;
            tilt = Quaternion.identity;
            isRound = collider is SphereCollider || collider is CapsuleCollider;
            if (collider is BoxCollider box)
            {
                shape = Shape.Box(box.size);
                center = box.center;
            }
            else if (collider is SphereCollider sphere)
            {
                shape = Shape.Sphere(sphere.radius * Mathf.Max(x, Mathf.Max(y, z)));
                center = sphere.center;
            }
            else if (collider is CapsuleCollider capsule)
            {
                float[] sides = { x, y, z };
                float across = Mathf.Max(sides[(capsule.direction + 1) % 3], sides[(capsule.direction + 2) % 3]);
                shape = Shape.Capsule(capsule.radius * across, capsule.height * sides[capsule.direction]);
                center = capsule.center;
                if (capsule.direction != 1) tilt = Quaternion.AngleAxis(90, capsule.direction == 0 ? Vector3.forward : Vector3.right);
            }
            else if (collider is MeshCollider mesh && mesh.sharedMesh && mesh.sharedMesh.isReadable)
                shape = mesh.convex ? Shape.Hull(mesh.sharedMesh.vertices) : Shape.Mesh(mesh.sharedMesh.vertices, mesh.sharedMesh.triangles);
            else throw new VoxwingException(Status.ErrorArgument, "an obstacle needs a box, sphere or capsule collider, or a mesh collider whose mesh is marked Read/Write");
        }

        internal override void BeforeStep(float seconds)
        {
            if (placed.HasValue && placed.Value.Equals(transform.localToWorldMatrix)) return;
            placed = transform.localToWorldMatrix;
            // The worker may not read a Transform.
            Shape made = shape;
            Vector3 position = transform.TransformPoint(center), scale = isRound ? Vector3.one : transform.lossyScale;
            Quaternion rotation = transform.rotation * tilt;
            Airspace.Edits[id] = baker => baker.SetObstacle(id, made, position, rotation, scale);
        }

        internal override void Leave() => Airspace.Edits[id] = baker => baker.RemoveObstacle(id);
    }
}
