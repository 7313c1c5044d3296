using UnityEngine;

namespace Voxwing
{
    /// <summary>A .svo file, as Export or `voxwing bake` wrote it.</summary>
    [PreferBinarySerialization]
    public sealed class SvoAsset : ScriptableObject
    {
        [HideInInspector] public byte[] bytes;
    }
}
