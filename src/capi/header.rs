//! Keeps `include/voxwing.h` current. To write it again:
//!
//! `VOXWING_WRITE_HEADER=1 cargo test -p voxwing-capi --features header-test`

use std::fs;
use std::path::Path;

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("lib.rs"));
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);
    // cbindgen prefixes constants as it does types, and every variant with its enum's whole name.
    let generated = String::from_utf8(generated).unwrap();
    let generated =
        generated.replace("VoxwingVOXWING_", "VOXWING_").replace("VOXWING_STATUS_", "VOXWING_");

    let header = folder.join("include/voxwing.h");
    if std::env::var_os("VOXWING_WRITE_HEADER").is_some() {
        fs::write(&header, &generated).unwrap();
    }
    let committed = fs::read_to_string(&header).unwrap();
    assert!(
        committed.lines().eq(generated.lines()),
        "include/voxwing.h is stale; run this test again with VOXWING_WRITE_HEADER=1"
    );
}
