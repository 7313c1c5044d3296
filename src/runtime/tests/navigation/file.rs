//! The `.svo` file.

use fastrand::Rng;
use voxwing_runtime::{Agent, FormatError, Navigation, Progress};

use crate::scene::{Scene, path, vector};

/// Where each section's tag begins, and where its checksum does.
fn sections(file: &[u8]) -> Vec<(usize, usize)> {
    let checksum_at = |start: usize| {
        start + 8 + u32::from_le_bytes(file[start + 4..][..4].try_into().unwrap()) as usize
    };
    let next = |&(_, checksum): &(usize, usize)| {
        (checksum + 4 < file.len()).then(|| (checksum + 4, checksum_at(checksum + 4)))
    };
    std::iter::successors(Some((12, checksum_at(12))), next).collect()
}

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
fn a_changed_file_with_a_mended_checksum_is_refused_or_usable() {
    let (file, mut random) = (small_file(), Rng::with_seed(2));
    let (mut refused, mut loaded) = (0, 0);
    for _ in 0..4000 {
        let (start, checksum) = sections(&file)[random.usize(..2)];
        let mut changed = file.clone();
        changed[random.usize(start + 8..checksum)] ^= 1 << random.u32(..8);
        let mended = crc32fast::hash(&changed[start..checksum]);
        changed[checksum..][..4].copy_from_slice(&mended.to_le_bytes());
        let Ok(navigation) = Navigation::from_bytes(&changed) else {
            refused += 1;
            continue;
        };
        loaded += 1;
        assert_eq!(navigation.octrees()[0].layers().root().layer(), 5);
        assert_ne!(
            path(&navigation, [-3.0, 0.0, 0.0], [3.0, 0.0, 0.0], true).map(|points| points.len()),
            Ok(0)
        );
    }
    assert!(refused > 1000 && loaded > 100, "{refused} refused, {loaded} loaded");
}

#[test]
fn an_unknown_section_is_skipped_and_a_newer_version_is_named() {
    let file = small_file();
    let section = [b"XTRA".as_slice(), &[2, 0, 0, 0, 7, 7]].concat();
    let longer =
        [&file[..12], &section, &crc32fast::hash(&section).to_le_bytes(), &file[12..]].concat();
    assert!(Navigation::from_bytes(&longer).unwrap().to_bytes() == file);
    let newer = [&file[..8], &[2, 0, 0, 0], &file[12..]].concat();
    assert_eq!(
        Navigation::from_bytes(&newer).unwrap_err(),
        FormatError::UnknownVersion { found: 2, known: 1 }
    );
}
