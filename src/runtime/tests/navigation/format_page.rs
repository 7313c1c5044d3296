//! A second reader of `.svo` files, written from `docs/svo-format.md` and sharing no code with the
//! first. If this fails, the page is no longer true.

use std::collections::HashSet;

use voxwing_runtime::geometry::{Collider, Shape, Transform};
use voxwing_runtime::glam::{DMat3, DQuat, DVec3, UVec3};
use voxwing_runtime::{
    Agent, Baker, Effect, Manifest, Navigation, Obstacle, Place, Progress, Resolution, Route,
    Volume, Zone,
};

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count).expect("more bytes")
    }

    fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.take(4).try_into().unwrap())
    }

    fn u64(&mut self) -> u64 {
        u64::from_le_bytes(self.take(8).try_into().unwrap())
    }

    fn f64(&mut self) -> f64 {
        f64::from_bits(self.u64())
    }

    fn bytes(&mut self) -> &'a [u8] {
        let count = self.u32();
        self.take(count as usize)
    }

    fn text(&mut self) -> String {
        String::from_utf8(self.bytes().to_vec()).unwrap()
    }

    fn point(&mut self) -> DVec3 {
        DVec3::new(self.f64(), self.f64(), self.f64())
    }

    fn rotation(&mut self) -> DQuat {
        DQuat::from_xyzw(self.f64(), self.f64(), self.f64(), self.f64())
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.u32()).map(|_| item(self)).collect()
    }
}

/// The head's sections, and the tiles after it.
fn sections(whole: &[u8]) -> (Vec<(&[u8], Bytes<'_>)>, &[u8]) {
    let mut file = Bytes(whole);
    assert_eq!(file.take(8), [0x89, 0x53, 0x56, 0x4F, 0x0D, 0x0A, 0x1A, 0x0A]);
    assert_eq!(file.u32(), 2);
    let mut sections: Vec<(&[u8], _)> = Vec::new();
    while sections.last().is_none_or(|(tag, _)| tag != b"END ") {
        let start = file.0;
        let (tag, payload) = (file.take(4), file.bytes());
        assert_eq!(file.u32(), crc32fast::hash(&start[..8 + payload.len()]));
        sections.push((tag, Bytes(payload)));
    }
    (sections, file.0)
}

fn inflate(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::inflate::decompress_to_vec(bytes).unwrap()
}

fn zone(from: &mut Bytes) -> Zone {
    let (name, center, size, rotation) = (from.text(), from.point(), from.point(), from.rotation());
    let effect = match (from.u32(), from.f64()) {
        (0, 0.0) => Effect::NoFly,
        (1, multiplier) => Effect::Cost(multiplier),
        (2, open) => Effect::Gate { open: open == 1.0 },
        other => panic!("no such zone: {other:?}"),
    };
    Zone { name, center, size, rotation, effect }
}

fn route(from: &mut Bytes) -> Route {
    let (name, agent, expect_reachable) = (from.text(), from.u32() as usize, from.u32() == 1);
    Route { name, agent, expect_reachable, points: from.list(Bytes::point) }
}

/// The places in a cube that is `count` a side, x first.
fn places(count: u32) -> impl Iterator<Item = UVec3> {
    (0..count.pow(3)).map(move |at| UVec3::new(at % count, at / count % count, at / count / count))
}

struct Tree<'a> {
    codes: Bytes<'a>,
    index: Bytes<'a>,
    tiles: Bytes<'a>,
    dimensions: UVec3,
    blocked: HashSet<UVec3>,
}

