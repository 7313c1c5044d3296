//! `voxwing info`: what a level, a model or a `.svo` holds.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use glam::{DAffine3, DMat3};
use rayon::prelude::*;
use serde::Serialize;
use voxwing_authoring::baking::{Settings, manifest_of};
use voxwing_authoring::document::assets::Assets;
use voxwing_authoring::document::open::Opened;
use voxwing_authoring::document::{Document, wrap};
use voxwing_authoring::import::{Heightmap, PartKind};
use voxwing_authoring::level::{Level, MeshSpec, Object, ShapeSpec};
use voxwing_runtime::geometry::{Aabb, Collider, Shape, Triangle, TriangleMesh};

use super::Answer;
use super::input::{self, ImportFlags};
use super::output::{self, Output, count, number, printable};
use super::rules::Rules;
use super::summary::Summary;

#[derive(clap::Args)]
pub struct Arguments {
    /// A level, a model or a .svo
    file: PathBuf,
    /// List a model's parts and spawn points
    #[arg(long)]
    parts: bool,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    import: ImportFlags,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    let assets = Assets::default();
    match input::open(&arguments.file, arguments.import.options(), &assets)? {
        Opened::Level(level) => describe_level(arguments, &level, &assets, out)?,
        Opened::Model(mesh) => describe_model(arguments, &mesh, &assets, out)?,
        Opened::Baked(navigation) => {
            let bytes = arguments.file.metadata()?.len();
            Summary::of(&navigation, bytes).print(&arguments.file, arguments.json, out)?;
        }
    }
    Ok(Answer::Done)
}

/// The triangles of some colliders. Round shapes count as they are drawn.
#[derive(Serialize)]
struct Geometry {
    triangles: usize,
    area: f64,
    bounds: Bounds,
}

/// All zero where there is no geometry.
#[derive(Serialize)]
struct Bounds {
    min: [f64; 3],
    max: [f64; 3],
}

/// The triangles, the area and the least box.
fn measure(collider: &Collider) -> (usize, f64, Aabb) {
    let area_of = |mesh: &TriangleMesh, place: &DAffine3| -> f64 {
        mesh.triangles().map(|triangle| triangle.transformed(place).area()).sum()
    };
    let (affine, meshes) = (collider.transform.affine(), collider.shape.meshes());
    if let Shape::Heightfield(field) = &collider.shape {
        let (mut triangles, mut area) = (0, 0.0);
        let add = |triangle: Triangle| {
            triangles += 1;
            area += triangle.transformed(&affine).area();
        };
        field.for_each_triangle(|_| true, add);
        return (triangles, area, collider.bounds());
    }
    if meshes.clone().next().is_none() {
        let surface = collider.shape.surface();
        return (surface.indices().len(), area_of(&surface, &affine), collider.bounds());
    }
    let (mut triangles, mut area, mut bounds, mut own_areas) =
        (0, 0.0, Aabb::EMPTY, HashMap::new());
    for (mesh, place) in meshes.map(|(mesh, place)| (mesh, affine * place)) {
        triangles += mesh.indices().len();
        // Most instances are only turned and evenly scaled, which needs no visit to their triangles.
        let square = place.matrix3.x_axis.length_squared();
        let metric = place.matrix3.transpose() * place.matrix3;
        area += match metric.abs_diff_eq(DMat3::IDENTITY * square, 1e-12 * square) {
            true => square * *own_areas.entry(Arc::as_ptr(mesh)).or_insert_with(|| mesh.area()),
            false => area_of(mesh, &place),
        };
        if bounds.union(&mesh.bounds().transformed(&place)) != bounds {
            let vertices = mesh.vertices().iter().map(|&vertex| place.transform_point3(vertex));
            bounds = bounds.union(&Aabb::from_points(vertices));
        }
    }
    (triangles, area, bounds)
}

impl Geometry {
    fn of(colliders: &[Collider]) -> Self {
        // Summed in order, so that the last digit does not depend on the threads.
        let measures: Vec<_> = colliders.par_iter().map(measure).collect();
        let (triangles, area, bounds) = (measures.iter())
            .fold((0, 0.0, Aabb::EMPTY), |sum, one| {
                (sum.0 + one.0, sum.1 + one.1, sum.2.union(&one.2))
            });
        let corners = if bounds.is_empty() {
            [[0.0; 3]; 2]
        } else {
            [bounds.min, bounds.max].map(Into::into)
        };
        Self { triangles, area, bounds: Bounds { min: corners[0], max: corners[1] } }
    }

