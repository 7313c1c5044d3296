//! From a [`Level`] to its file's text: one line an item, in order, with defaults left out, so
//! that one edit is one changed line.

use std::fmt::Write;
use std::path::Path;

use glam::DVec3;

use super::comments::ListComments;
use super::{
    Agent, Bookmark, Comments, DEFAULT_LAYERS, Effect, Expect, Level, MeshSpec, Object, Resolution,
    Role, Route, Seed, ShapeSpec, VERSION, Volume, Zone,
};
use crate::import::UpAxis;
use crate::paths;

const INDENT: &str = "    ";

pub(super) fn level(level: &Level, folder: &Path) -> String {
    let out = &mut String::new();
    let notes = &level.comments;
    comment_lines(out, 0, &notes.header);
    out.push_str("Level(\n");
    element(out, 1, &notes.version, |out| format_into(out, format_args!("version: {VERSION}")));
    if level.inside_only || !notes.inside_only.is_empty() {
        let field =
            |out: &mut String| Fields { out, any: false }.put("inside_only", &level.inside_only);
        element(out, 1, &notes.inside_only, field);
    }
    list(out, "agents", &notes.agents, &level.agents, |a| &a.comments, agent);
    list(out, "volumes", &notes.volumes, &level.volumes, |v| &v.comments, volume);
    list(
        out,
        "objects",
        &notes.objects,
        &level.objects,
        |o| &o.comments,
        |r, o| object(r, o, folder),
    );
    list(out, "zones", &notes.zones, &level.zones, |z| &z.comments, zone);
    list(out, "seeds", &notes.seeds, &level.seeds, |s| &s.comments, seed);
    list(out, "routes", &notes.routes, &level.routes, |r| &r.comments, route);
    list(out, "bookmarks", &notes.bookmarks, &level.bookmarks, |b| &b.comments, bookmark);
    comment_lines(out, 1, &notes.closing);
    out.push_str(")\n");
    comment_lines(out, 0, &notes.footer);
    std::mem::take(out)
}

fn format_into(out: &mut String, arguments: std::fmt::Arguments) {
    out.write_fmt(arguments).expect("writing to a string cannot fail");
}

fn indent(out: &mut String, depth: usize) {
    out.extend(std::iter::repeat_n(INDENT, depth));
}

fn comment_lines(out: &mut String, depth: usize, comments: &[String]) {
    for comment in comments {
        indent(out, if comment.is_empty() { 0 } else { depth });
        out.push_str(comment);
        out.push('\n');
    }
}

fn element(out: &mut String, depth: usize, comments: &Comments, body: impl FnOnce(&mut String)) {
    comment_lines(out, depth, &comments.above);
    indent(out, depth);
    body(out);
    out.push(',');
    out.extend(comments.beside.iter().flat_map(|comment| [" ", comment]));
    out.push('\n');
}

fn list<T>(
    out: &mut String,
    name: &str,
    comments: &ListComments,
    items: &[T],
    comments_of: fn(&T) -> &Comments,
    fields: impl Fn(&mut Fields, &T),
) {
    if items.is_empty() && comments.around.is_empty() && comments.closing.is_empty() {
        return;
    }
    element(out, 1, &comments.around, |out| {
        out.extend([name, ": [\n"]);
        for item in items {
            element(out, 2, comments_of(item), |out| record(out, |record| fields(record, item)));
        }
        comment_lines(out, 2, &comments.closing);
        out.extend([INDENT, "]"]);
    });
}

fn record(out: &mut String, fields: impl FnOnce(&mut Fields)) {
    out.push('(');
    fields(&mut Fields { out, any: false });
    out.push(')');
}

/// The fields of the record being written.
struct Fields<'a> {
    out: &'a mut String,
    any: bool,
}

impl Fields<'_> {
    /// Starts a field, and gives the place for its value.
    fn begin(&mut self, name: &str) -> &mut String {
        self.out.extend([if self.any { ", " } else { "" }, name, ": "]);
        self.any = true;
        self.out
    }

    fn put(&mut self, name: &str, value: &(impl Value + ?Sized)) {
        value.write(self.begin(name));
    }

    fn put_unless<T: Value + PartialEq + ?Sized>(&mut self, name: &str, value: &T, default: &T) {
        if value != default {
            self.put(name, value);
        }
    }

    fn put_some(&mut self, name: &str, value: Option<&impl Value>) {
        if let Some(value) = value {
            self.put(name, value);
        }
    }
}

/// Something with a spelling in RON.
trait Value {
    fn write(&self, out: &mut String);
}

