//! A crowd as bytes, for saved games and replays.
//!
//! After a magic number and a version come the fields in the order in which they are listed here,
//! little-endian, and then a CRC-32 of it all. A list follows its count, and an option a flag.

use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::body::{Precedence, Rank};
use super::corridor::Corridor;
use super::craft::{Circuit, Pose};
use super::cruise::OpenAir;
use super::dash::{Dash, MOST_BENDS};
use super::event::Pending;
use super::flier::{Control, Flier, FlierId};
use super::order::{Errand, Order};
use super::planner::{Job, KeptPath, Rally};
use super::squads::LiveSquad;
use super::traffic::Traffic;
use super::turns::Passage;
use super::{Crowd, CrowdError};
use crate::geometry::Transform;
use crate::navigation::{LARGEST, Limits, Mover, Navigation, Start, Track, is_in_range};

const MAGIC_AND_VERSION: &[u8] = b"\x89VWC\x01\0\0\0";

impl Crowd {
    /// All that the crowd remembers, apart from its navigation.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut out, planner) = (MAGIC_AND_VERSION.to_vec(), &self.planner);
        self.fliers.write(&mut out);
        self.vacancies.write(&mut out);
        self.movers.list.write(&mut out);
        self.squads.write(&mut out);
        self.player.write(&mut out);
        planner.kept.write(&mut out);
        planner.rally.write(&mut out);
        ((self.steps, self.time), (planner.cursor, planner.job)).write(&mut out);
        (planner.slices_per_step, planner.searches).write(&mut out);
        out.extend(crc32fast::hash(&out).to_le_bytes());
        out
    }

    /// A saved crowd. Given the same navigation, gates included, it goes on exactly as the saved one
    /// would have. If the level has changed since, call [`set_navigation`](Self::set_navigation) too.
    pub fn from_bytes(bytes: &[u8], navigation: &Navigation) -> Result<Self, CrowdError> {
        let crowd = Self::read(bytes, navigation).filter(Self::is_sound);
        let crowd = crowd.ok_or(CrowdError::Damaged)?;
        if !crowd.fits(navigation) {
            return Err(CrowdError::AgentsDiffer);
        }
        Ok(crowd)
    }

    fn read(bytes: &[u8], navigation: &Navigation) -> Option<Self> {
        let (body, &checksum) = bytes.split_last_chunk()?;
        let is_whole = crc32fast::hash(body) == u32::from_le_bytes(checksum);
        let rest = &mut body.strip_prefix(MAGIC_AND_VERSION).filter(|_| is_whole)?;
        let mut crowd = Self::new(navigation);
        let roster = Field::read(rest)?;
        crowd.set_movers(Field::read(rest)?).ok()?;
        (crowd.fliers, crowd.vacancies) = roster;
        (crowd.squads, crowd.player) = Field::read(rest)?;
        let planner = &mut crowd.planner;
        (planner.kept, planner.rally) = Field::read(rest)?;
        ((crowd.steps, crowd.time), (planner.cursor, planner.job)) = Field::read(rest)?;
        (planner.slices_per_step, planner.searches) = Field::read(rest)?;
        rest.is_empty().then_some(crowd)
    }

    /// Whether every index is in range, and every number that the guard rests on.
    fn is_sound(&self) -> bool {
        let is_sound = |flier: &Flier| {
            flier.limits.is_valid()
                && flier.circuit.is_sound()
                && flier.order.check().is_ok()
                && flier.squad.is_none_or(|squad| squad < self.squads.len())
                && (0.0..=LARGEST).contains(&flier.radius)
                && is_in_range(flier.position)
                && is_in_range(flier.velocity)
                && flier.corridor.next <= flier.corridor.points.len()
        };
        let is_whole = |squad: &LiveSquad| {
            squad.members.len() == squad.orders.len()
                && squad.members.iter().all(|&member| self.flier(member).is_ok())
                && squad.orders.iter().all(|order| order.check().is_ok())
        };
        let control = |index: usize| self.fliers.get(index).map(|flier| flier.control);
        self.fliers.len() <= Self::MOST_FLIERS
            && self.fliers.iter().all(is_sound)
            && self.squads.iter().all(is_whole)
            && self.vacancies.iter().all(|&index| control(index as usize) == Some(Control::Vacant))
            && self.planner.job.is_none_or(|job| control(job.flier).is_some())
            && self.planner.job.is_none_or(|job| job.limits.is_valid())
            && !self.planner.kept.is_empty()
    }
}

