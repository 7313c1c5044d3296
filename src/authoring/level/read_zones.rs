//! Reading the zones and seeds of a level file.

use glam::DVec3;

use super::read::Range;
use super::syntax::{Reader, Record, Result};
use super::{COSTS, Effect, Seed, Zone};

pub(super) fn zone(reader: &mut Reader) -> Result<Zone> {
    const ZONE: Record = Record {
        field_of: "a field of a zone",
        fields: &["name", "size", "center", "rotation", "effect"],
        required: 2,
        example: r#"(name: "door", size: (3, 3, 0.5), effect: Gate(open: true))"#,
    };
    let mut zone = Zone::new("", DVec3::ZERO, DVec3::ZERO, Effect::NoFly);
    reader.record(&ZONE, |reader, field| {
        match field {
            "name" => zone.name = reader.string()?,
            "size" => zone.size = Range::Positive.vector(reader, field)?,
            "center" => zone.center = reader.vector()?,
            "rotation" => zone.rotation = reader.vector()?,
            _ => zone.effect = effect(reader)?,
        }
        Ok(())
    })?;
    Ok(zone)
}

fn effect(reader: &mut Reader) -> Result<Effect> {
    const EFFECTS: [&str; 3] = ["NoFly", "Cost", "Gate"];
    match EFFECTS[reader.name_among("a zone's effect", &EFFECTS)?] {
        "NoFly" => Ok(Effect::NoFly),
        "Cost" => cost(reader),
        _ => gate(reader),
    }
}

fn cost(reader: &mut Reader) -> Result<Effect> {
    reader.expect(b'(', "Cost(3)")?;
    let (start, factor) = (reader.start(), reader.number()?);
    if !COSTS.contains(&factor) {
        let (least, most) = COSTS.into_inner();
        let remedy = format!("Give a factor from {least} to {most}, or use `NoFly`");
        return Err(reader.error_at(start, format!("a zone cannot cost {factor}"), remedy));
    }
    reader.eat(b',');
    reader.expect(b')', "Cost(3)")?;
    Ok(Effect::Cost(factor))
}

fn gate(reader: &mut Reader) -> Result<Effect> {
    const GATE: Record = Record {
        field_of: "a field of a Gate",
        fields: &["open"],
        required: 0,
        example: "Gate(open: true)",
    };
    let mut open = true;
    reader.record(&GATE, |reader, _| {
        open = reader.boolean()?;
        Ok(())
    })?;
    Ok(Effect::Gate { open })
}

pub(super) fn seed(reader: &mut Reader) -> Result<Seed> {
    const SEED: Record = Record {
        field_of: "a field of a seed",
        fields: &["name", "position"],
        required: 1,
        example: r#"(name: "hall", position: (0, 2, 0))"#,
    };
    let mut seed = Seed::new("", DVec3::ZERO);
    reader.record(&SEED, |reader, field| {
        match field {
            "name" => seed.name = reader.string()?,
            _ => seed.position = reader.vector()?,
        }
        Ok(())
    })?;
    Ok(seed)
}