impl Tree<'_> {
    fn read(from: &mut Bytes, tiles: &[u8], layers: u32, dimensions: UVec3) -> HashSet<UVec3> {
        let (tiles, codes) = (Bytes(&tiles[from.u64() as usize..]), inflate(from.bytes()));
        let (codes, index) = (Bytes(&codes), Bytes(from.bytes()));
        let mut tree = Tree { codes, index, tiles, dimensions, blocked: HashSet::new() };
        tree.cube(UVec3::ZERO, 64.max(1 << (layers + 2)));
        assert_eq!([tree.codes.0.len(), tree.index.0.len()], [0; 2]);
        tree.blocked
    }

    fn tile(&mut self, corner: UVec3) {
        let bytes = self.tiles.take(self.index.u32() as usize);
        assert_eq!(self.index.u32(), crc32fast::hash(bytes));
        let words = inflate(bytes);
        let (masks, leaves) = words.split_at(16 * (1 + Bytes(&words).u64().count_ones() as usize));
        let mut streams = [Bytes(masks), Bytes(leaves)];
        self.block(&mut streams, corner, 64);
        assert!(streams.iter().all(|stream| stream.0.is_empty()));
    }

    fn cube(&mut self, corner: UVec3, side: u32) {
        if corner.cmpge(self.dimensions).any() {
            return;
        }
        match self.codes.take(1)[0] {
            0 => {}
            1 => self.fill(corner, side),
            2 if side > 64 => places(2).for_each(|at| self.cube(corner + at * side / 2, side / 2)),
            2 => self.tile(corner),
            code => panic!("no such code: {code}"),
        }
    }

    fn block(&mut self, streams: &mut [Bytes; 2], corner: UVec3, side: u32) {
        let (mixed, blocked) = match side {
            4 => (0, streams[1].u64()),
            _ => (streams[0].u64(), streams[0].u64()),
        };
        for (bit, at) in places(4).enumerate() {
            if blocked >> bit & 1 == 1 {
                self.fill(corner + at * side / 4, side / 4);
            } else if mixed >> bit & 1 == 1 {
                self.block(streams, corner + at * side / 4, side / 4);
            }
        }
    }

    fn fill(&mut self, corner: UVec3, side: u32) {
        assert!(corner.cmplt(self.dimensions).all(), "no bit is set for what is outside");
        let voxels = places(side).map(|at| corner + at);
        self.blocked.extend(voxels.filter(|voxel| voxel.cmplt(self.dimensions).all()));
    }
}

/// Reads an `OCTR`, compares every voxel with the bake, and says whether it has an interior.
fn check_octree(from: &mut Bytes, tiles: &[u8], navigation: &Navigation, index: usize) -> bool {
    let octree = &navigation.octrees()[index];
    let (name, agent) = (from.text(), from.u32() as usize);
    let (center, size, rotation) = (from.point(), from.point(), from.rotation());
    let (voxel_size, layers) = (from.f64(), from.u32());
    let dimensions = (size / voxel_size - 0.0001).ceil().as_uvec3().max(UVec3::ONE);
    assert_eq!((name.as_str(), agent), (octree.name(), octree.agent()));
    assert_eq!(1 << (layers + 2), dimensions.max_element().next_power_of_two().max(4));

    let geometry = Tree::read(from, tiles, layers, dimensions);
    let interior = (from.u32() == 1).then(|| Tree::read(from, tiles, layers, dimensions));
    assert_eq!(geometry.len() as u64, octree.stats().blocked_voxels);
    for voxel in places(dimensions.max_element()).filter(|voxel| voxel.cmplt(dimensions).all()) {
        let inside = (voxel.as_dvec3() + (voxel + 1).as_dvec3().min(size / voxel_size)) / 2.0;
        let place =
            navigation.locate(agent, center + rotation * (inside * voxel_size - size / 2.0));
        let is_flyable = !interior.as_ref().unwrap_or(&geometry).contains(&voxel);
        assert_eq!(
            (place == Place::Blocked, place == Place::Free),
            (geometry.contains(&voxel), is_flyable),
            "{voxel}"
        );
    }
    interior.is_some()
}