trait Field: Sized {
    fn write(&self, out: &mut Vec<u8>);
    fn read(rest: &mut &[u8]) -> Option<Self>;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Field for $integer {
            fn write(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }
            fn read(rest: &mut &[u8]) -> Option<Self> {
                Some(Self::from_le_bytes(rest.split_off(..size_of::<Self>())?.try_into().ok()?))
            }
        }
    )*};
}

/// Types that are stored as another: how each becomes that, and how it comes back, if it can.
macro_rules! stored_as {
    ($($kind:ty as $stored:ty: $to:expr, $from:expr;)*) => {$(
        impl Field for $kind {
            fn write(&self, out: &mut Vec<u8>) {
                let to: fn(&Self) -> $stored = $to;
                to(self).write(out);
            }
            fn read(rest: &mut &[u8]) -> Option<Self> {
                let from: fn($stored) -> Option<Self> = $from;
                from(Field::read(rest)?)
            }
        }
    )*};
}

/// A field that is not listed fails to compile, so none can be forgotten.
macro_rules! records {
    ($($record:ident { $($field:ident),* })*) => {$(
        impl Field for $record {
            fn write(&self, out: &mut Vec<u8>) {
                $(self.$field.write(out);)*
            }
            fn read(rest: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Field::read(rest)?),* })
            }
        }
    )*};
}

integers!(u8, u32, u64);

stored_as! {
    bool as u8: |&it| it.into(), |byte| Some(byte != 0);
    usize as u64: |&it| it as u64, |number| number.try_into().ok();
    f64 as u64: |it| it.to_bits(), |bits| Some(f64::from_bits(bits)).filter(|it| it.is_finite());
    DQuat as (DVec3, f64): |it| (it.xyz(), it.w), |(v, w)| Some(DQuat::from_xyzw(v.x, v.y, v.z, w));
    String as Vec<u8>: |it| it.clone().into_bytes(), |bytes| String::from_utf8(bytes).ok();
    Arc<[DVec3]> as Vec<DVec3>: |it| it.to_vec(), |points| Some(points.into());
    [Option<DVec3>; MOST_BENDS] as Vec<Option<DVec3>>: |it| it.to_vec(), |ends| ends.try_into().ok();
    Pending as u8: |it| it.0, |bits| Some(Pending(bits));
    Control as u8: |&it| it as u8, |index| {
        [Self::Vacant, Self::Crowd, Self::Physics, Self::AvoidOnly].get(usize::from(index)).copied()
    };
    Precedence as u8: |&it| it as u8, |index| {
        [Self::Admitted, Self::Travelling, Self::Queuing, Self::Idle].get(usize::from(index)).copied()
    };
}

records! {
    DVec3 { x, y, z }
    FlierId { index, generation }
    Limits { speed, acceleration, turn_rate, min_speed, turn_radius, max_climb }
    Mover { name, center, size, rotation, pivot, spin, track }
    Transform { position, rotation, scale }
    LiveSquad { name, members, orders, start, started_at }
    Rank { precedence, ticket, flier, removes }
    Dash { end, later, run_out, is_doubted }
    Pose { position, course, speed }
    Circuit { poses, ring, progress, margin, longest_step, offset, upset, is_in_doubt }
    OpenAir { center, radius }
    Passage { entry, exit, is_single_file, is_one_way, is_admitted, waited, to_go }
    Corridor { points, next, goal, is_partial, dragged, is_stale, age }
    Errand { goal, hint, drift, distance, flies_on, stage, rest, has_arrived, is_unreachable }
    Job { flier, agent, from, goal, goal_hint, snap, limits, heading, slices }
    Rally { job, target, is_over }
    KeptPath { agent, goal, is_partial, points }
    Traffic {
        ticket, rank, lane, wanted, delay, hindrance, pressing, yields_to, least_left, stalled,
        detour, next_look, is_settled, is_waiting, is_struck, crossing
    }
    Flier {
        control, generation, agent, radius, limits, squad, position, velocity, heading, bank,
        last_free, has_taste, open_air, is_unsure, order, errand, corridor, passage, dash, circuit, traffic, events
    }
}

