//! The payload that tells of the movers.

use glam::DQuat;

use super::FormatError;
use super::bytes::{Reader, Writer};
use crate::navigation::{Mover, Track};

pub(super) fn write_movers(movers: &[Mover]) -> Vec<u8> {
    let mut payload = Vec::new();
    payload.list(movers, |payload, mover| {
        payload.counted(mover.name.as_bytes());
        for vector in [mover.center, mover.size, mover.pivot, mover.spin] {
            payload.floats(&vector.to_array());
        }
        payload.floats(&mover.rotation.to_array());
        let track = &mover.track;
        payload.list(&track.points, |payload, point| payload.floats(&point.to_array()));
        payload.list(&track.waits, |payload, wait| payload.floats(&[*wait]));
        payload.floats(&[track.speed, track.head_start]);
        payload.u32(track.is_loop.into());
    });
    payload
}

pub(super) fn read_movers(mut reader: Reader) -> Result<Vec<Mover>, FormatError> {
    reader.list(|reader| {
        let mover = Mover {
            name: reader.text()?,
            center: reader.point()?,
            size: reader.point()?,
            pivot: reader.point()?,
            spin: reader.point()?,
            rotation: DQuat::from_array(reader.floats()?),
            track: Track::of(
                reader.list(Reader::point)?,
                reader.list(Reader::float)?,
                reader.floats()?,
                reader.u32()? != 0,
            ),
        };
        Some(mover).filter(Mover::is_valid).ok_or(reader.invalid("a mover is out of range"))
    })
}
