using System.IO;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Voxwing
{
    /// <summary>Makes an SvoAsset of each .svo file, again after every export.</summary>
    [ScriptedImporter(1, "svo")]
    public sealed class SvoImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext context)
        {
            var asset = ScriptableObject.CreateInstance<SvoAsset>();
            asset.bytes = File.ReadAllBytes(context.assetPath);
            try { Navigation.Load(asset.bytes).Dispose(); }
            catch (VoxwingException error) { context.LogImportError($"{context.assetPath}: {error.Message}"); }
            context.AddObjectToAsset("bake", asset);
            context.SetMainObject(asset);
        }
    }
}
