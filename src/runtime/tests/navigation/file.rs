//! The `.svo` file.

use fastrand::Rng;
use voxwing_runtime::{Agent, FormatError, Navigation, Progress};

use crate::scene::{Scene, path, vector};

fn small_file() -> Vec<u8> {
    Scene::new([20.0, 9.0, 13.0], 5).with_box([1.0, 2.0, 1.5], [0.0; 3]).bake().to_bytes()
}

#[test]
fn a_loaded_file_is_the_bake_again() {
    let mut random = Rng::with_seed(1);
    for round in 0..21 {
        let scene = Scene::random(&mut random, round % 7);
        let mut baker = scene.baker();
        baker.set_agents(vec![
            Agent { name: "蜂".into(), radius: scene.radius },
            Agent { name: "airship".into(), radius: 2.0 },
        ]);
        let baked = baker.bake(&Progress::default()).unwrap();
        let loaded = Navigation::from_bytes(&baked.to_bytes()).unwrap();
        assert_eq!(loaded.agents(), baked.agents());
        assert!(loaded.to_bytes() == baked.to_bytes());
        for (a, b) in loaded.octrees().iter().zip(baked.octrees()) {
            assert_eq!(
                (a.name(), a.agent(), a.grid(), a.stats()),
                (b.name(), b.agent(), b.grid(), b.stats())
            );
            assert!(a.layers() == b.layers());
        }
        for query in 0..20 {
            let (from, to) = (vector(&mut random, -6.0, 6.0), vector(&mut random, -6.0, 6.0));
            assert_eq!(
                path(&loaded, from, to, query % 2 == 0),
                path(&baked, from, to, query % 2 == 0)
            );
        }
    }
}

#[test]
fn a_file_cut_short_or_with_any_byte_changed_is_refused() {
    let file = small_file();
    for at in 1..file.len() {
        assert_eq!(
            Navigation::from_bytes(&file[..at]).unwrap_err(),
            FormatError::CutShort { length: at }
        );
    }
    for (at, flip) in (0..file.len()).flat_map(|at| [1, 0x80, 0xFF].map(|flip| (at, flip))) {
        let mut changed = file.clone();
        changed[at] ^= flip;
        assert!(Navigation::from_bytes(&changed).is_err(), "byte {at}");
    }
    assert_eq!(Navigation::from_bytes(b"Level(version: 1)").unwrap_err(), FormatError::NotSvo);
}

#[test]
fn an_unknown_section_is_skipped_and_a_newer_version_is_named() {
    let file = small_file();
    let section = [b"XTRA".as_slice(), &[2, 0, 0, 0, 7, 7]].concat();
    let longer =
        [&file[..40], &section, &crc32fast::hash(&section).to_le_bytes(), &file[40..]].concat();
    assert!(Navigation::from_bytes(&longer).unwrap().to_bytes() == file);
    let newer = [&file[..8], &[3, 0, 0, 0], &file[12..]].concat();
    assert_eq!(
        Navigation::from_bytes(&newer).unwrap_err(),
        FormatError::UnknownVersion { found: 3, known: 2 }
    );
}
