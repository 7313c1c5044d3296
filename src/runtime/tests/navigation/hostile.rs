//! Files and levels made to hurt: sound checksums over damaged contents, absurd numbers, and small
//! inputs that ask for vast work.

use fastrand::Rng;
use glam::{DVec3, UVec3};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;
use voxwing_runtime::geometry::{Shape, Transform, rotation_from_degrees};
use voxwing_runtime::{
    Agent, BakeError, Baker, Effect, FormatError, Navigation, Progress, Query, Request, Searcher,
    Volume, Zone,
};

use crate::scene::{Scene, vector};

#[rustfmt::skip]
const ODD_NUMBERS: [f64; 18] = [
    0.0, -0.0, 1.0, -1.0, 0.5, 1e-6, 1e-3, 1e3, 1e9, 1e12, -1e12, 1e-300, 1e300, 5e-324,
    f64::MAX, f64::INFINITY, f64::NEG_INFINITY, f64::NAN,
];

/// `VOXWING_FUZZ_ROUNDS` makes a longer run. Each round has its number as its seed.
fn rounds(usual: u64) -> impl Iterator<Item = Rng> {
    let count = std::env::var("VOXWING_FUZZ_ROUNDS").map_or(usual, |text| text.parse().unwrap());
    (0..count).inspect(|round| println!("round {round}")).map(Rng::with_seed)
}

#[derive(Clone)]
struct Section {
    tag: [u8; 4],
    payload: Vec<u8>,
}

fn counted(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

fn take_counted<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let count = u32::from_le_bytes(rest.split_off(..4)?.try_into().unwrap());
    rest.split_off(..count as usize)
}

/// The sections of a file's head, and the tiles that follow them.
fn head_and_tiles(file: &[u8]) -> (Vec<Section>, &[u8]) {
    let (mut rest, mut sections) = (&file[12..], Vec::<Section>::new());
    while sections.last().is_none_or(|last| &last.tag != b"END ") {
        let tag = rest.split_off(..4).unwrap().try_into().unwrap();
        sections.push(Section { tag, payload: take_counted(&mut rest).unwrap().to_vec() });
        rest = &rest[4..];
    }
    (sections, rest)
}

fn frame(version: u8, sections: &[Section]) -> Vec<u8> {
    let mut file = [b"\x89SVO\r\n\x1a\n".as_slice(), &[version, 0, 0, 0]].concat();
    for Section { tag, payload } in sections {
        let section = [tag, &counted(payload)[..]].concat();
        file.extend(&section);
        file.extend(crc32fast::hash(&section).to_le_bytes());
    }
    file
}

/// The sections that the same bake has in version 1, which holds its voxels within them.
fn take_apart(file: &[u8]) -> Vec<Section> {
    let (mut sections, mut tiles) = head_and_tiles(file);
    sections.retain(|section| ![b"SIZE", b"GRPH"].contains(&&section.tag));
    for section in sections.iter_mut().filter(|section| &section.tag == b"OCTR") {
        let (head, mut rest) = section.payload.split_at(section.numbers_at().unwrap() + 11 * 8 + 4);
        let mut payload = head.to_vec();
        while rest.split_off(..8).is_some() {
            payload.extend(counted(take_counted(&mut rest).unwrap()));
            let (mut masks, mut leaves) = (Vec::new(), Vec::new());
            for &[a, b, c, d, ..] in take_counted(&mut rest).unwrap().as_chunks::<8>().0 {
                let tile = tiles.split_off(..u32::from_le_bytes([a, b, c, d]) as usize).unwrap();
                let words = decompress_to_vec(tile).unwrap();
                let bricks: u32 = words[..8].iter().map(|byte| byte.count_ones()).sum();
                let parts = words.split_at(16 * (1 + bricks as usize));
                masks.extend(parts.0);
                leaves.extend(parts.1);
            }
            payload.extend([masks, leaves].map(|it| counted(&compress_to_vec(&it, 1))).concat());
            payload.extend(rest.split_off(..4).unwrap_or_default());
        }
        section.payload = payload;
    }
    sections
}