    fn print(&self, out: &mut Output) -> io::Result<()> {
        let bounds = Aabb::new(self.bounds.min.into(), self.bounds.max.into());
        out.row(
            "surface",
            format_args!("{}, {} m²", count(self.triangles, "triangle"), number(self.area)),
        )?;
        out.row("size", output::size(bounds.size()))?;
        out.row(
            "bounds",
            format_args!("{} to {}", output::point(bounds.min), output::point(bounds.max)),
        )
    }
}

#[derive(Serialize)]
struct LevelInfo {
    #[serde(flatten)]
    geometry: Geometry,
    object_count: usize,
    volume_count: usize,
    route_count: usize,
    #[serde(flatten)]
    rules: Rules,
}

fn describe_level(
    arguments: &Arguments,
    level: &Level,
    assets: &Assets,
    out: &mut Output,
) -> Result<()> {
    input::colliders(&arguments.file, &level.objects, assets)?;
    let document = Document::new(level.clone(), None, assets.clone());
    let Settings { volumes, agents, zones, seeds, inside_only, .. } = Settings::of(&document);
    // As the openings leave them.
    let colliders = document.objects().ids().filter_map(|id| document.collider(id).cloned());
    let colliders = Vec::from_iter(colliders);
    let info = LevelInfo {
        geometry: Geometry::of(&colliders),
        object_count: level.objects.len(),
        volume_count: level.volumes.len(),
        route_count: level.routes.len(),
        rules: Rules::new(&agents, &zones, &seeds, inside_only, &manifest_of(&document)),
    };
    if arguments.json {
        return Ok(out.json(&info)?);
    }
    let (objects, routes) = (count(info.object_count, "object"), count(info.route_count, "route"));
    writeln!(out, "{}: a level with {objects} and {routes}", arguments.file.display())?;
    info.geometry.print(out)?;
    for agent in agents {
        out.row(
            "agent",
            format_args!("\"{}\", radius {} m", printable(&agent.name), number(agent.radius)),
        )?;
    }
    for volume in volumes {
        let resolution = match voxwing_runtime::svo::Grid::new(&volume) {
            Ok(grid) => format!(
                "{}, so voxels of {} m",
                count(grid.layers(), "layer"),
                number(grid.voxel_size())
            ),
            Err(error) => error.to_string(),
        };
        out.row(
            "volume",
            format_args!(
                "\"{}\", {}, {resolution}",
                printable(&volume.name),
                output::size(volume.size)
            ),
        )?;
    }
    Ok(info.rules.print(out)?)
}

#[derive(Serialize)]
struct HeightmapInfo {
    #[serde(flatten)]
    geometry: Geometry,
    /// Columns, then rows.
    samples: [u32; 2],
    /// As a level would give it.
    size: [f64; 3],
}

fn describe_heightmap(
    arguments: &Arguments,
    heightmap: &Heightmap,
    terrain: Collider,
    out: &mut Output,
) -> io::Result<()> {
    let (samples, size) = (heightmap.field.samples().into(), terrain.transform.scale);
    let info = HeightmapInfo { geometry: Geometry::of(&[terrain]), samples, size: size.into() };
    if arguments.json {
        return out.json(&info);
    }
    let [x, z] = heightmap.spacing(size).to_array().map(number);
    writeln!(out, "{}: heightmap, {}", arguments.file.display(), heightmap.describe())?;
    out.row("read at", format_args!("{}; --terrain-size changes it", output::size(size)))?;
    out.row("spacing", format_args!("{x} m along X, {z} m along Z"))?;
    info.geometry.print(out)
}

#[derive(Serialize)]
struct ModelInfo<'a> {
    #[serde(flatten)]
    geometry: Geometry,
    closed: bool,
    colliders: usize,
    warnings: Vec<String>,
    parts: Vec<PartInfo<'a>>,
    spawns: Vec<SpawnInfo>,
}

