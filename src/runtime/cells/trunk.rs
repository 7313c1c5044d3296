//! The *trunk*: the few cells that a long search needs.
//!
//! Most cells are crumbs in the steps of slanted walls. They matter to a path only near its ends, or
//! where they are the one way between two places, as in a narrow gap. So each crumb is given to a
//! *hub*, a roomy cell a step or two away. The trunk is the hubs, and for each two hubs whose groups
//! touch while they themselves do not, one line of crumbs between them. It joins all that the cells
//! join, and by much the same ways.

use super::CellBox;
use super::lists::Lists;

/// A cell that is this many voxels across, every way, is a hub.
const ROOMY: u32 = 4;
/// A cell that is more steps than this from every hub becomes one.
const REACH: u32 = 3;

const UNSEEN: u32 = u32::MAX;

/// A cell's place in its group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    hub: u32,
    /// The next cell on the way to the hub; the hub's own is itself.
    inward: u32,
}

/// The groups of one tile, and the part of the trunk that joins them within it.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Groups {
    members: Box<[Place]>,
    pub trunk: Box<[bool]>,
}

impl Groups {
    /// A group keeps to one region, so that shutting a zone cuts no other group's way.
    pub fn new(boxes: &[CellBox], neighbours: &Lists<u32>, region_of: &[u32]) -> Self {
        let mut members = vec![Place { hub: UNSEEN, inward: UNSEEN }; boxes.len()];
        let mut order = Vec::with_capacity(boxes.len());
        let cells = 0..boxes.len() as u32;
        let is_roomy = |&cell: &u32| boxes[cell as usize].voxels().size().min_element() >= ROOMY;
        claim(&mut members, &mut order, cells.clone().filter(is_roomy), neighbours, region_of);
        for cell in cells {
            if members[cell as usize].hub == UNSEEN {
                claim(&mut members, &mut order, [cell], neighbours, region_of);
            }
        }
        let trunk = (0..).zip(&members).map(|(cell, member)| member.hub == cell).collect();
        let mut groups = Self { members: members.into(), trunk };
        groups.trunk = groups.link_hubs(&order, neighbours);
        groups
    }

    /// Cells nearer their hub come first in `order`, so the first touch is about the shortest line.
    fn link_hubs(&self, order: &[u32], neighbours: &Lists<u32>) -> Box<[bool]> {
        let by_hub =
            Lists::from_pairs(order.len(), order.iter().map(|&cell| (self.hub(cell), cell)));
        let (mut trunk, mut linked_to) = (self.trunk.clone(), vec![UNSEEN; order.len()]);
        for hub in (0..order.len() as u32).filter(|&cell| self.is_hub(cell)) {
            for &next in neighbours.get(hub as usize).iter().filter(|&&next| self.is_hub(next)) {
                linked_to[next as usize] = hub;
            }
            for &cell in by_hub.get(hub as usize) {
                for &next in neighbours.get(cell as usize) {
                    let other = self.hub(next);
                    if other > hub && std::mem::replace(&mut linked_to[other as usize], hub) != hub
                    {
                        self.mark_way_in(cell, &mut trunk);
                        self.mark_way_in(next, &mut trunk);
                    }
                }
            }
        }
        trunk
    }

    #[inline]
    pub fn hub(&self, cell: u32) -> u32 {
        self.members[cell as usize].hub
    }

    pub fn inward(&self, cell: u32) -> u32 {
        self.members[cell as usize].inward
    }

    fn is_hub(&self, cell: u32) -> bool {
        self.hub(cell) == cell
    }

    /// Adds to a trunk the cells from this one to its hub.
    pub fn mark_way_in(&self, mut cell: u32, trunk: &mut [bool]) {
        while !std::mem::replace(&mut trunk[cell as usize], true) {
            cell = self.inward(cell);
        }
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.members) + self.trunk.len()
    }
}

/// Makes some cells hubs, and gives them the unclaimed cells around, breadth first.
fn claim(
    members: &mut [Place],
    order: &mut Vec<u32>,
    hubs: impl IntoIterator<Item = u32>,
    neighbours: &Lists<u32>,
    region_of: &[u32],
) {
    let mut first = order.len();
    for hub in hubs {
        members[hub as usize] = Place { hub, inward: hub };
        order.push(hub);
    }
    for _ in 0..REACH {
        for place in std::mem::replace(&mut first, order.len())..order.len() {
            let inward = order[place];
            let (hub, region) = (members[inward as usize].hub, region_of[inward as usize]);
            for &next in neighbours.get(inward as usize) {
                if members[next as usize].hub == UNSEEN && region_of[next as usize] == region {
                    members[next as usize] = Place { hub, inward };
                    order.push(next);
                }
            }
        }
    }
}
