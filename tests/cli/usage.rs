//! Mistakes on the command line itself.

use crate::program::{Folder, TWO_ROOMS};

#[test]
fn a_wrong_flag_or_value_is_named() {
    let folder = Folder::with("a.ron", TWO_ROOMS);
    for (line, word) in [
        ("bake a.ron", "--output"),
        ("bake a.ron -o out.svo --layers 16", "0..=15"),
        ("bake a.ron -o out.svo --layers 4 --voxel-size 1", "cannot be used with"),
        ("bake a.ron -o out.svo --radius -1", "0 or more"),
        ("bake a.ron -o out.svo --radius nan", "not a number"),
        ("bake a.ron -o out.svo --voxel-size 0", "more than 0"),
        ("bake a.ron -o out.svo --threads 0", "--threads"),
        ("bake a.ron -o out.svo --up z", "do not apply"),
        ("bake a.ron -o out.svo --solid", "for a bare model"),
        ("path out.svo --from 1,2 --to 1,2,3", "three numbers"),
        ("path out.svo --from 1,2,3", "--to"),
        ("path a.ron --from 1,2,3 --to 1,2,3", "voxwing bake a.ron"),
        ("path out.svo --from 0 -1 0 --to 1,2,3", "`--from 0,-1,0`"),
        ("info absent.ron", "absent.ron: there is no such file"),
        ("info .", "this is a folder"),
    ] {
        folder.run(line).refuses(&[word]);
    }
    assert!(!folder.path("out.svo").exists());
}

#[test]
fn a_misspelt_command_gets_the_nearest() {
    Folder::new().run("baek").refuses(&["no such file or command", "`bake`"]);
    Folder::new().run("bak a.ron -o a.svo").refuses(&["`bake`"]);
    Folder::new().run("chek a.ron").refuses(&["`check`"]);
}
