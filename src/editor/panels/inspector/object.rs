//! The fields of one object, and those that several can share.

use eframe::egui::Ui;
use glam::DVec3;
use voxwing_authoring::document::editing::{self, OrientedBox};
use voxwing_authoring::document::{Document, ObjectId};
use voxwing_authoring::level::{MOST_STEPS, Object, Role, ShapeSpec, steps_for};

use super::Form;
use super::fields::{self, ANGLE, PLACE, Quantity, SCALE, SIZE};
use crate::editor::actions::Action;
use crate::editor::theme::Palette;
use crate::editor::widgets::{self, counted, size_text};

/// The colour that the picker starts from.
const FIRST_COLOUR: [u8; 3] = [150, 160, 178];

pub fn show(ui: &mut Ui, form: &mut Form, id: ObjectId) {
    widgets::section(ui, "Transform");
    form.fields("Move", id, |it| fields::vector(ui, "Position", &mut it.position, &PLACE));
    form.fields("Rotate", id, |it| fields::vector(ui, "Rotation", &mut it.rotation, &ANGLE));
    form.fields("Scale", id, |object| {
        fields::vector(ui, "Scale", &mut object.scale, &SCALE);
    });

    let Some(object) = form.document.get(id).cloned() else { return };
    widgets::section(ui, object.shape.kind());
    form.fields("Resize", id, |object| match &mut object.shape {
        ShapeSpec::Box { size } => fields::vector(ui, "Size", size, &SIZE),
        ShapeSpec::Sphere { radius } => drop(fields::number(ui, "Radius", radius, &SIZE)),
        ShapeSpec::Capsule { radius, height } => {
            fields::number(ui, "Radius", radius, &SIZE);
            fields::number(ui, "Height", height, &SIZE).on_hover_text("From tip to tip");
        }
        ShapeSpec::Cylinder { radius, height } => {
            fields::number(ui, "Radius", radius, &SIZE);
            fields::number(ui, "Height", height, &SIZE);
        }
        ShapeSpec::Ramp { size } => fields::vector(ui, "Size", size, &SIZE),
        ShapeSpec::Stairs { size, steps } => {
            fields::vector(ui, "Size", size, &SIZE);
            step_count(ui, steps, size.y);
        }
        ShapeSpec::Hull { points } => fields::fact(ui, "Made of", counted(points.len(), "point")),
        ShapeSpec::Heightmap { size, .. } => fields::vector(ui, "Size", size, &SIZE),
        ShapeSpec::Mesh(_) => {}
    });
    mesh_rows(ui, form, id);
    let size_is_plain = object.scale == DVec3::ONE
        && !matches!(object.shape, ShapeSpec::Hull { .. } | ShapeSpec::Mesh(_));
    if let Some(reason) = form.document.missing(id) {
        ui.colored_label(Palette::of(ui.ctx()).error, reason);
    } else if let Some(own) = OrientedBox::of(form.document, id).filter(|_| !size_is_plain) {
        fields::fact(ui, "Measures", size_text(own.size));
    }

    if object.navigation == Role::Opening {
        opening(ui, form, id, &object);
        return shared(ui, form, &Shared::of([&object]));
    }
    shared(ui, form, &Shared::of([&object]));
    if object.navigation.moves() {
        return;
    }
    widgets::section(ui, "While playing");
    form.fields("Set motion", id, |object| {
        fields::vector(ui, "Velocity", &mut object.velocity, &PLACE);
        fields::vector(ui, "Spin", &mut object.spin, &ANGLE);
    });
}

fn step_count(ui: &mut Ui, steps: &mut Option<u32>, height: f64) {
    const STEPS: Quantity = Quantity::new(1.0..=MOST_STEPS as f64, 0.1, "");
    widgets::row(ui, "Steps", |ui| {
        let (mut count, mut is_automatic) = (steps.unwrap_or(steps_for(height)), steps.is_none());
        let field = fields::whole(ui, &mut count, &STEPS, 54.0);
        ui.checkbox(&mut is_automatic, "By height");
        *steps = (field.changed() || !is_automatic).then_some(count);
    });
}

fn opening(ui: &mut Ui, form: &mut Form, id: ObjectId, opening: &Object) {
    const MOST_NAMED: usize = 6;
    let document = &*form.document;
    let cut = document.cut_by(id).into_iter().filter_map(|id| document.name_of(id));
    let names: Vec<String> = cut.map(str::to_owned).collect();
    let choices = [
        (true, "All", "Whatever is inside it, now or later"),
        (false, "Only these", "What it cuts now. Anything put in it later stays whole"),
    ];
    let chosen = fields::choice(ui, "Cuts", Some(opening.cuts.is_empty()), &choices);
    let listed = match names.len() {
        0 => "It cuts nothing just now.".to_owned(),
        1..=MOST_NAMED => names.join(", "),
        all => format!("{} and {} more", names[..MOST_NAMED].join(", "), all - MOST_NAMED),
    };
    fields::note(ui, listed);
    if let Some(all) = chosen {
        form.fields("Change opening", id, |it| it.cuts = if all { Vec::new() } else { names });
    }
}

