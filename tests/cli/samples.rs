//! The sample levels do what they claim.

use voxwing::samples::SAMPLES;
use voxwing_authoring::level::Expect;

use crate::program::{Folder, number, vector};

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

#[test]
fn three_craft_take_three_ways_through_the_canyon() {
    let folder = Folder::new();
    let canyon = SAMPLES.iter().find(|sample| sample.name == "Canyon").unwrap();
    canyon.unpack(&folder.path("")).unwrap().save(&folder.path("a.ron")).unwrap();
    folder.json("bake a.ron -o out.svo");
    // Where each is, halfway from west to east.
    let [drone, aircraft, airship] = ["drone", "aircraft", "airship"].map(|agent| {
        let path = folder
            .json(&format!("path out.svo --from -190,26,-128 --to 200,70,-125 --agent {agent}"));
        path["points"].as_array().unwrap().iter().map(vector).find(|point| point.x > -20.0).unwrap()
    });
    assert!(drone.y < 90.0 && drone.z < -90.0, "in the slot: {drone}");
    assert!(aircraft.y > 96.0, "over the plateau: {aircraft}");
    assert!(airship.y < 96.0 && airship.z > 90.0, "round the bend: {airship}");
}