#[derive(Serialize)]
struct PartInfo<'a> {
    name: &'a str,
    kind: &'static str,
    triangles: usize,
    included: bool,
}

#[derive(Serialize)]
struct SpawnInfo {
    name: String,
    class: String,
    position: [f64; 3],
}

fn describe_model(
    arguments: &Arguments,
    mesh: &MeshSpec,
    assets: &Assets,
    out: &mut Output,
) -> Result<()> {
    let model = assets.model(&mesh.path)?;
    if let Some(heightmap) = model.heightmap() {
        let terrain = assets.collider(&wrap::objects_for(mesh, assets)?[0])?;
        return Ok(describe_heightmap(arguments, heightmap, terrain, out)?);
    }
    let collider_of = |mesh| assets.collider(&Object::new("", ShapeSpec::Mesh(mesh)));
    // Physics shapes block too, but their triangles are ours, so the file is measured without them.
    let colliders =
        model.chosen(&mesh.options).into_iter().filter(|it| it.kind == PartKind::Collider);
    let colliders: Vec<String> = colliders.map(|part| part.name.clone()).collect();
    let mut meshes_alone = mesh.clone();
    meshes_alone.options.leave_out.extend(colliders.iter().cloned());
    let collider = collider_of(meshes_alone).or_else(|_| collider_of(mesh.clone()))?;
    let warnings = model.warnings(&mesh.options).map(|it| it.in_file(&arguments.file).to_string());
    let chosen: HashSet<&str> = model.chosen(&mesh.options).iter().map(|it| &*it.name).collect();
    let parts = model.parts().iter().map(|part| PartInfo {
        name: &part.name,
        kind: match part.kind {
            PartKind::Visible => "visible",
            PartKind::Collision => "collision",
            PartKind::Collider => "collider",
            PartKind::Invisible => "invisible",
            PartKind::Passable => "passable",
        },
        triangles: part.triangle_count(),
        included: chosen.contains(&*part.name),
    });
    let spawns = (model.spawns(&mesh.options)).map(|spawn| SpawnInfo {
        name: spawn.name,
        class: spawn.class,
        position: spawn.position.into(),
    });
    let info = ModelInfo {
        closed: collider.shape.is_closed(),
        geometry: Geometry::of(&[collider]),
        colliders: colliders.len(),
        warnings: warnings.collect(),
        parts: parts.collect(),
        spawns: spawns.collect(),
    };
    if arguments.json {
        return Ok(out.json(&info)?);
    }
    info.warnings.iter().for_each(output::warning);
    let exporter = model.exporter().map_or(String::new(), |it| format!(", of {}", it.label()));
    writeln!(out, "{}: {}{exporter}", arguments.file.display(), model.format().label())?;
    info.geometry.print(out)?;
    match model.voxels() {
        Some(voxels) => out.row("blocked", count(voxels.voxels().len(), "voxel"))?,
        None => info.print_contents(arguments.parts, out)?,
    }
    Ok(())
}

impl ModelInfo<'_> {
    fn print_contents(&self, in_full: bool, out: &mut Output) -> io::Result<()> {
        out.row(
            "closed",
            if self.closed { "yes, so it can be solid" } else { "no, so it is a shell" },
        )?;
        if self.colliders > 0 {
            out.row(
                "physics",
                format_args!("{}, which block too", count(self.colliders, "shape")),
            )?;
        }
        if !in_full {
            let (parts, spawns) =
                (count(self.parts.len(), "part"), count(self.spawns.len(), "spawn point"));
            return out.row("holds", format_args!("{parts} and {spawns}; --parts lists them"));
        }
        for part in &self.parts {
            let (name, triangles) = (printable(part.name), count(part.triangles, "triangle"));
            let left_out = if part.included { "" } else { ", left out" };
            out.row("part", format_args!("\"{name}\": {triangles}, {}{left_out}", part.kind))?;
        }
        self.spawns.iter().try_for_each(|spawn| {
            out.row(
                "spawn",
                format_args!(
                    "\"{}\" at {}",
                    printable(&spawn.name),
                    output::point(spawn.position.into())
                ),
            )
        })
    }
}