fn put_together(sections: &[Section]) -> Vec<u8> {
    frame(1, sections)
}

impl Section {
    /// Where an octree's eleven `f64` begin, after its name and its agent.
    fn numbers_at(&self) -> Option<usize> {
        take_counted(&mut &self.payload[..]).map(|name| 4 + name.len() + 4)
    }

    /// Unpacks an octree's first tree as its codes, masks and leaves, and packs it again.
    fn change_streams(&mut self, change: impl FnOnce(&mut [Vec<u8>; 3])) -> Option<()> {
        let (head, mut rest) = self.payload.split_at_checked(self.numbers_at()? + 11 * 8 + 4)?;
        let mut next = || decompress_to_vec(take_counted(&mut rest)?).ok();
        let mut streams = [next()?, next()?, next()?];
        change(&mut streams);
        let packed = streams.map(|stream| counted(&compress_to_vec(&stream, 1))).concat();
        self.payload = [head, &packed, rest].concat();
        Some(())
    }

    /// Replaces one of the numbers. Names shift them, so they are known by being of a likely size.
    fn change_a_number(&mut self, random: &mut Rng) -> Option<()> {
        let number = |at: usize| f64::from_le_bytes(self.payload[at..][..8].try_into().unwrap());
        let places = 0..self.payload.len().saturating_sub(7).min(400);
        let places: Vec<_> = places.filter(|&at| (1e-3..1e3).contains(&number(at).abs())).collect();
        let at = random.choice(places)?;
        let new = match random.u32(..3) {
            0 => number(at) * (0.5 + random.f64()),
            1 => number(at).next_up(),
            _ => random.choice(ODD_NUMBERS)?,
        };
        self.payload[at..][..8].copy_from_slice(&new.to_le_bytes());
        Some(())
    }
}

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    let at = random.usize(..=bytes.len());
    let end = (at + random.usize(1..=16)).min(bytes.len());
    match random.u32(..8) {
        0 => drop(bytes.drain(at..end)),
        1 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        2 => bytes[at..end].fill(random.choice([0, 1, 2, 0xFF]).unwrap()),
        _ => bytes[at..end].iter_mut().take(1).for_each(|byte| *byte ^= 1 << random.u32(..8)),
    }
}

fn zone(center: DVec3, size: DVec3, turn: DVec3, effect: Effect) -> Zone {
    Zone { name: "zone".into(), center, size, rotation: rotation_from_degrees(turn), effect }
}

/// A level with every feature: joined volumes, two agents, zones, seeds, and at times a void.
fn rich_level(random: &mut Rng) -> Baker {
    let layers = random.u8(..=4);
    let scene = Scene::random(random, layers);
    let (mut baker, annex) = (scene.baker(), Scene::random(random, 2).volume);
    baker.set_volumes(vec![scene.volume, Volume { name: "annex".into(), ..annex }]);
    baker.set_agents([0.0, 0.4].map(|radius| Agent { name: format!("{radius}"), radius }).into());
    let effects = [Effect::NoFly, Effect::Cost(3.0), Effect::Gate { open: random.bool() }];
    let mut place = |low, high| vector(random, low, high);
    let zones = effects.map(|it| zone(place(-5.0, 5.0), place(0.5, 4.0), place(0.0, 90.0), it));
    baker.set_zones(zones.into());
    baker.set_seeds(vec![place(-3.0, 3.0), place(-3.0, 3.0)]);
    baker.set_inside_only(random.u32(..4) == 0);
    baker
}

