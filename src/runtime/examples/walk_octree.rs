//! Walks an octree: down from the root to a voxel, then sideways along its links.
//!
//! `cargo run -p voxwing-runtime --example walk_octree [FILE.svo]`

#[path = "game_loop/hangar.rs"]
mod hangar;

use voxwing_runtime::Navigation;
use voxwing_runtime::svo::{Layers, Link, NodeState, morton};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = match std::env::args_os().nth(1) {
        Some(path) => std::fs::read(path)?,
        None => hangar::exported()?,
    };
    let navigation = Navigation::from_bytes(&file)?;
    let octree = &navigation.octrees()[0];
    let layers = octree.layers();

    for layer in (0..=layers.root().layer()).rev() {
        let nodes = layers.nodes(layer);
        let mixed = nodes.iter().filter(|node| node.state() == NodeState::Mixed).count();
        println!("layer {layer}: {} nodes, {mixed} of them mixed", nodes.len());
    }

    let middle = octree.grid().dimensions() / 2;
    let deepest = layers.node_at(middle).ok_or("the middle is outside the volume")?;
    println!("\nFrom the node that holds voxel {middle} up to the root:");
    for link in std::iter::successors(Some(deepest), |&link| layers.node(link).parent()) {
        println!("  {}", describe(layers, link));
    }

    println!("\nIts six links:");
    let sides = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];
    for (side, link) in sides.into_iter().zip(layers.node(deepest).neighbours()) {
        match link {
            None => println!("  {side}  none: blocked, or outside the volume"),
            Some(link) if link.layer() > deepest.layer() => {
                println!("  {side}  {}, a coarser node", describe(layers, link));
            }
            Some(link) => println!("  {side}  {}", describe(layers, link)),
        }
    }
    Ok(())
}

fn describe(layers: &Layers, link: Link) -> String {
    let node = layers.node(link);
    // In octal, each digit of a Morton code is the octant taken on the way down.
    let (code, state) = (node.morton(), node.state());
    let place = format!("layer {}, Morton {code:o} = {}", link.layer(), morton::decode(code));
    match layers.leaf(link) {
        Some(leaf) => format!("{place}: a leaf with {} of 64 voxels blocked", leaf.count_ones()),
        None => format!("{place}: {state:?}"),
    }
}
