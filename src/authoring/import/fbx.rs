//! FBX, binary or text, through `ufbx`: the scene at rest, with each node a part.
//!
//! An FBX states its axes and unit. `ufbx` applies those, with the pivots, the inherited scales
//! and the skins, so the model is already in metres with Y up.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::{DAffine3, DVec3};
use ufbx::{ElementType, ErrorType, WarningType};

use super::builder::{Builder, DAMAGED, triangulate};
use super::names::Collides;
use super::{Exporter, Format, Model, Result};
use crate::FileError;
use crate::files::error::quoted;
use crate::files::limits;

pub(super) fn read(bytes: &[u8]) -> Result<Model> {
    let scene = load(bytes)?;
    let mut builder = Builder::default();
    builder.exporter = Exporter::named_in(&scene.metadata.original_application.name);
    for warning in scene.metadata.warnings.iter().filter(|it| may_lose_faces(it.type_)) {
        let cause = format!("some faces may be wrong or missing: {}", quoted(&warning.description));
        builder.warn(FileError::new(cause, DAMAGED));
    }
    let (mut meshes, mut hulls) = (HashMap::new(), HashMap::new());
    for node in &scene.nodes {
        let name = &*node.element.name;
        if node.all_attribs.iter().any(|it| is_unread_surface(it.type_)) {
            let cause =
                format!("{} is a NURBS or procedural surface, which is not read", quoted(name));
            builder.warn(FileError::new(cause, "Convert it to polygons, and export again"));
        }
        let Some(source) = &node.mesh else { continue };
        let (id, own_name) = (source.element.element_id, &*source.element.name);
        let (mesh, by_mesh_name) = match meshes.entry(id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let (vertices, triangles) = triangles(source)?;
                entry.insert((
                    builder.mesh(name, &vertices, &triangles)?,
                    Collides::by_name(own_name),
                ))
            }
        };
        let collides = Collides::by_name(name).max(*by_mesh_name);
        if collides == Collides::AsHull && !hulls.contains_key(&id) {
            hulls.insert(id, builder.hull(name, mesh.vertices())?);
        }
        let hull = hulls.get(&id).and_then(Option::as_ref).filter(|_| collides == Collides::AsHull);
        let name = [name, own_name].into_iter().find(|it| !it.is_empty()).unwrap_or("node");
        let part = builder.new_part(name, collides.kind(), "");
        // Bones carry a skinned mesh all the way to the world.
        let place = match source.skinned_is_local {
            true => affine(&node.geometry_to_world),
            false => DAffine3::IDENTITY,
        };
        builder.place(part, hull.unwrap_or(mesh), place, hull.is_some())?;
    }
    builder.finish(Format::Fbx)
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot> {
    let allocator =
        || ufbx::AllocatorOpts { memory_limit: limits::UNPACKED_BYTES.most, ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        evaluate_skinning: true,
        ignore_animation: true,
        ignore_embedded: true,
        skip_mesh_parts: true,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => FileError::new(
            "the file unpacks to more than the limit of 1 GiB",
            "Split or simplify it, or export it again if it is damaged",
        ),
        _ => FileError::new(format!("this cannot be read as FBX: {}", error.description), DAMAGED),
    })
}

fn may_lose_faces(warning: WarningType) -> bool {
    use WarningType::{IndexClamped, MissingGeometryData, TruncatedArray};
    matches!(warning, IndexClamped | MissingGeometryData | TruncatedArray)
}

fn is_unread_surface(attribute: ElementType) -> bool {
    use ElementType::{NurbsSurface, NurbsTrimSurface, ProceduralGeometry};
    matches!(attribute, NurbsSurface | NurbsTrimSurface | ProceduralGeometry)
}

fn triangles(mesh: &ufbx::Mesh) -> Result<(Vec<DVec3>, Vec<[u32; 3]>)> {
    limits::TRIANGLES.check(mesh.num_triangles)?;
    let positions = &mesh.skinned_position;
    let vertices: Vec<DVec3> =
        positions.values.iter().map(|it| DVec3::new(it.x, it.y, it.z)).collect();
    let mut triangles = Vec::with_capacity(mesh.num_triangles);
    for face in mesh.faces.iter().filter(|face| face.num_indices >= 3) {
        let (first, count) = (face.index_begin as usize, face.num_indices as usize);
        let corners = positions.indices.get(first..first + limits::POLYGON_CORNERS.check(count)?);
        let corners =
            corners.filter(|it| it.iter().all(|&index| (index as usize) < vertices.len()));
        let corners = corners.ok_or_else(|| FileError::new("a face has no vertices", DAMAGED))?;
        triangulate(&vertices, corners, &mut triangles);
    }
    Ok((vertices, triangles))
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array_2d(&[
        [m.m00, m.m10, m.m20],
        [m.m01, m.m11, m.m21],
        [m.m02, m.m12, m.m22],
        [m.m03, m.m13, m.m23],
    ])
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use crate::import::tests::{import, mesh, names, survives_damage, warnings};
    use crate::import::{ImportOptions, PartKind, Preset};

    /// Z up, in inches. One square is placed twice: as it is, and turned about a pivot at its edge.
    const SCENE: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
    P: "UpAxis", "int", "Integer", "", 2
    P: "UpAxisSign", "int", "Integer", "", 1
    P: "FrontAxis", "int", "Integer", "", 1
    P: "FrontAxisSign", "int", "Integer", "", -1
    P: "CoordAxis", "int", "Integer", "", 0
    P: "CoordAxisSign", "int", "Integer", "", 1
    P: "UnitScaleFactor", "double", "Number", "", 2.54
} }
Objects: {
    Geometry: 1, "Geometry::square", "Mesh" {
        Vertices: *12 { a: 0,0,0, 100,0,0, 100,0,100, 0,0,100 }
        PolygonVertexIndex: *4 { a: 0,1,2,-4 }
    }
    Model: 2, "Model::Wall", "Mesh" { }
    Model: 3, "Model::UCX_Wall_01", "Mesh" { Properties70: {
        P: "RotationPivot", "Vector3D", "Vector", "", 100,0,0
        P: "Lcl Rotation", "Lcl Rotation", "", "A", 0,0,-90
    } }
    Geometry: 4, "Geometry::sail", "TrimNurbsSurface" { }
    Model: 5, "Model::Sail", "TrimNurbsSurface" { }
}
Connections: {
    C: "OO",2,0
    C: "OO",3,0
    C: "OO",5,0
    C: "OO",1,2
    C: "OO",1,3
    C: "OO",4,5
}
"#;

    #[test]
    fn units_axes_pivots_instances_and_names_are_applied_and_the_unread_is_named() {
        let model = import("a.FBX", SCENE).unwrap();
        assert_eq!(names(&model), ["Wall", "UCX_Wall_01"]);
        assert_eq!(model.parts()[1].kind, PartKind::Collision);
        let bounds = mesh(&model).bounds();
        assert!(bounds.min.abs_diff_eq(DVec3::NEG_Z * 2.54, 1e-6), "{bounds:?}");
        assert!(bounds.max.abs_diff_eq(DVec3::new(2.54, 2.54, 0.0), 1e-6), "{bounds:?}");

        let options = ImportOptions { preset: Some(Preset::Unreal), ..ImportOptions::default() };
        let causes: Vec<String> =
            warnings(&model, &options).into_iter().map(|it| it.cause).collect();
        assert!(causes[0].contains("mirrors") && causes[1].contains("`Sail`"), "{causes:?}");
        survives_damage("a.fbx", SCENE.as_bytes());
    }
}