/// Asks everything that a game can, and holds the answers to each other.
fn question(mut navigation: Navigation, random: &mut Rng) {
    let mut searcher = Searcher::default();
    navigation.set_gate("zone", random.bool());
    for octree in navigation.octrees() {
        assert_eq!(octree.layers().root().layer(), octree.grid().layers());
        let mut point = || {
            let grid = octree.grid();
            let mut point = grid.to_world(grid.extent() * vector(random, -0.05, 1.05));
            if random.u32(..8) == 0 {
                point[random.usize(..3)] = random.choice(ODD_NUMBERS).unwrap();
            }
            point
        };
        let (agent, from, to) = (octree.agent(), point(), point());
        let from = navigation.random_reachable(agent, from, random.u64(..)).unwrap_or(from);
        let near = navigation.nearest_free(agent, to, random.choice(ODD_NUMBERS).unwrap());
        let to = near.filter(|_| random.bool()).unwrap_or(to);
        assert!(
            navigation
                .raycast(agent, from, to)
                .is_none_or(|at| at.is_finite() || !from.is_finite())
        );

        let mut query = Query::new(from, to);
        (query.agent, query.smooth) = (agent, random.bool());
        let path = searcher.find_path(&navigation, &query).map(|path| path.points().to_vec());
        assert_eq!(path.is_ok(), navigation.is_reachable(agent, from, to), "{path:?}");
        assert!(path.iter().flatten().all(|point| point.is_finite()));
    }
}

#[test]
fn a_damaged_file_with_sound_checksums_is_refused_or_answers() {
    let mut random = Rng::with_seed(1);
    let bake = |_| rich_level(&mut random).bake(&Progress::default()).unwrap().to_bytes();
    let files: Vec<_> = (0..12).map(bake).collect();
    let (mut refused, mut loaded) = (0, 0);
    for mut random in rounds(1000) {
        let mut sections = take_apart(random.choice(&files).unwrap());
        for _ in 0..random.u32(1..4) {
            let index = random.usize(..sections.len() - 1);
            match random.u32(..12) {
                0 => sections.insert(index, sections[index].clone()),
                1 => drop(sections.remove(index)),
                2 | 3 => damage(&mut sections[index].payload, &mut random),
                4..8 => drop(sections[index].change_a_number(&mut random)),
                _ => drop(sections[index].change_streams(|streams| {
                    damage(&mut streams[random.usize(..3)], &mut random);
                })),
            }
        }
        let (file, whole) = (put_together(&sections), random.u32(..8) > 0);
        let Ok(navigation) = Navigation::from_bytes_where(&file, |name, _| whole || name == "main")
        else {
            refused += 1;
            continue;
        };
        loaded += 1;
        assert!(Navigation::from_bytes(&navigation.to_bytes()).is_ok());
        question(navigation, &mut random);
    }
    assert!(refused > loaded / 10 && loaded > refused / 10, "{refused} refused, {loaded} loaded");
}

#[test]
fn a_file_of_version_1_loads_or_streams_as_the_same_bake() {
    for mut random in rounds(12) {
        let file = rich_level(&mut random).bake(&Progress::default()).unwrap().to_bytes();
        let old = put_together(&take_apart(&file));
        assert!(Navigation::from_bytes(&old).unwrap().to_bytes() == file);
        assert_eq!(Navigation::head_length(&old[..Navigation::PREFIX_LENGTH]), Ok(None));
        let streamed = Navigation::stream(&old, 0, |_| unreachable!("it has no index")).unwrap();
        assert!(streamed.to_bytes() == file);
        question(streamed, &mut random);
    }
}

/// An index is believed without the voxels, so its answers may be wrong. They must still be answers.
#[test]
fn a_damaged_index_with_sound_checksums_is_refused_or_answers() {
    let mut random = Rng::with_seed(2);
    let bake = |_| rich_level(&mut random).bake(&Progress::default()).unwrap().to_bytes();
    let files: Vec<_> = (0..8).map(bake).collect();
    let (mut refused, mut found, mut searcher) = (0, 0, Searcher::default());
    for mut random in rounds(600) {
        let (mut sections, tiles) = head_and_tiles(random.choice(&files).unwrap());
        let index = random.usize(sections.len() - 7..sections.len() - 1);
        let Section { tag, payload } = &mut sections[index];
        if tag == b"GRPH" {
            let mut stream = decompress_to_vec(&payload[8..]).unwrap();
            let within = stream.len().min(1 << random.u32(4..20));
            let at = random.usize(..within);
            stream[at] ^= 1 << random.u32(..8);
            *payload = [&payload[..4], &counted(&compress_to_vec(&stream, 1))].concat();
        } else {
            damage(payload, &mut random);
        }
        let file = [&frame(2, &sections), tiles].concat();
        drop(Navigation::from_bytes(&file));
        let bytes = file.clone();
        let read = move |request: Request| {
            let range = request.range();
            request.supply(bytes.get(range.start as usize..range.end as usize).unwrap_or_default());
        };
        let Ok(navigation) = Navigation::stream(&file, 0, read) else {
            refused += 1;
            continue;
        };
        for agent in [0, 1, 0, 1] {
            let from = vector(&mut random, -4.0, 4.0);
            let mut query =
                Query::new(from, navigation.random_reachable(agent, from, 1).unwrap_or(from));
            query.agent = agent;
            found += usize::from(searcher.find_path(&navigation, &query).is_ok());
        }
    }
    assert!(refused > 60 && found > 200, "{refused} refused, {found} found");
}

