//! The sample levels do what they claim.

use voxwing::samples::SAMPLES;
use voxwing_authoring::level::Expect;

use crate::program::{Folder, number};

#[test]
fn every_route_of_every_sample_has_its_expected_outcome() {
    for sample in SAMPLES {
        let folder = Folder::new();
        let level = sample.unpack(&folder.path("")).unwrap();
        level.save(&folder.path("a.ron")).unwrap();
        folder.json("bake a.ron -o out.svo");
        for route in &level.routes {
            let points = route.points().into_iter().map(|p| format!("{},{},{}", p.x, p.y, p.z));
            let [from, via @ .., to] = &points.collect::<Vec<_>>()[..] else { unreachable!() };
            let via: String = via.iter().map(|point| format!(" --via {point}")).collect();
            let agent = route.agent.iter().map(|name| format!("--agent {name}"));
            let flags = format!("--from {from} --to {to} {} {via}", String::from_iter(agent));
            let expected = if route.expect == Expect::Reachable { "found" } else { "unreachable" };
            assert_eq!(folder.status(&flags), expected, "{}: {}", sample.name, route.name);
            if let Some(most) = route.max_length {
                assert!(number(&folder.json(&format!("path out.svo {flags}"))["length"]) <= most);
            }
        }
    }
}
