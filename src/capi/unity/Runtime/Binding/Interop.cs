using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Voxwing
{
    /// <summary>How a call ended. The values below 0 come as a <see cref="VoxwingException"/>.</summary>
    public enum Status
    {
        Ok = 0,
        StartOutside = 1,
        GoalOutside = 2,
        StartBlocked = 3,
        GoalBlocked = 4,
        Unreachable = 5,
        BudgetSpent = 6,
        Hit = 7,
        NoPoint = 8,
        Waiting = 9,
        NotFlyable = 10,
        Cancelled = 11,
        ErrorArgument = -1,
        ErrorName = -2,
        ErrorFile = -3,
        ErrorBake = -4,
        ErrorBuffer = -5,
        ErrorUnsupported = -6,
        ErrorSystem = -7,
        ErrorInternal = -8,
        ErrorTile = -9,
    }

    public sealed class VoxwingException : Exception
    {
        internal VoxwingException(Status status, string message) : base(message) { Status = status; }

        public Status Status { get; }
    }

    /// <summary>Something that the library owns. Dispose it, or leave it to the finalizer.</summary>
    public abstract class Handle : SafeHandle
    {
        internal Handle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    /// <summary>A string as C takes it, for the length of a using block.</summary>
    internal struct Utf8 : IDisposable
    {
        public readonly IntPtr Pointer;

        public Utf8(string text)
        {
            Pointer = IntPtr.Zero;
            if (text == null) return;
            byte[] bytes = Encoding.UTF8.GetBytes(text + "\0");
            Pointer = Marshal.AllocHGlobal(bytes.Length);
            Marshal.Copy(bytes, 0, Pointer, bytes.Length);
        }

        public void Dispose() => Marshal.FreeHGlobal(Pointer);

        public static string Read(IntPtr text)
        {
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return Encoding.UTF8.GetString(bytes);
        }
    }

    /// <summary>A struct or an array as a pointer that may be null, for the length of a using block.</summary>
    internal struct Pinned : IDisposable
    {
        readonly GCHandle handle;

        public Pinned(object value) { handle = value == null ? default(GCHandle) : GCHandle.Alloc(value, GCHandleType.Pinned); }

        public IntPtr Pointer => handle.IsAllocated ? handle.AddrOfPinnedObject() : IntPtr.Zero;

        public void Dispose()
        {
            if (handle.IsAllocated) handle.Free();
        }
    }

    /// <summary>A handle, or null, as a pointer that stays valid for the length of a using block.</summary>
    internal struct Held : IDisposable
    {
        readonly Handle handle;

        public Held(Handle handle)
        {
            bool isHeld = false;
            handle?.DangerousAddRef(ref isHeld);
            this.handle = handle;
        }

        public IntPtr Pointer => handle?.DangerousGetHandle() ?? IntPtr.Zero;

        public void Dispose() => handle?.DangerousRelease();
    }
}