#[test]
fn an_absurd_level_is_refused_or_bakes_to_a_file_that_loads() {
    let mut baked = 0;
    for mut random in rounds(300) {
        let layers = random.u8(..=3);
        let mut scene = Scene::random(&mut random, layers);
        let factor = random.choice([1e-9, 1e-6, 1e-3, 1e3, 1e7, 1e12]).unwrap();
        let (axis, transform) = (random.usize(..3), &mut scene.obstacles[0].collider.transform);
        match random.u32(..8) {
            0 => transform.scale *= factor,
            1 => transform.scale[axis] *= factor,
            2 => transform.scale[axis] = 0.0,
            3 => transform.position[axis] *= factor,
            4 => scene.volume.size *= factor,
            5 => scene.volume.size[axis] *= factor,
            6 => scene.volume.center[axis] *= factor,
            _ => scene.radius = factor,
        }
        let mut baker = scene.baker();
        if random.bool() {
            let annex = Scene::random(&mut random, 2).volume;
            baker.set_volumes(vec![scene.volume, annex]);
        }
        baker.set_inside_only(random.u32(..4) == 0);
        if let Ok(navigation) = baker.bake(&Progress::default()) {
            let file = navigation.to_bytes();
            let loaded = Navigation::from_bytes(&file).unwrap();
            assert!(loaded.to_bytes() == file);
            question(loaded, &mut random);
            baked += 1;
        }
    }
    assert!(baked > 200, "{baked} baked");
}

/// The sections of an empty cube, and the index of its octree.
fn empty_cube(layers: u8) -> (Vec<Section>, usize) {
    let sections = take_apart(&Scene::new([8.0; 3], layers).bake().to_bytes());
    let octree = sections.iter().position(|section| &section.tag == b"OCTR").unwrap();
    (sections, octree)
}

/// The codes of a tree that is split `depth` times, with `eight` at the ends of each last split.
fn split(depth: u32, eight: [u8; 8]) -> Vec<u8> {
    (1..depth).fold([&[2], &eight[..]].concat(), |below, _| [vec![2], below.repeat(8)].concat())
}

