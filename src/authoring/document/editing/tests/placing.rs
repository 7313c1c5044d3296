use super::*;

const MAGNET: Snap = Snap { reach: 0.2, ..GRID };

fn position(document: &Document, id: ObjectId) -> DVec3 {
    document.get(id).unwrap().position
}

fn down_at(x: f64, z: f64) -> Ray {
    Ray::new(dvec3(x, 30.0, z), DVec3::NEG_Y)
}

#[test]
fn a_crate_slides_onto_what_is_under_the_pointer_and_stops_at_walls() {
    let mut document = Document::default();
    add_box(&mut document, dvec3(0.0, 9.5, 0.0), dvec3(40.0, 1.0, 40.0));
    add_box(&mut document, dvec3(6.0, 10.65, 0.0), dvec3(4.0, 1.3, 4.0));
    add_box(&mut document, dvec3(-5.0, 12.0, 0.0), dvec3(0.3, 4.0, 20.0));
    add_box(&mut document, dvec3(0.0, 11.0, 0.0), DVec3::splat(2.0));
    let body = OrientedBox::of_selection(&document).unwrap();
    let slide = Slide::new(&document, body, |point| Some(down_at(point.x, point.z)));
    let offset = |ray| slide.follow(&document, &ray, &MAGNET, &|_| true).unwrap().offset.map(tidy);
    assert!(slide.is_resting());
    assert_eq!(offset(down_at(0.1, -0.1)), DVec3::ZERO);
    assert_eq!(offset(down_at(6.1, 0.4)), dvec3(6.0, 1.3, 0.5));
    assert_eq!(offset(down_at(-4.5, 3.1)), dvec3(-3.85, 0.0, 3.0));
    assert_eq!(offset(Ray::new(dvec3(0.0, 12.6, 5.0), DVec3::NEG_X)), dvec3(-3.85, 1.5, 5.0));
}

#[test]
fn faces_edges_and_corners_catch_a_dragged_wall_at_any_angle() {
    for (degrees, is_mesh) in [(0.0, false), (30.0, false), (30.0, true)] {
        let turn = DQuat::from_rotation_y(f64::to_radians(degrees));
        let mut document = Document::default();
        let size = dvec3(4.26, 3.0, 0.3);
        let fixed = add_box(&mut document, DVec3::ZERO, size);
        if is_mesh {
            document.update(fixed, |it| it.shape = ShapeSpec::Stairs { size, steps: Some(1) });
        }
        let wall = add_box(&mut document, dvec3(8.0, 0.0, 3.0), dvec3(2.0, 3.0, 0.2));
        let motion = Motion::Turn { pivot: DVec3::ZERO, axis: DVec3::Y, degrees };
        Grab::of(&document, [fixed, wall]).apply(&mut document, &motion);
        let body = OrientedBox::of_selection(&document).unwrap();
        let gizmo = Gizmo { pivot: body.center, axes: DQuat::IDENTITY, reach: 1.0 };
        let drag = gizmo.grip(Handle::Plane(1), &down_at(body.center.x, body.center.z)).unwrap();
        let reached = |x, z, snap| {
            let goal = turn * dvec3(x, 0.0, z);
            let pull = drag.pull(&document, &body, &down_at(goal.x, goal.z), snap).unwrap();
            (turn.inverse() * (body.center + pull.offset), pull.catches.len())
        };
        let (place, catches) = reached(3.2, 0.06, &MAGNET);
        assert!(place.abs_diff_eq(dvec3(3.13, 0.0, 0.05), 1e-5) && catches == 2, "{place}");
        assert_eq!([reached(3.2, 0.06, &GRID).1, reached(3.2, 1.5, &MAGNET).1], [0, 0]);
    }
}

#[test]
fn a_resized_face_and_a_drawn_corner_are_caught_too() {
    let mut document = Document::default();
    add_box(&mut document, dvec3(5.0, 1.0, 0.0), dvec3(0.26, 2.0, 3.3));
    let corner = Surface { point: dvec3(4.8, 0.0, 1.7), normal: DVec3::Y };
    assert_eq!(corner.caught(&document, &MAGNET), dvec3(4.87, 0.0, 1.65));
    let id = add_box(&mut document, DVec3::Y, DVec3::splat(2.0));
    let (around, face) =
        (OrientedBox::of(&document, id).unwrap(), Face { axis: 0, positive: true });
    Stretch::new(&document, &around, face, DVec3::X).drag(
        &mut document,
        &down_at(4.8, 0.0),
        &MAGNET,
    );
    assert_eq!(tidy(document.bounds_of(id).unwrap().max.x), 4.87);
}

