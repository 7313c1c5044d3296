//! The node that makes fliers avoid something that is not baked.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use crate::frame::Frame;
use crate::scene::{self, Link, Warnings};
use crate::{colliders, engine};

#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum ObstacleKind {
    #[default]
    Ball,
    Carved,
    Moving,
}

/// Something that fliers avoid, and that is not baked: the player, a crate or a fan.
///
/// Add it to the body that it stands for, which `VoxwingVolume3D.bake` then leaves out.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct VoxwingObstacle3D {
    /// How it is avoided; see the `KIND_` constants.
    #[export]
    pub kind: ObstacleKind,
    /// That of a ball.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.5)]
    pub radius: f64,

    /// For a moving obstacle: degrees a second about this node's own axes.
    #[export_group(name = "Moving")]
    #[export]
    pub spin: Vector3,
    /// For a moving obstacle: a `Path3D`, or a parent of markers, whose shape it travels along from
    /// where it stands.
    #[export]
    #[var(get, set)]
    track: PhantomVar<Option<Gd<Node3D>>>,
    /// How fast it travels along the track.
    #[export(range = (0.1, 20.0, 0.1, or_greater, suffix = "m/s"))]
    #[init(val = 2.0)]
    pub track_speed: f64,
    /// How long it rests at each point of the track.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    pub track_wait: f64,
    /// Whether it goes round the track, rather than there and back.
    #[export]
    pub track_loop: bool,

    pub track_link: Link,
    warnings: Warnings,
    base: Base<Node3D>,
}

#[godot_api]
impl VoxwingObstacle3D {
    /// A ball that the game moves as it likes, such as the player. Nothing stops it from ramming a flier.
    #[constant]
    const KIND_BALL: i64 = ObstacleKind::Ball as i64;
    /// The parent's colliders are baked into the navigation, on a thread, whenever it has moved. For
    /// things that mostly stand still, and that paths must go round.
    #[constant]
    const KIND_CARVED: i64 = ObstacleKind::Carved as i64;
    /// The volume moves the parent by `spin` and `track`, so fliers know where its colliders will be,
    /// and time their way past. For fans and lifts.
    #[constant]
    const KIND_MOVING: i64 = ObstacleKind::Moving as i64;

    /// The `track`, or null once that has been freed.
    #[func]
    fn get_track(&self) -> Option<Gd<Node3D>> {
        self.track_link.get()
    }

    /// Sets `track`.
    #[func]
    fn set_track(&mut self, track: Option<Gd<Node3D>>) {
        self.track_link = Link::to(track);
    }
}

impl VoxwingObstacle3D {
    fn faults(&self) -> Vec<String> {
        let parent = scene::parent_3d(&self.base()).map(Gd::upcast);
        let shapes = |parent| colliders::of_body(&parent, &Frame::default());
        let has_shape = || parent.is_some_and(|parent| !shapes(parent).is_empty());
        let is_still = self.spin == Vector3::ZERO && self.get_track().is_none();
        let fault = match self.kind {
            ObstacleKind::Ball => None,
            _ if !has_shape() => Some(
                "This kind takes its shape from its parent's colliders. Make it a child of a body that has a CollisionShape3D.",
            ),
            ObstacleKind::Moving if is_still => {
                Some("It does not move. Give it a Spin or a Track, or make it Carved.")
            }
            _ => None,
        };
        Vec::from_iter(fault.map(String::from))
    }
}

#[godot_api]
impl INode3D for VoxwingObstacle3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.base_mut().add_to_group(scene::OBSTACLES);
                self.base_mut().set_process_internal(engine::is_editor());
            }
            Node3DNotification::INTERNAL_PROCESS => {
                let seconds = self.base().get_process_delta_time();
                if self.warnings.pulse.beats(seconds) {
                    let (node, faults) = (self.to_gd().upcast(), self.faults());
                    self.warnings.show(node, faults);
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        engine::strings(self.faults())
    }
}