#[track_caller]
fn is_too_large(sections: &[Section], words: &str) {
    let file = put_together(sections);
    assert!(file.len() < 2_000_000);
    match Navigation::from_bytes(&file).err() {
        Some(FormatError::TooLarge { limit }) => assert!(limit.contains(words), "{limit}"),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_small_file_of_millions_of_nodes_is_refused() {
    let (mut sections, octree) = empty_cube(12);
    sections[octree].change_streams(|[codes, ..]| *codes = split(7, [0, 1, 1, 0, 1, 0, 0, 1]));
    is_too_large(&sections, "nodes in layer 4");
}

#[test]
fn too_many_seeds_are_refused_by_the_bake_and_by_the_loader() {
    let mut baker = Scene::new([8.0; 3], 2).baker();
    baker.set_seeds(vec![DVec3::ZERO; 4096]);
    let mut sections = take_apart(&baker.bake(&Progress::default()).unwrap().to_bytes());
    assert!(Navigation::from_bytes(&put_together(&sections)).is_ok());

    baker.set_seeds(vec![DVec3::ZERO; 4097]);
    let refusal = baker.bake(&Progress::default()).err();
    assert_eq!(refusal, Some(BakeError::TooLarge { limit: "4,096 seeds" }));
    let seeds = sections.iter_mut().find(|section| &section.tag == b"SEED").unwrap();
    seeds.payload = [&4097_u32.to_le_bytes()[..], &[0; 24 * 4097]].concat();
    is_too_large(&sections, "4,096 seeds");
}

#[test]
fn a_file_that_contradicts_itself_is_refused() {
    let refusal = |sections: &[Section]| {
        Navigation::from_bytes(&put_together(sections)).unwrap_err().to_string()
    };
    let (mut sections, _) = empty_cube(2);
    let manifest = sections.iter_mut().find(|section| &section.tag == b"INFO").unwrap();
    // One route with no name and no points, for the second of one agent.
    manifest.payload.truncate(9 * 8);
    manifest.payload.extend([1, 0, 1, 0, 0].map(u32::to_le_bytes).concat());
    assert!(refusal(&sections).contains("unlisted agent"));

    // All is blocked, but the interior says that all is free.
    let (mut sections, octree) = empty_cube(2);
    let section = &mut sections[octree];
    section.payload.truncate(section.payload.len() - 4);
    let free = section.payload[section.numbers_at().unwrap() + 11 * 8 + 4..].to_vec();
    section.change_streams(|[codes, ..]| *codes = vec![1]);
    section.payload.extend([&1_u32.to_le_bytes()[..], &free].concat());
    assert!(refusal(&sections).contains("interior frees"));
}

#[test]
#[ignore = "needs ten seconds"]
fn a_small_file_of_noise_is_refused() {
    // A chessboard, in which each free voxel is a search cell and an island.
    let voxels = crate::reference::voxels(UVec3::ZERO, UVec3::splat(4)).enumerate();
    let leaf: u64 = voxels.map(|(bit, voxel)| u64::from(voxel.element_sum() % 2) << bit).sum();
    let (mut sections, octree) = empty_cube(7);
    sections[octree].change_streams(|streams| {
        let all_mixed = [[0xFF; 8], [0; 8]].concat();
        let leaves = leaf.to_le_bytes().repeat(512 * 4096);
        *streams = [split(3, [2; 8]), all_mixed.repeat(512 * 65), leaves];
    });
    is_too_large(&sections, "steps");
}

#[test]
#[ignore = "needs half a minute"]
fn thousands_of_overlapping_volumes_or_zones_are_refused() {
    let (mut sections, octree) = empty_cube(4);
    let at = sections[octree].numbers_at().unwrap();
    for copy in 1..4096 {
        let mut section = sections[octree].clone();
        section.payload[at..][..8].copy_from_slice(&(f64::from(copy) / 4096.0).to_le_bytes());
        sections.insert(octree, section);
    }
    is_too_large(&sections, "steps");

    let (mut baker, mut random) = (Scene::new([8.0; 3], 6).baker(), Rng::with_seed(1));
    let mut place = |high| vector(&mut random, 0.0, high);
    let fog = |_| zone(place(1.0), place(3.0) + 4.0, place(90.0), Effect::Cost(1.1));
    baker.set_zones((0..4096).map(fog).collect());
    assert!(matches!(baker.bake(&Progress::default()), Err(BakeError::TooLarge { .. })));
}

#[test]
fn a_planet_and_an_agent_as_large_bake_at_once() {
    let planet = Transform::from_position(DVec3::X * 2e9);
    let mut scene = Scene::new([8.0; 3], 4).with(Shape::Sphere { radius: 1e9 }, planet);
    // The last reaches a quarter of a voxel short of the middle.
    for (radius, slices) in [(9e8, 0), (2e9, 64), (1e9 - 0.03, 32)] {
        scene.radius = radius;
        assert_eq!(scene.bake().octrees()[0].stats().blocked_voxels, slices * 64 * 64, "{radius}");
    }
}