/// Two volumes and two agents, with a zone of each kind well away from them.
fn baker() -> Baker {
    let mut baker = Baker::default();
    let agent = |name: &str, radius| Agent { name: name.into(), radius };
    baker.set_agents(vec![agent("蜂", 0.0), agent("barge", 0.3)]);
    let rotation = DQuat::from_rotation_y(0.4);
    let volume = |name: &str, center, size, resolution| Volume {
        name: name.into(),
        center,
        size,
        rotation,
        resolution,
    };
    baker.set_volumes(vec![
        volume("flat", DVec3::ZERO, DVec3::new(35.1, 2.6, 17.3), Resolution::VoxelSize(0.25)),
        volume("tiny", DVec3::Y * 5.0, DVec3::splat(4.0), Resolution::Layers(1)),
    ]);
    let zone = |effect| Zone {
        name: "zone".into(),
        center: DVec3::Y * 50.0,
        size: DVec3::new(1.0, 2.0, 3.0),
        rotation,
        effect,
    };
    let effects = [
        Effect::NoFly,
        Effect::Cost(2.5),
        Effect::Gate { open: true },
        Effect::Gate { open: false },
    ];
    baker.set_zones(effects.map(zone).into());
    baker.set_seeds(vec![DVec3::new(1.0, 90.0, 3.0)]);
    let slab = Shape::Box { size: DVec3::new(20.0, 6.0, 30.0) };
    let ball = Shape::Sphere { radius: 3.5 };
    for (id, (shape, position)) in
        (0..).zip([(slab, DVec3::X * -10.0), (ball, DVec3::new(4.0, 2.5, 0.0))])
    {
        let place = Transform { position: rotation * position, rotation, scale: DVec3::ONE };
        baker.set_obstacle(id, Obstacle { collider: Collider::new(shape, place), solid: true });
    }
    baker
}

#[test]
fn a_reader_written_from_the_page_finds_all_that_was_baked() {
    let mut manifest = Manifest::default();
    manifest.from_source = DMat3::from_cols(DVec3::X, -DVec3::Z, DVec3::Y) * 0.5;
    manifest.routes = vec![Route {
        name: "shut".into(),
        agent: 1,
        points: DVec3::AXES.into(),
        expect_reachable: false,
    }];
    let mut baker = baker();
    for inside_only in [false, true] {
        baker.set_inside_only(inside_only);
        let mut navigation = baker.bake(&Progress::default()).unwrap();
        navigation.set_manifest(manifest.clone());
        let file = navigation.to_bytes();
        let (sections, tiles) = sections(&file);
        let (tags, mut payloads): (Vec<_>, Vec<_>) = sections.into_iter().unzip();
        assert_eq!(tags.concat(), b"SIZEAGNTZONESEEDINFOOCTROCTROCTROCTRGRPHGRPHEND ");

        let [size, agents, zones, seeds, info, octrees @ .., bee, barge, _] = &mut payloads[..]
        else {
            unreachable!()
        };
        assert_eq!(
            agents.list(|from| Agent { name: from.text(), radius: from.f64() }),
            navigation.agents()
        );
        assert_eq!(zones.list(zone), navigation.zones());
        assert_eq!(seeds.list(Bytes::point), navigation.seeds());
        assert_eq!(
            DMat3::from_cols(info.point(), info.point(), info.point()),
            manifest.from_source
        );
        assert_eq!(info.list(route), manifest.routes);
        assert_eq!(
            [size.u64(), size.u64()],
            [file.len() - tiles.len(), tiles.len()].map(|it| it as u64)
        );
        for graph in [bee, barge] {
            assert_eq!(graph.u32(), 1);
            assert!(!inflate(graph.bytes()).is_empty());
        }
        let mut has_interior = false;
        for (index, octree) in octrees.iter_mut().enumerate() {
            has_interior |= check_octree(octree, tiles, &navigation, index);
        }
        assert_eq!(has_interior, inside_only);
        assert!(payloads.iter().all(|payload| payload.0.is_empty()), "the page names every byte");
    }
}
