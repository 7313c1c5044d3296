//! The payload that tells of encounters: the player and the squads.

use glam::DQuat;

use super::FormatError;
use super::bytes::{Reader, Writer};
use crate::geometry::Transform;
use crate::navigation::{Manifest, Player, Squad, SquadOrder, Start, Target};

pub(super) fn write(manifest: &Manifest) -> Vec<u8> {
    let mut payload = Vec::new();
    payload.list(manifest.player.as_slice(), |payload, player| {
        payload.floats(&player.position.to_array());
        payload.floats(&[player.radius]);
    });
    payload.list(&manifest.squads, |payload, squad| {
        payload.counted(squad.name.as_bytes());
        payload.u32(squad.agent);
        payload.u32(squad.count);
        payload.floats(&squad.position.to_array());
        payload.u32(squad.in_formation.into());
        write_order(payload, &squad.order);
        write_start(payload, squad.start);
    });
    payload
}

pub(super) fn read(
    mut reader: Reader,
    agents: usize,
) -> Result<(Option<Player>, Vec<Squad>), FormatError> {
    let players = reader.list(|reader| Ok(Player::new(reader.point()?, reader.float()?)))?;
    let squads = reader.list(|reader| {
        Ok(Squad {
            name: reader.text()?,
            agent: reader.u32()? as usize,
            count: reader.u32()? as usize,
            position: reader.point()?,
            in_formation: reader.u32()? != 0,
            order: read_order(reader)?,
            start: read_start(reader)?,
        })
    })?;
    if !players.iter().all(Player::is_valid) || !squads.iter().all(|it| it.is_valid(agents)) {
        return Err(reader.invalid("the player or a squad is out of range"));
    }
    Ok((players.first().copied(), squads))
}

fn write_order(payload: &mut Vec<u8>, order: &SquadOrder) {
    let (kind, numbers, name) = match order {
        SquadOrder::Hold => (0, vec![], None),
        SquadOrder::GoTo(goal) => (1, goal.to_array().into(), None),
        SquadOrder::Follow(route) => (2, vec![], Some(route)),
        SquadOrder::Patrol(route) => (3, vec![], Some(route)),
        SquadOrder::Chase(target, distance) => (4, vec![*distance], squad_of(target)),
        SquadOrder::Flee(target, distance) => (5, vec![*distance], squad_of(target)),
        SquadOrder::Wander(radius) => (6, vec![*radius], None),
        SquadOrder::Escort(target) => (7, vec![], squad_of(target)),
    };
    payload.u32(kind);
    payload.list(name.as_slice(), |payload, name| payload.counted(name.as_bytes()));
    payload.floats(&numbers);
}

fn squad_of(target: &Target) -> Option<&String> {
    match target {
        Target::Player => None,
        Target::Squad(name) => Some(name),
    }
}

fn read_order(reader: &mut Reader) -> Result<SquadOrder, FormatError> {
    let (kind, name) = (reader.u32()?, reader.list(Reader::text)?.pop());
    let target = name.clone().map_or(Target::Player, Target::Squad);
    Ok(match (kind, name) {
        (0, _) => SquadOrder::Hold,
        (1, _) => SquadOrder::GoTo(reader.point()?),
        (2, Some(route)) => SquadOrder::Follow(route),
        (3, Some(route)) => SquadOrder::Patrol(route),
        (4, _) => SquadOrder::Chase(target, reader.float()?),
        (5, _) => SquadOrder::Flee(target, reader.float()?),
        (6, _) => SquadOrder::Wander(reader.float()?),
        (7, _) => SquadOrder::Escort(target),
        _ => return Err(reader.invalid("a squad's order is of an unknown kind")),
    })
}

fn write_start(payload: &mut Vec<u8>, start: Start) {
    let numbers_of = |it: Transform| {
        [&it.position.to_array()[..], &it.rotation.to_array(), &it.scale.to_array()].concat()
    };
    let (kind, numbers) = match start {
        Start::After(seconds) => (0, vec![seconds]),
        Start::PlayerEnters(trigger) => (1, numbers_of(trigger)),
        Start::AnyEnters(trigger) => (2, numbers_of(trigger)),
        Start::Called => (3, vec![]),
    };
    payload.u32(kind);
    payload.floats(&numbers);
}

fn read_start(reader: &mut Reader) -> Result<Start, FormatError> {
    let trigger = |reader: &mut Reader| {
        let (position, rotation) = (reader.point()?, DQuat::from_array(reader.floats()?));
        Ok::<_, FormatError>(Transform { position, rotation, scale: reader.point()? })
    };
    Ok(match reader.u32()? {
        0 => Start::After(reader.float()?),
        1 => Start::PlayerEnters(trigger(reader)?),
        2 => Start::AnyEnters(trigger(reader)?),
        3 => Start::Called,
        _ => return Err(reader.invalid("a squad's start is of an unknown kind")),
    })
}
