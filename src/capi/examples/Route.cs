// Prints a flight through a baked level, as `voxwing path` does, in Unity's axes.
//
//   mono Route.exe FILE.svo X,Y,Z X,Y,Z

using System;
using System.Globalization;
using System.IO;
using UnityEngine;
using Voxwing;

static class RouteExample
{
    static int Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        Vector3 from, to;
        if (arguments.Length != 3 || !TryParse(arguments[1], out from) || !TryParse(arguments[2], out to))
        {
            Console.Error.WriteLine("usage: Route.exe FILE.svo X,Y,Z X,Y,Z");
            return 2;
        }
        try
        {
            using (Navigation navigation = Navigation.Load(File.ReadAllBytes(arguments[0])))
            using (Searcher searcher = Searcher.Create())
            {
                var path = new FlightPath();
                Status status = searcher.FindPath(navigation, from, to, path);
                Console.WriteLine(status == Status.Ok ? $"found: {path.Length:F4} long" : status.ToString());
                foreach (Vector3 point in path.Points)
                    Console.WriteLine($"  ({point.x:F4}, {point.y:F4}, {point.z:F4})");
                return status == Status.Ok ? 0 : 1;
            }
        }
        catch (Exception error) when (error is VoxwingException || error is IOException)
        {
            Console.Error.WriteLine($"{arguments[0]}: {error.Message}");
            return 2;
        }
    }

    static bool TryParse(string text, out Vector3 point)
    {
        point = new Vector3();
        string[] parts = text.Split(',');
        return parts.Length == 3 && float.TryParse(parts[0], out point.x)
            && float.TryParse(parts[1], out point.y) && float.TryParse(parts[2], out point.z);
    }
}