impl<A: Field, B: Field> Field for (A, B) {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(rest: &mut &[u8]) -> Option<Self> {
        Some((A::read(rest)?, B::read(rest)?))
    }
}

impl<T: Field> Field for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.is_some().write(out);
        self.iter().for_each(|value| value.write(out));
    }

    fn read(rest: &mut &[u8]) -> Option<Self> {
        if bool::read(rest)? { T::read(rest).map(Some) } else { Some(None) }
    }
}

impl<T: Field> Field for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.len().write(out);
        self.iter().for_each(|item| item.write(out));
    }

    fn read(rest: &mut &[u8]) -> Option<Self> {
        (0..usize::read(rest)?).map(|_| T::read(rest)).collect()
    }
}

impl Field for Start {
    fn write(&self, out: &mut Vec<u8>) {
        match *self {
            Self::After(time) => (0_u8, time).write(out),
            Self::PlayerEnters(trigger) => (1_u8, trigger).write(out),
            Self::AnyEnters(trigger) => (2_u8, trigger).write(out),
            Self::Called => 3_u8.write(out),
        }
    }

    fn read(rest: &mut &[u8]) -> Option<Self> {
        Some(match u8::read(rest)? {
            0 => Self::After(Field::read(rest)?),
            1 => Self::PlayerEnters(Field::read(rest)?),
            2 => Self::AnyEnters(Field::read(rest)?),
            3 => Self::Called,
            _ => return None,
        })
    }
}

impl Field for Track {
    fn write(&self, out: &mut Vec<u8>) {
        self.points.write(out);
        self.waits.write(out);
        ((self.speed, self.head_start), self.is_loop).write(out);
    }

    fn read(rest: &mut &[u8]) -> Option<Self> {
        let ((points, waits), ((speed, head_start), is_loop)) = Field::read(rest)?;
        Some(Self::of(points, waits, [speed, head_start], is_loop))
    }
}

impl Field for Order {
    fn write(&self, out: &mut Vec<u8>) {
        match self.clone() {
            Self::Hold => 0_u8.write(out),
            Self::GoTo(goal) => (1_u8, goal).write(out),
            Self::Follow(points) => (2_u8, points).write(out),
            Self::Patrol(points) => (3_u8, points).write(out),
            Self::Chase { target, distance } => (4_u8, (target, distance)).write(out),
            Self::Flee { threat, distance } => (5_u8, (threat, distance)).write(out),
            Self::Wander { center, radius } => (6_u8, (center, radius)).write(out),
            Self::Formation { leader, offset } => (7_u8, (leader, offset)).write(out),
        }
    }

    fn read(rest: &mut &[u8]) -> Option<Self> {
        Some(match u8::read(rest)? {
            0 => Self::Hold,
            1 => Self::GoTo(Field::read(rest)?),
            2 => Self::Follow(Field::read(rest)?),
            3 => Self::Patrol(Field::read(rest)?),
            4 => Self::Chase { target: Field::read(rest)?, distance: Field::read(rest)? },
            5 => Self::Flee { threat: Field::read(rest)?, distance: Field::read(rest)? },
            6 => Self::Wander { center: Field::read(rest)?, radius: Field::read(rest)? },
            7 => Self::Formation { leader: Field::read(rest)?, offset: Field::read(rest)? },
            _ => return None,
        })
    }
}