#[test]
fn rows_and_rings_are_one_step_and_one_group() {
    let mut document = Document::default();
    let pillar = add_box(&mut document, dvec3(5.0, 2.0, 0.0), dvec3(1.0, 4.0, 1.0));
    let before = text(&document);
    let mut lay_out = |pattern, offset| {
        document.begin("Array");
        let mut array = Array::new(&document, pattern).unwrap();
        array.lay_out(&mut document, 9, DVec3::ONE, DVec3::Y);
        array.lay_out(&mut document, 4, offset, DVec3::Y);
        array.finish(&mut document);
        let members = members_of(&document, &format!("box {}", pattern.name()));
        let places: Vec<_> =
            members.iter().map(|&id| position(&document, id).with_y(0.0)).collect();
        assert!(document.undo() && text(&document) == before);
        document.select(pillar);
        places
    };
    let (x, z) = (DVec3::X * 5.0, DVec3::Z * 5.0);
    assert_eq!(lay_out(Pattern::Ring, -x), [x, -z, -x, z]);
    assert_eq!(lay_out(Pattern::Row, z * 3.0), [x, x + z, x + 2.0 * z, x + 3.0 * z]);
}

#[test]
fn the_members_of_a_group_can_be_aligned_and_distributed() {
    let mut document = Document::default();
    let ids = [(0.0, 2.0), (3.0, 4.0), (12.5, 1.0)]
        .map(|(x, side)| add_box(&mut document, dvec3(x, x, 0.0), DVec3::splat(side)));
    document.select_many(ids);
    group(&mut document);
    arrange(&mut document, Arrangement::AlignLow, 1);
    arrange(&mut document, Arrangement::Distribute, 0);
    let expected = [DVec3::ZERO, dvec3(6.5, 1.0, 0.0), dvec3(12.5, -0.5, 0.0)];
    assert_eq!(ids.map(|id| position(&document, id)), expected);
}

#[test]
fn a_mirrored_selection_fills_the_reflected_space() {
    let mut rng = Rng::with_seed(2);
    for axis in 0..3 {
        let mut document = Document::default();
        for primitive in [Primitive::Stairs, Primitive::Ramp, Primitive::Cylinder, Primitive::Box] {
            let [center, turn, size] = [0; 3].map(|_| random_point(&mut rng, 1.0));
            let space =
                OrientedBox { center, rotation: DQuat::from_scaled_axis(turn), size: size + 2.5 };
            add_primitive(&mut document, primitive, &space, 0.0);
        }
        document.select_many(document.objects().ids().collect::<Vec<_>>());
        let (before, middle) = (document.fork(), document.selection_bounds().unwrap().center());
        arrange(&mut document, Arrangement::Mirror, axis);
        for (id, _) in document.objects().iter().flat_map(|it| [it; 100]) {
            let point = random_point(&mut rng, 2.0);
            let mut image = point;
            image[axis] = 2.0 * middle[axis] - point[axis];
            assert_eq!(
                document.whole(id).unwrap().contains(image),
                before.whole(id).unwrap().contains(point)
            );
        }
    }
}

#[test]
fn stairs_are_solid_and_rise_the_way_that_they_were_drawn() {
    let mut document = Document::default();
    let ground = Surface { point: DVec3::ZERO, normal: DVec3::Y };
    let mut draft = BoxDraft::new(&document, Primitive::Stairs, &ground, &GRID);
    draft.drag_footprint(&document, &down_at(2.0, -4.0), &GRID);
    draft.drag_height(&document, &Ray::new(dvec3(9.0, 2.0, -4.0), DVec3::NEG_X), &GRID);
    add_primitive(&mut document, Primitive::Stairs, &draft.space(), 0.0);
    let tread = |z| document.world().raycast(&down_at(1.0, z), |_, _| true).unwrap().1;
    assert_eq!([-0.1, -0.6, -3.9].map(|z| tidy(tread(z).point.y)), [0.25, 0.5, 2.0]);
    assert!(!tread(-1.1).back_face);
    let stairs = crate::baking::obstacle_of(&document, ObjectId::from_index(0)).unwrap();
    assert!(stairs.collider.is_solid_at(dvec3(1.0, 1.0, -3.0), stairs.solid));
}

#[test]
fn what_is_pasted_at_the_pointer_rests_there() {
    let mut document = Document::default();
    add_room(&mut document, DVec3::splat(50.0), DVec3::splat(54.0));
    let (level, surface) =
        (copy(&document), Surface { point: dvec3(3.1, 0.7, 0.0), normal: DVec3::Y });
    paste_on(&mut document, level, &surface, &MAGNET);
    assert_eq!(document.selection_bounds().unwrap().min.map(tidy), dvec3(1.0, 0.7, -2.0));
}