fn mesh_rows(ui: &mut Ui, form: &mut Form, id: ObjectId) {
    let Some(path) = form.document.get(id).and_then(|it| it.shape.path()) else { return };
    fields::fact(ui, "File", path.file_name().unwrap_or_default().to_string_lossy());
    widgets::row(ui, "", |ui| form.menus.button(ui, Action::Relink));
    form.meshes.option_rows(ui, form.document, id);
}

/// What some objects have in common. `None` where they differ.
#[derive(Default)]
pub struct Shared {
    /// The innermost that holds them all.
    pub group: String,
    role: Option<Role>,
    colour: Option<Option<[u8; 3]>>,
    hidden: Option<bool>,
    locked: Option<bool>,
    has_mesh: bool,
    all_boxes: bool,
}

impl Shared {
    pub fn of<'a>(objects: impl IntoIterator<Item = &'a Object>) -> Self {
        let objects: Vec<_> = objects.into_iter().collect();
        fn common<'a, T: PartialEq>(
            objects: &[&'a Object],
            get: impl Fn(&'a Object) -> T,
        ) -> Option<T> {
            let first = get(objects.first()?);
            objects.iter().all(|object| get(object) == first).then_some(first)
        }
        let has_mesh = objects.iter().any(|object| object.mesh().is_some());
        // Only for a mesh do shell and solid differ.
        let role = |it: &Object| match it.navigation {
            Role::Solid if !has_mesh => Role::Shell,
            Role::Swept => Role::Moving,
            role => role,
        };
        Self {
            group: editing::common_group(objects.iter().copied()),
            role: common(&objects, role),
            colour: common(&objects, |it| it.color),
            hidden: common(&objects, |it| it.hidden),
            locked: common(&objects, |it| it.locked),
            has_mesh,
            all_boxes: objects.iter().all(|it| matches!(it.shape, ShapeSpec::Box { .. })),
        }
    }
}

/// The fields that are set on every selected object at once.
pub fn shared(ui: &mut Ui, form: &mut Form, shared: &Shared) {
    let mut set = |label: &str, change: &dyn Fn(&mut Object)| {
        form.edit(label, |document: &mut Document| {
            let ids: Vec<_> = document.selection().objects().collect();
            ids.into_iter().for_each(|id| document.update(id, change));
        });
    };
    widgets::section(ui, "Object");
    let ignore = (Role::Ignore, "Ignore", "Drawn, and absent from the bake");
    let blocks = (Role::Shell, "Blocks", "Agents must fly round it");
    let moving = (Role::Moving, "Moving", "It spins, or runs along a track");
    let roles: &[_] = match shared.has_mesh {
        true => &[
            (Role::Shell, "Shell", "Only the triangles block"),
            (Role::Solid, "Solid", "The inside of a closed mesh blocks too"),
            moving,
            ignore,
        ],
        false if shared.all_boxes => {
            &[blocks, moving, ignore, (Role::Opening, "Opening", "Cuts all that is inside it")]
        }
        false => &[blocks, moving, ignore],
    };
    // Four do not fit in one row.
    let rows =
        ["Navigation", ""].into_iter().zip(roles.chunks(if roles.len() > 3 { 2 } else { 3 }));
    if let Some(role) =
        rows.filter_map(|(label, roles)| fields::choice(ui, label, shared.role, roles)).last()
        && Some(role) != shared.role
    {
        set("Set navigation", &|object| object.navigation = role);
    }
    let mut new_group = None;
    if let Some(group) =
        widgets::row(ui, "Group", |ui| fields::text(ui, "Group name", &shared.group, "None"))
    {
        new_group = Some(group);
    }
    widgets::row(ui, "Colour", |ui| {
        let mut colour = shared.colour.flatten().unwrap_or(FIRST_COLOUR);
        if ui.color_edit_button_srgb(&mut colour).changed() {
            set("Set colour", &|object| object.color = Some(colour));
        }
        if shared.colour == Some(None) {
            ui.weak("Default");
        } else if ui.button("Use default").clicked() {
            set("Set colour", &|object| object.color = None);
        }
    });
    widgets::row(ui, "", |ui| {
        let mut switch = |name, state: Option<bool>| {
            let mut on = state == Some(true);
            let checkbox =
                eframe::egui::Checkbox::new(&mut on, name).indeterminate(state.is_none());
            ui.add(checkbox).changed().then_some(on)
        };
        if let Some(on) = switch("Hidden", shared.hidden) {
            set(if on { "Hide" } else { "Show" }, &|object| object.hidden = on);
        }
        if let Some(on) = switch("Locked", shared.locked) {
            set(if on { "Lock" } else { "Unlock" }, &|object| object.locked = on);
        }
    });
    if let Some(path) = new_group {
        form.edit("Group", |document| editing::set_group(document, &path));
    }
    if shared.role == Some(Role::Moving) {
        super::motion::show(ui, form);
    }
}
