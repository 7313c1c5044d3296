using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading;

namespace Voxwing
{
    /// <summary>Bytes of a streamed file that a query needs. Answer it once: at once, or later and from any thread.</summary>
    public sealed class TileRequest
    {
        IntPtr request;

        internal TileRequest(IntPtr request, long offset, int size) { this.request = request; Offset = offset; Size = size; }

        /// <summary>A request that is forgotten fails, so that no search waits for ever.</summary>
        ~TileRequest() { Fail("its request was dropped"); }

        /// <summary>From the start of the file.</summary>
        public long Offset { get; }
        /// <summary>At most 64 KiB.</summary>
        public int Size { get; }

        /// <summary>Takes the first Size bytes. False if they are damaged; the searches that need them then throw.</summary>
        public bool Supply(byte[] bytes)
        {
            if (bytes == null) throw new ArgumentNullException(nameof(bytes));
            IntPtr taken = Take();
            if (taken == IntPtr.Zero) throw new InvalidOperationException("the request has been answered");
            return Native.voxwing_request_supply(taken, bytes, (UIntPtr)Math.Min(Size, bytes.Length)) == Status.Ok;
        }

        /// <summary>Says why the bytes cannot be had, unless it has been answered. Later searches ask again.</summary>
        public void Fail(string reason)
        {
            IntPtr taken = Take();
            if (taken == IntPtr.Zero) return;
            using (var text = new Utf8(reason)) Native.voxwing_request_fail(taken, text.Pointer);
        }

        IntPtr Take()
        {
            GC.SuppressFinalize(this);
            return Interlocked.Exchange(ref request, IntPtr.Zero);
        }
    }

    /// <summary>IL2CPP knows this attribute by its name, and makes such a method callable from C.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type signature) { }
    }

    public sealed partial class Navigation
    {
        /// <summary>How many of a file's first bytes HeadSize needs.</summary>
        public const int PrefixSize = 40;

        // Static, so that they outlive every stream.
        static readonly Native.Read OnRead = Ask;
        static readonly Native.Release OnRelease = Forget;

        /// <summary>How many of a file's first bytes Stream needs. 0 is all: the file is of version 1.</summary>
        public static long HeadSize(byte[] prefix)
        {
            if (prefix == null) throw new ArgumentNullException(nameof(prefix));
            ulong size;
            Native.Check(Native.voxwing_head_size(prefix, (UIntPtr)prefix.Length, out size));
            return (long)size;
        }

        /// <summary>
        /// Opens a file by its head, and keeps within budget bytes, unless that is 0. read is called on the thread
        /// of whatever needs a tile. A search for which one has not come pauses with Status.Waiting.
        /// </summary>
        public static Navigation Stream(byte[] head, long budget, Action<TileRequest> read, int threads = 0, Axes? axes = null)
        {
            if (head == null) throw new ArgumentNullException(nameof(head));
            if (read == null) throw new ArgumentNullException(nameof(read));
            using (var space = new Pinned((axes ?? Axes.Unity).Space))
            {
                var options = new Native.StreamOptions
                {
                    size = Native.SizeOf<Native.StreamOptions>(),
                    threads = (uint)threads,
                    space = space.Pointer,
                    budget = (UIntPtr)checked((ulong)budget),
                    read = Marshal.GetFunctionPointerForDelegate(OnRead),
                    release = Marshal.GetFunctionPointerForDelegate(OnRelease),
                    user = GCHandle.ToIntPtr(GCHandle.Alloc(read)),
                };
                Navigation navigation;
                Native.Check(Native.voxwing_navigation_stream(head, (UIntPtr)head.Length, ref options, out navigation));
                return navigation;
            }
        }

        /// <summary>
        /// The parts as one, joined where their volumes meet; they may then be disposed. Null while a streamed part
        /// waits for tiles: answer its requests, and call again.
        /// </summary>
        public static Navigation Join(IEnumerable<Navigation> parts, int threads = 0)
        {
            var held = new List<Navigation>();
            try
            {
                foreach (Navigation part in parts)
                {
                    bool isHeld = false;
                    part.DangerousAddRef(ref isHeld);
                    held.Add(part);
                }
                Navigation joined;
                IntPtr[] pointers = held.ConvertAll(part => part.handle).ToArray();
                return Native.IsOk(Native.voxwing_navigation_join(pointers, (UIntPtr)pointers.Length, threads, out joined)) ? joined : null;
            }
            finally { held.ForEach(part => part.DangerousRelease()); }
        }

        [MonoPInvokeCallback(typeof(Native.Read))]
        static void Ask(IntPtr user, IntPtr request, ulong offset, UIntPtr size)
        {
            var tile = new TileRequest(request, (long)offset, (int)size);
            // An exception must not unwind into the library.
            try { ((Action<TileRequest>)GCHandle.FromIntPtr(user).Target)(tile); }
            catch (Exception error) { tile.Fail(error.Message); }
        }

        [MonoPInvokeCallback(typeof(Native.Release))]
        static void Forget(IntPtr user) => GCHandle.FromIntPtr(user).Free();
    }
}
