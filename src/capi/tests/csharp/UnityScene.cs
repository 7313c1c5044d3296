// Stand-ins for as much of Unity as the package's components use, written from its documented
// signatures. They show that the components' own logic works, and not that Unity accepts them.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public partial struct Vector3
    {
        public static Vector3 zero => new Vector3();
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 right => new Vector3(1, 0, 0);
        public static Vector3 forward => new Vector3(0, 0, 1);
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;
        public static Vector3 operator *(Vector3 a, float b) => new Vector3(a.x * b, a.y * b, a.z * b);
        public static Vector3 operator /(Vector3 a, float b) => a * (1 / b);
        public static Vector3 Cross(Vector3 a, Vector3 b) => new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static float Distance(Vector3 a, Vector3 b) => (float)Math.Sqrt(Dot(a - b, a - b));
    }

    public partial struct Quaternion
    {
        Quaternion(Vector3 axis, float w) : this(axis.x, axis.y, axis.z, w) { }

        Vector3 Axis => new Vector3(x, y, z);
        public static Quaternion identity => new Quaternion(0, 0, 0, 1);
        public static Vector3 operator *(Quaternion q, Vector3 v) => v + Vector3.Cross(q.Axis, Vector3.Cross(q.Axis, v) + v * q.w) * 2;
        public static Quaternion operator *(Quaternion a, Quaternion b) =>
            new Quaternion(a.Axis * b.w + b.Axis * a.w + Vector3.Cross(a.Axis, b.Axis), a.w * b.w - Vector3.Dot(a.Axis, b.Axis));
        public static Quaternion AngleAxis(float degrees, Vector3 axis) =>
            new Quaternion(axis * (float)Math.Sin(degrees * Math.PI / 360), (float)Math.Cos(degrees * Math.PI / 360));
        /// <summary>It does not roll.</summary>
        public static Quaternion LookRotation(Vector3 forward, Vector3 up) =>
            AngleAxis((float)(Math.Atan2(forward.x, forward.z) * 180 / Math.PI), new Vector3(0, 1, 0))
            * AngleAxis((float)(Math.Asin(-forward.y) * 180 / Math.PI), Vector3.right);
    }

    public struct Matrix4x4
    {
        internal Vector3 position, scale;
        internal Quaternion rotation;

        public static Matrix4x4 TRS(Vector3 position, Quaternion rotation, Vector3 scale) =>
            new Matrix4x4 { position = position, rotation = rotation, scale = scale };
    }

    public static class Mathf
    {
        public static float Abs(float a) => Math.Abs(a);
        public static float Max(float a, float b) => Math.Max(a, b);
    }

    public class Object
    {
        public string name = "";
        bool isDestroyed;

        public static implicit operator bool(Object it) => it != null && !it.isDestroyed;

        public static T Instantiate<T>(T original, Vector3 position, Quaternion rotation) where T : Component, new()
        {
            var copy = new GameObject();
            copy.transform.SetPositionAndRotation(position, rotation);
            return copy.AddComponent<T>();
        }

        public static void Destroy(GameObject it)
        {
            it.SetActive(false);
            it.Components.ForEach(component => component.isDestroyed = true);
            GameObject.All.Remove(it);
        }
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : new() => new T();
    }

    public sealed class GameObject : Object
    {
        internal static readonly List<GameObject> All = new List<GameObject>();
        internal readonly List<Component> Components = new List<Component>();

        public GameObject()
        {
            transform = AddComponent<Transform>();
            All.Add(this);
        }

        public Transform transform { get; }

        public T AddComponent<T>() where T : Component, new()
        {
            var component = new T { gameObject = this };
            Components.Add(component);
            if (component is MonoBehaviour) (component as MonoBehaviour).enabled = true;
            return component;
        }

        public void SetActive(bool isActive) => Components.OfType<MonoBehaviour>().ToList().ForEach(it => it.enabled = isActive);

        /// <summary>Sends a message, such as Update, to every enabled behaviour.</summary>
        internal static void Broadcast(string message) =>
            All.SelectMany(it => it.Components).OfType<MonoBehaviour>().Where(it => it.enabled).ToList().ForEach(it => it.Send(message));
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public T GetComponent<T>() => gameObject.Components.OfType<T>().FirstOrDefault();
        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;
    }

    public class MonoBehaviour : Component
    {
        bool isEnabled;

        public bool enabled
        {
            get { return isEnabled; }
            set { if (isEnabled != value) Send((isEnabled = value) ? "OnEnable" : "OnDisable"); }
        }

        internal void Send(string message) =>
            GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(this, null);
    }

    public sealed class Transform : Component
    {
        public Vector3 position, localScale = Vector3.one;
        public Quaternion rotation = Quaternion.identity;

        public Vector3 lossyScale => localScale;
        public Matrix4x4 localToWorldMatrix => Matrix4x4.TRS(position, rotation, localScale);
        public Vector3 TransformPoint(Vector3 p) => position + rotation * new Vector3(p.x * localScale.x, p.y * localScale.y, p.z * localScale.z);
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) { this.position = position; this.rotation = rotation; }
    }

    public class Collider : Component { }
    public sealed class BoxCollider : Collider { public Vector3 center, size = Vector3.one; }
    public sealed class SphereCollider : Collider { public Vector3 center; public float radius = 0.5f; }
    public sealed class CapsuleCollider : Collider { public Vector3 center; public float radius = 0.5f, height = 2; public int direction = 1; }
    public sealed class MeshCollider : Collider { public Mesh sharedMesh; public bool convex; }
    public sealed class Mesh : Object { public Vector3[] vertices; public int[] triangles; public bool isReadable; }

    public static class Time { public static float deltaTime => 0.05f; }

    public static class Debug
    {
        internal static readonly List<string> Errors = new List<string>();

        public static void LogError(object message, Object context) => Errors.Add(message.ToString());
    }

    public enum Color { gray, green, yellow, red }

    public static class Gizmos
    {
        internal static int Drawn;
        public static Color color;
        public static Matrix4x4 matrix;

        public static void DrawLine(Vector3 from, Vector3 to) => Drawn++;
        public static void DrawWireCube(Vector3 center, Vector3 size) => Drawn++;
    }

    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class RequireComponent : Attribute { public RequireComponent(Type required) { } }
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class MinAttribute : Attribute { public MinAttribute(float min) { } }
    public sealed class DisallowMultipleComponent : Attribute { }
    public sealed class HideInInspector : Attribute { }
    public sealed class PreferBinarySerialization : Attribute { }
}

namespace UnityEngine.Events
{
    public sealed class UnityEvent
    {
        Action listeners;

        public void AddListener(Action listener) => listeners += listener;
        public void Invoke() => listeners?.Invoke();
    }
}

namespace UnityEditor.AssetImporters
{
    public sealed class ScriptedImporterAttribute : Attribute { public ScriptedImporterAttribute(int version, string extension) { } }

    public abstract class ScriptedImporter { public abstract void OnImportAsset(AssetImportContext context); }

    public sealed class AssetImportContext
    {
        public string assetPath { get; set; }
        public UnityEngine.Object mainObject { get; private set; }

        public void AddObjectToAsset(string identifier, UnityEngine.Object it) { }
        public void SetMainObject(UnityEngine.Object it) => mainObject = it;
        public void LogImportError(string message) => UnityEngine.Debug.LogError(message, null);
    }
}
