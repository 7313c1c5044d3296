//! `voxwing explain` and `voxwing advise`.

use serde_json::json;

use crate::program::{Folder, TWO_ROOMS, number};

#[test]
fn a_flight_is_explained_for_the_agent_that_is_too_large() {
    let folder = Folder::with("a.ron", TWO_ROOMS);
    let question = "explain a.ron --from -5,4,-5 --to 5,4,-5";
    assert_eq!(folder.json(question)["status"], "found");
    let answer = folder.run(&format!("{question} --agent barge --json")).exits(1).json();
    assert_eq!(
        json!([answer["blockers"], answer["findings"][0]["cause"]]),
        json!([["north", "south"], "gap"])
    );
    assert!((number(&answer["largest_radius"]) - 1.0).abs() < 0.01);
    let coarse = folder.run(&format!("{question} --layers 1")).exits(1).out;
    assert!(
        coarse.contains("voxels are too coarse") && coarse.contains("Use 3 layers"),
        "{coarse}"
    );
    folder.run(&format!("{question} --agent barg")).refuses(&["barg", "barge"]);
    folder.run("explain a.ron --route patrol").refuses(&["no route", "patrol"]);
    folder.run("explain a.ron").refuses(&["--route"]);
}

#[test]
fn a_voxel_names_the_object_that_blocks_it() {
    let folder = Folder::with("a.ron", TWO_ROOMS);
    let answer = folder.json("explain a.ron --voxel -0.9,4.1,-5.1");
    assert_eq!(
        json!([answer["reason"], answer["object"], answer["distance"]]),
        json!(["too_near", "north", 0.25])
    );
    assert_eq!(folder.json("explain a.ron --voxel -4,4,0")["blocked"], false);
    folder.run("explain a.ron --voxel 40,4,0").refuses(&["no volume"]);
}

#[test]
fn the_lowest_layer_count_that_passes_is_recommended() {
    let route = r#"routes: [(name: "across", from: (-5, 4, -5), to: (5, 4, -5))], objects: ["#;
    let folder = Folder::with("a.ron", TWO_ROOMS.replace("objects: [", route));
    let advice = folder.json("advise a.ron");
    assert_eq!(
        json!([advice["recommended"], advice["rows"][0]["failing"]]),
        json!([3, ["across"]])
    );
    folder.run("advise a.ron --volume mian").refuses(&["mian", "main"]);
}