/// A name written without quotes.
struct Word(&'static str);

impl Value for Word {
    fn write(&self, out: &mut String) {
        out.push_str(self.0);
    }
}

impl Value for bool {
    fn write(&self, out: &mut String) {
        out.push_str(if *self { "true" } else { "false" });
    }
}

impl Value for f64 {
    /// The fewest digits that read back as the same number. Adding zero turns -0 into 0.
    fn write(&self, out: &mut String) {
        if *self != 0.0 && self.abs() < 1e-6 {
            format_into(out, format_args!("{self:e}"));
        } else {
            format_into(out, format_args!("{}", self + 0.0));
        }
    }
}

impl Value for DVec3 {
    fn write(&self, out: &mut String) {
        for (before, number) in ["(", ", ", ", "].into_iter().zip(self.to_array()) {
            out.push_str(before);
            number.write(out);
        }
        out.push(')');
    }
}

impl Value for String {
    fn write(&self, out: &mut String) {
        out.push('"');
        for character in self.chars() {
            if character.is_control() || matches!(character, '"' | '\\') {
                out.extend(character.escape_default());
            } else {
                out.push(character);
            }
        }
        out.push('"');
    }
}

impl<T: Value> Value for [T] {
    fn write(&self, out: &mut String) {
        out.push('[');
        for (index, value) in self.iter().enumerate() {
            out.push_str(if index == 0 { "" } else { ", " });
            value.write(out);
        }
        out.push(']');
    }
}

fn agent(fields: &mut Fields, agent: &Agent) {
    fields.put("name", &agent.name);
    let usual = Agent::default();
    fields.put_unless("radius", &agent.radius, &usual.radius);
    fields.put_unless("speed", &agent.speed, &usual.speed);
    fields.put_unless("acceleration", &agent.acceleration, &usual.acceleration);
    fields.put_unless("turn_rate", &agent.turn_rate, &usual.turn_rate);
}

fn volume(fields: &mut Fields, volume: &Volume) {
    fields.put("name", &volume.name);
    fields.put_unless("center", &volume.center, &DVec3::ZERO);
    fields.put("size", &volume.size);
    fields.put_unless("rotation", &volume.rotation, &DVec3::ZERO);
    match volume.resolution {
        Resolution::Layers(DEFAULT_LAYERS) => {}
        Resolution::Layers(layers) => fields.put("layers", &f64::from(layers)),
        Resolution::VoxelSize(size) => fields.put("voxel_size", &size),
    }
}

fn object(fields: &mut Fields, object: &Object, folder: &Path) {
    fields.put("name", &object.name);
    shape(fields.begin("shape"), &object.shape, folder);
    fields.put_unless("position", &object.position, &DVec3::ZERO);
    fields.put_unless("rotation", &object.rotation, &DVec3::ZERO);
    fields.put_unless("scale", &object.scale, &DVec3::ONE);
    match object.navigation {
        Role::Shell => {}
        Role::Solid => fields.put("navigation", &Word("Solid")),
        Role::Ignore => fields.put("navigation", &Word("Ignore")),
    }
    fields.put_unless("group", &object.group, &String::new());
    if let Some([red, green, blue]) = object.color {
        fields.put("color", &format!("#{red:02x}{green:02x}{blue:02x}"));
    }
    fields.put_unless("hidden", &object.hidden, &false);
    fields.put_unless("locked", &object.locked, &false);
    fields.put_unless("velocity", &object.velocity, &DVec3::ZERO);
    fields.put_unless("spin", &object.spin, &DVec3::ZERO);
}

fn shape(out: &mut String, shape: &ShapeSpec, folder: &Path) {
    out.push_str(shape.kind());
    record(out, |fields| match shape {
        ShapeSpec::Box { size } => fields.put("size", size),
        ShapeSpec::Sphere { radius } => fields.put("radius", radius),
        ShapeSpec::Capsule { radius, height } => {
            fields.put("radius", radius);
            fields.put("height", height);
        }
        ShapeSpec::Hull { points } => fields.put("points", &points[..]),
        ShapeSpec::Mesh(spec) => mesh(fields, spec, folder),
    });
}

fn mesh(fields: &mut Fields, MeshSpec { path, options }: &MeshSpec, folder: &Path) {
    let axis = |up| Word(if up == UpAxis::Y { "Y" } else { "Z" });
    fields.put("path", &paths::relative(folder, path));
    fields.put_some("preset", options.preset.map(|preset| Word(preset.name())).as_ref());
    fields.put_some("up", options.up.map(axis).as_ref());
    fields.put_some("unit", options.unit.as_ref());
    fields.put_unless("only", &options.only[..], &[]);
    fields.put_unless("leave_out", &options.leave_out[..], &[]);
    fields.put_unless("collision_only", &options.collision_only, &false);
}

fn zone(fields: &mut Fields, zone: &Zone) {
    fields.put("name", &zone.name);
    fields.put_unless("center", &zone.center, &DVec3::ZERO);
    fields.put("size", &zone.size);
    fields.put_unless("rotation", &zone.rotation, &DVec3::ZERO);
    // Written even at its default: it is what the zone is for.
    let out = fields.begin("effect");
    match zone.effect {
        Effect::Cost(factor) => format_into(out, format_args!("Cost({factor})")),
        Effect::Gate { open } => format_into(out, format_args!("Gate(open: {open})")),
        _ => out.push_str("NoFly"),
    }
}

fn seed(fields: &mut Fields, seed: &Seed) {
    fields.put("name", &seed.name);
    fields.put_unless("position", &seed.position, &DVec3::ZERO);
}

fn route(fields: &mut Fields, route: &Route) {
    fields.put("name", &route.name);
    fields.put_some("agent", route.agent.as_ref());
    fields.put("from", &route.from);
    fields.put_unless("via", &route.via[..], &[]);
    fields.put("to", &route.to);
    fields.put_unless("loop", &route.looped, &false);
    fields.put_some("max_length", route.max_length.as_ref());
    if route.expect == Expect::Unreachable {
        fields.put("expect", &Word("Unreachable"));
    }
}

fn bookmark(fields: &mut Fields, bookmark: &Bookmark) {
    fields.put("name", &bookmark.name);
    fields.put("eye", &bookmark.eye);
    fields.put("target", &bookmark.target);
}
