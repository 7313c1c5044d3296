using UnityEngine;

namespace Voxwing
{
    /// <summary>The axes and units of every point that a navigation takes and gives. Unless told, they are Unity's.</summary>
    public struct Axes
    {
        internal Native.Space Space;

        /// <summary>Where one unit along your X, Y and Z lands in the file, which is in metres, Y up, right-handed.</summary>
        public Axes(Vector3 x, Vector3 y, Vector3 z) { Space = new Native.Space { x = x, y = y, z = z }; }

        /// <summary>The file's own, which are also Godot's.</summary>
        public static Axes Gltf => Preset(0);
        public static Axes Blender => Preset(1);
        public static Axes Unity => Preset(2);
        public static Axes Unreal => Preset(3);
        public static Axes Quake => Preset(4);

        static Axes Preset(uint preset)
        {
            var axes = new Axes();
            Native.Check(Native.voxwing_preset_space(preset, out axes.Space));
            return axes;
        }
    }
}
