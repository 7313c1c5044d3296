//! Everything that the editor can be told to do. Menus, the toolbar, shortcuts, the command
//! palette and the shortcut sheet are all made from this one table; `app::commands` does it.

use eframe::egui::{self, Event, Key, KeyboardShortcut, Modifiers};
use voxwing_authoring::document::editing::Arrangement;

use super::icons::Icon;

/// Where an action is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    File,
    Edit,
    Add,
    Arrange,
    Tools,
    View,
    Navigation,
    Help,
}

impl Category {
    pub const ALL: [Self; 8] = [
        Self::File,
        Self::Edit,
        Self::Add,
        Self::Arrange,
        Self::Tools,
        Self::View,
        Self::Navigation,
        Self::Help,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::File => "File",
            Self::Edit => "Edit",
            Self::Add => "Add",
            Self::Arrange => "Arrange",
            Self::Tools => "Tools",
            Self::View => "View",
            Self::Navigation => "Navigation",
            Self::Help => "Help",
        }
    }
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
/// Cmd on a Mac, Ctrl elsewhere.
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);

/// Actions that belong together. In a menu they stand between separators, or in a submenu.
pub struct Run {
    pub category: Category,
    pub submenu: Option<&'static str>,
    pub actions: &'static [Action],
}

struct Description {
    category: Category,
    label: &'static str,
    shortcuts: &'static [KeyboardShortcut],
    help: &'static str,
}

/// Each row is `Variant "Label" [shortcuts] "help";`. Each block of rows is a [`Run`], and one with
/// a name after its category is a submenu.
macro_rules! actions {
    ($($category:ident $($submenu:literal)? { $($name:ident $label:literal [$($modifiers:ident $key:ident),*] $help:expr;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Action { $($($name,)*)* }

        impl Action {
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];
            /// In the order of the menus.
            pub const RUNS: &[Run] = &[$(Run {
                category: Category::$category,
                submenu: [$($submenu)?].first().copied(),
                actions: &[$(Self::$name),*],
            },)*];

            fn description(self) -> Description {
                match self {
                    $($(Self::$name => Description {
                        category: Category::$category,
                        label: $label,
                        shortcuts: const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] },
                        help: $help,
                    },)*)*
                }
            }
        }
    };
}

actions! {
    File {
        New "New level" [COMMAND N] "Start an empty level";
        Open "Open…" [COMMAND O] "Open a level, a model, a heightmap or a baked .svo file";
    }
    File {
        Save "Save" [COMMAND S] "Write the level to its file";
        SaveAs "Save as…" [COMMAND_SHIFT S] "Write the level to another file";
        Reload "Reload from disk" [] "Read the level's file again";
    }
    File {
        Import "Import model or heightmap…" [COMMAND I] "Add a model or heightmap to this level";
        Relink "Relink model or heightmap…" [] "Choose another file for the selected model or heightmap, wherever it is used";
        Export "Export…" [COMMAND E] "Write the navigation as a .svo file for the game";
        ExportAgain "Export again" [PLAIN F6] "Write the .svo file to where it was last exported";
        CompareWith "Compare with a bake…" [] "Show what has changed since a .svo file was made";
        ExportLevel "Export level as glTF…" [] "Write the objects, with their openings cut, as a .glb file for the engine";
        ExportGltf "Export voxels as glTF…" [] "Write the blocked voxels and the routes as a .glb file, for Blender";
    }
    File {
        Quit "Quit" [COMMAND Q] "Close the editor";
    }
    Edit {
        Undo "Undo" [COMMAND Z] "Take back the last change";
        Redo "Redo" [COMMAND Y, COMMAND_SHIFT Z] "Make the undone change again";
    }
    Edit {
        Cut "Cut" [COMMAND X] "Copy the selection, then delete it";
        Copy "Copy" [COMMAND C] "Copy the selection as text that any Voxwing window can paste";
        Paste "Paste" [COMMAND V] "Add what was copied, on the surface under the pointer";
        PasteInPlace "Paste in place" [COMMAND_SHIFT V] "Add what was copied, where it was";
        Duplicate "Duplicate" [COMMAND D] "Copy the selection in place";
        Delete "Delete" [PLAIN Delete, PLAIN Backspace] "Remove the selection";
        Rename "Rename" [PLAIN F2] "Type a new name for the selected item";
    }
    Edit {
        SelectAll "Select all" [COMMAND A] "Select every object that is neither hidden nor locked";
        SelectNone "Select none" [COMMAND_SHIFT A] "Clear the selection";
        Search "Search" [COMMAND F] "Filter the outliner by name";
    }
    Edit {
        Group "Group" [COMMAND G] "Make the selected objects and groups select and move as one";
        Ungroup "Ungroup" [COMMAND_SHIFT G] "Dissolve the selected groups, and keep those inside them";
    }
    Edit {
        Hide "Hide" [PLAIN H] "Hide the selected objects. They still block flight";
        Isolate "Hide others" [SHIFT H] "Hide every object but the selected ones";
        ShowAll "Show all" [ALT H] "Show every hidden object";
        Lock "Lock" [COMMAND L] "Let clicks in the viewport pass through the selected objects";
        UnlockAll "Unlock all" [COMMAND_SHIFT L] "Unlock every object";
    }
    Add {
        AddBox "Add box" [SHIFT B] "Place a box";
        AddCylinder "Add cylinder" [SHIFT Y] "Place a cylinder, such as a pillar";
        AddSphere "Add sphere" [SHIFT S] "Place a sphere";
        AddCapsule "Add capsule" [SHIFT C] "Place a capsule";
        AddRamp "Add ramp" [] "Place a wedge that rises away from the camera";
        AddStairs "Add stairs" [SHIFT T] "Place stairs. They gain steps as they get higher";
        AddRoom "Add room" [SHIFT M] "Place a floor, four walls and a ceiling, as a group";
        AddOpening "Add opening" [SHIFT O] "Place a box that cuts all that is inside it";
    }
    Add {
        AddVolume "Add volume" [SHIFT V] "Add a box of space to bake: the first round the level, further ones round the selection";
        AddRoute "Add route" [SHIFT R] "Click a start and a goal to preview a flight";
        AddSquad "Add squad" [SHIFT Q] "Place fliers that carry out an order when you press Play";
        AddPlayer "Add player's start" [] "Place the player, whom squads chase, flee and wait for";
        AddAgent "Add agent" [] "Add another size of flier";
    }
    Add {
        AddNoFly "Add no-fly zone" [SHIFT Z] "Place a box that no agent may enter";
        AddCost "Add cost zone" [] "Place a box that paths avoid, or prefer";
        AddGate "Add gate" [SHIFT G] "Place a box that the game can open and shut, such as a door";
        AddSeed "Add seed" [] "Place a point. Only the space that can be reached from a seed is kept";
    }
    Arrange {
        DropToSurface "Drop to surface" [PLAIN End] "Lower the selection until it rests on something";
        PushApart "Push apart" [] "Move the selected objects out of what they overlap";
        SnapToGrid "Snap to grid" [] "Move each selected item's lowest corner onto the grid";
    }
    Arrange {
        Hollow "Hollow into room" [COMMAND_SHIFT K] "Replace each selected box by a floor, walls and a ceiling";
        MakeOpening "Make opening" [COMMAND K] "Let the selected box cut all that is inside it, or make it a box again";
        FitVolume "Fit volume to selection" [SHIFT F] "Fit the volume round the selected objects, or round them all";
    }
    Arrange {
        MakeRow "Array in a row" [ALT D] "Repeat the selection as far as the pointer";
        MakeRing "Array in a ring" [ALT R] "Repeat the selection round the pointer";
    }
    Arrange "Align" {
        AlignLowX "Align low X" [] "Bring the low sides of the selected things level along X";
        AlignMiddleX "Align middle X" [] "Bring the middles of the selected things level along X";
        AlignHighX "Align high X" [] "Bring the high sides of the selected things level along X";
        AlignLowY "Align low Y" [] "Bring the low sides of the selected things level along Y";
        AlignMiddleY "Align middle Y" [] "Bring the middles of the selected things level along Y";
        AlignHighY "Align high Y" [] "Bring the high sides of the selected things level along Y";
        AlignLowZ "Align low Z" [] "Bring the low sides of the selected things level along Z";
        AlignMiddleZ "Align middle Z" [] "Bring the middles of the selected things level along Z";
        AlignHighZ "Align high Z" [] "Bring the high sides of the selected things level along Z";
    }
    Arrange "Distribute" {
        DistributeX "Distribute along X" [] "Leave equal gaps between the selected things";
        DistributeY "Distribute along Y" [] "Leave equal gaps between the selected things";
        DistributeZ "Distribute along Z" [] "Leave equal gaps between the selected things";
    }
    Arrange "Mirror" {
        MirrorX "Mirror along X" [] "Reflect the selection in its middle";
        MirrorY "Mirror along Y" [] "Reflect the selection in its middle";
        MirrorZ "Mirror along Z" [] "Reflect the selection in its middle";
    }
    Arrange "Nudge" {
        NudgeLeft "Nudge left" [PLAIN ArrowLeft] "Move the selection one grid step left";
        NudgeRight "Nudge right" [PLAIN ArrowRight] "Move the selection one grid step right";
        NudgeAway "Nudge away" [PLAIN ArrowUp] "Move the selection one grid step from the camera";
        NudgeNearer "Nudge nearer" [PLAIN ArrowDown] "Move the selection one grid step toward the camera";
        NudgeUp "Nudge up" [PLAIN PageUp] "Raise the selection one grid step";
        NudgeDown "Nudge down" [PLAIN PageDown] "Lower the selection one grid step";
    }
    Tools {
        ToolMove "Move" [PLAIN W] "Drag an arrow, a plane or the selection itself";
        ToolRotate "Rotate" [PLAIN E] "Drag a ring";
        ToolScale "Scale" [PLAIN R] "Drag an axis, or the centre for all three";
        ToolResize "Resize" [PLAIN T] "Drag a face of a box, a room or a volume";
        ToolDraw "Draw box" [PLAIN B] "Drag out a footprint, then click at the height";
        ToolDoor "Cut doorway" [PLAIN K] "Click a wall for a door or a window, or drag out its outline";
        ToolRuler "Ruler" [PLAIN M] "Measure between two points";
    }
    Tools {
        ToggleLocal "Local axes" [PLAIN X] "Turn the gizmo with the selected item";
        ToggleSnap "Snap" [PLAIN Y] concat!("Keep drags to the grid, to even angles and to the faces of other objects. Hold ", command_key!(), " for the opposite");
        GridFiner "Finer grid" [PLAIN OpenBracket] "Take the next smaller grid step";
        GridCoarser "Coarser grid" [PLAIN CloseBracket] "Take the next larger grid step";
    }
    View {
        FrameSelection "Frame selection" [PLAIN F] "Bring the selection into view";
        FrameAll "Frame all" [PLAIN Home] "Bring the whole level into view";
    }
    View {
        ViewPerspective "Perspective view" [ALT Num5] "Return to the perspective camera";
        ViewTop "Top view" [ALT Num7] "Look straight down, without perspective";
        ViewFront "Front view" [ALT Num1] "Look along Z, without perspective";
        ViewSide "Side view" [ALT Num3] "Look along X, without perspective";
    }
    View "Bookmarks" {
        GoToBookmark1 "Go to bookmark 1" [PLAIN Num1] "Return the camera to bookmark 1";
        GoToBookmark2 "Go to bookmark 2" [PLAIN Num2] "Return the camera to bookmark 2";
        GoToBookmark3 "Go to bookmark 3" [PLAIN Num3] "Return the camera to bookmark 3";
        GoToBookmark4 "Go to bookmark 4" [PLAIN Num4] "Return the camera to bookmark 4";
        SetBookmark1 "Set bookmark 1" [COMMAND Num1] "Remember the camera as bookmark 1";
        SetBookmark2 "Set bookmark 2" [COMMAND Num2] "Remember the camera as bookmark 2";
        SetBookmark3 "Set bookmark 3" [COMMAND Num3] "Remember the camera as bookmark 3";
        SetBookmark4 "Set bookmark 4" [COMMAND Num4] "Remember the camera as bookmark 4";
    }
    View {
        ToggleSection "Section plane" [PLAIN C] "Cut the level open to see inside";
        ToggleFloorPlan "Floor plan" [ALT C] "Look down on the level, cut through its rooms or through the selection";
        ToggleXRay "X-ray" [ALT Z] "Turn the level to glass, to see routes and the selection through it";
        PutCameraHere "Put the camera here" [PLAIN I] "Stand at the surface under the pointer. With X-ray, in the first room behind it";
    }
    View {
        ToggleBackFaces "Back faces" [] "Draw the far side of one-sided walls";
        ToggleGrid "Ground grid" [PLAIN G] "Draw the grid at height 0";
        ToggleEdges "Edges" [] "Outline the creases of objects";
        ToggleShadows "Shadows" [] "Let objects cast shadows";
        ToggleLegend "Legend" [] "Say what the colours over the level mean";
    }
    View "Overlays" {
        ToggleSlice "Slice" [] "A movable plane through the flyable space";
        ToggleVoxels "Voxels" [] "The voxels that the agent may not touch";
        ToggleLeaves "Leaves" [] "The nodes that hold 4 × 4 × 4 voxels in 64 bits";
        ToggleNodes "Nodes" [] "The octree's nodes, coloured by layer";
        ToggleLinks "Links" [] "Each node's links to its six neighbours";
        ToggleJoins "Joins between volumes" [] "The links by which paths cross from one volume into another";
        ToggleZones "Zones and seeds" [] "The zones' boxes, and the badges by which they are clicked";
        ToggleTree "Tree" [] "The boxes of the AABB tree that hold the selection, whichever tab is in front";
        ToggleOverlaps "Overlaps" [] "Where objects are in contact, whichever tab is in front";
    }
    View "Flight overlays" {
        ToggleSearch "Search replay" [] "Replay the fast search, or A* over the octree's links";
        ToggleRawPath "Raw path" [] "From face to face of the cells that the search chose";
        ToggleTautPath "Taut path" [] "Pulled tight onto the edges that it bends round";
        ToggleCurve "Flight curve" [] "What is flown, coloured by speed";
        ToggleTrails "Trails" [] "A tail behind each flier of the encounter";
        ToggleTraffic "Traffic" [] "A heat map of where fliers have passed";
        ToggleWaiting "Waiting" [] "A heat map of where fliers have been held up";
    }
    View "Tabs" {
        ShowRoutes "Show routes" [] "Each route's seconds of flight, or why it has no path";
        ShowFlight "Show flight" [] "Play the encounter, or fly a route and see its speed and clearance";
        ShowProblems "Show problems" [] "What is wrong with the level, and its leaks";
        ShowLayers "Show layers" [] "What each layer count of the bake costs, and which is enough";
        ShowChanges "Show changes" [] "How the bake differs from the last export";
        ShowOctree "Show octree" [] "The bake's layers, and one node with its links";
        ShowVoxel "Show voxel" [] "Why the bake made one voxel blocked or free";
        ShowProbe "Show probe" [] "The queries that a game can make of the bake";
        ShowContacts "Show contacts" [] "Objects in collision, and the axes that SAT tries";
        ShowTree "Show AABB tree" [] "The tree of boxes in which collision finds what is near";
    }
    View {
        ToggleOutliner "Outliner" [] "Show the list of all that is in the level";
        ToggleInspector "Inspector" [] "Show the numbers of the selection";
        ToggleDock "Bottom panel" [COMMAND J] "Show routes, problems and the other tabs";
        ToggleTheme "Light theme" [] "Switch between the dark and the light theme";
    }
    Navigation {
        Generate "Generate" [PLAIN F5, COMMAND B] "Bake the octree and answer the routes";
        CancelGenerate "Cancel generating" [SHIFT F5] "Stop the bake in progress";
        ToggleLive "Live" [PLAIN L] "Bake again after every change";
    }
    Navigation {
        ToggleGate "Open or shut gate" [PLAIN O] "Open or shut the selected gates. Routes follow with no new bake";
        OpenGates "Open all gates" [] "Let agents through every gate";
        ShutGates "Shut all gates" [] "Stop agents at every gate";
    }
    Navigation {
        ToggleInsideOnly "Inside only" [] "Drop the void round an interior: the space that sees mostly the backs of faces";
        TraceLeaks "Trace leaks" [] "Find the gaps through which an agent can fly out behind the scenes";
        ToggleTraps "Traps" [] "Show the space that a craft can enter and not leave, as it has no room to turn";
    }
    Navigation {
        ExplainRoute "Why is there no path?" [] "Fly to what stops the selected route, and say what would mend it";
    }
    Navigation {
        Play "Play or pause" [PLAIN P] "Play the squads and all that moves, or else the selected route. The level stays as it is";
        StepPlay "Step once" [PLAIN Period] "Pause, a sixtieth of a second on";
        StopPlay "Stop playing" [] "Put everything back where the level has it";
        FlyPlayer "Fly the player" [SHIFT P] "Play, and fly the player with the keys and the mouse";
        PlayRoute "Play route" [] "Fly one flier along the route";
    }
    Help {
        Palette "Command palette" [COMMAND P, COMMAND_SHIFT P] "Find any command by name";
        Shortcuts "Keyboard and mouse" [PLAIN F1] "List every shortcut";
    }
}

impl Action {
    pub fn label(self) -> &'static str {
        self.description().label
    }

    pub fn help(self) -> &'static str {
        self.description().help
    }

    pub fn category(self) -> Category {
        self.description().category
    }

    /// The menu that lists it: "View › Overlays".
    pub fn place(self) -> String {
        let run = Self::RUNS.iter().find(|run| run.actions.contains(&self));
        match run.and_then(|run| run.submenu) {
            Some(submenu) => format!("{} › {submenu}", self.category().label()),
            None => self.category().label().to_owned(),
        }
    }

    /// The first shortcut as this system writes it, or nothing.
    pub fn shortcut_text(self, context: &egui::Context) -> String {
        let first = self.description().shortcuts.first();
        first.map_or_else(String::new, |shortcut| {
            let text = context.format_shortcut(shortcut);
            text.replace("OpenBracket", "[").replace("CloseBracket", "]")
        })
    }

    pub fn icon(self) -> Option<Icon> {
        Some(match self {
            Self::New => Icon::File,
            Self::Open => Icon::Folder,
            Self::Import => Icon::Mesh,
            Self::Export | Self::ExportAgain => Icon::Export,
            Self::Undo => Icon::Undo,
            Self::Redo => Icon::Redo,
            Self::Search | Self::Palette => Icon::Search,
            Self::Group => Icon::Folder,
            Self::Hide => Icon::EyeClosed,
            Self::ShowAll => Icon::Eye,
            Self::Lock => Icon::Locked,
            Self::UnlockAll => Icon::Unlocked,
            Self::AddBox => Icon::Box,
            Self::AddSphere => Icon::Sphere,
            Self::AddCapsule => Icon::Capsule,
            Self::AddCylinder => Icon::Cylinder,
            Self::AddRamp => Icon::Ramp,
            Self::AddStairs => Icon::Stairs,
            Self::AddOpening | Self::MakeOpening => Icon::Door,
            Self::MakeRow => Icon::Row,
            Self::MakeRing => Icon::Ring,
            Self::AddRoom | Self::Hollow => Icon::Room,
            Self::AddVolume | Self::FitVolume => Icon::Volume,
            Self::AddRoute => Icon::Route,
            Self::AddAgent => Icon::Agent,
            Self::AddNoFly => Icon::NoFly,
            Self::AddCost => Icon::Cost,
            Self::AddGate | Self::ToggleGate => Icon::Gate,
            Self::AddSeed => Icon::Seed,
            Self::AddSquad => Icon::Squad,
            Self::AddPlayer => Icon::Player,
            Self::ToolMove => Icon::Move,
            Self::ToolRotate => Icon::Rotate,
            Self::ToolScale => Icon::Scale,
            Self::ToolResize => Icon::Resize,
            Self::ToolDraw => Icon::DrawBox,
            Self::ToolDoor => Icon::Door,
            Self::ToolRuler => Icon::Ruler,
            Self::ToggleSnap | Self::SnapToGrid => Icon::Magnet,
            Self::Play | Self::PlayRoute => Icon::Play,
            Self::StepPlay => Icon::Step,
            Self::StopPlay => Icon::Stop,
            _ => return None,
        })
    }

    /// For each axis, the actions that do each of [`Arrangement::ALL`].
    pub const ARRANGING: [[Self; 5]; 3] = {
        use Action::*;
        [
            [AlignLowX, AlignMiddleX, AlignHighX, DistributeX, MirrorX],
            [AlignLowY, AlignMiddleY, AlignHighY, DistributeY, MirrorY],
            [AlignLowZ, AlignMiddleZ, AlignHighZ, DistributeZ, MirrorZ],
        ]
    };

    /// What it does, and along which axis, if it is one of [`Self::ARRANGING`].
    pub fn arrangement(self) -> Option<(Arrangement, usize)> {
        let place = Self::ARRANGING.as_flattened().iter().position(|&action| action == self)?;
        Some((Arrangement::ALL[place % 5], place / 5))
    }

    /// Whether holding the key down does it again and again.
    fn repeats(self) -> bool {
        use Action::*;
        matches!(self, Undo | Redo)
            || matches!(
                self,
                NudgeLeft | NudgeRight | NudgeAway | NudgeNearer | NudgeUp | NudgeDown
            )
    }

    /// Whether the shortcut also works while a text field has the keyboard.
    pub fn works_while_typing(self) -> bool {
        self.category() == Category::File || matches!(self, Self::Generate | Self::Palette)
    }

    /// The action whose shortcut this event is.
    pub fn for_event(event: &Event) -> Option<Self> {
        let Event::Key { key, physical_key, pressed: true, repeat, modifiers } = *event else {
            return None;
        };
        // On some layouts the digit row gives digits only with Shift.
        let digit = physical_key.filter(|key| key.name().parse::<u8>().is_ok());
        let find = |key: Key| {
            Self::ALL.iter().copied().find(|action| {
                let mut shortcuts = action.description().shortcuts.iter();
                shortcuts.any(|it| it.logical_key == key && modifiers.matches_exact(it.modifiers))
            })
        };
        let action = find(key).or_else(|| find(digit?))?;
        (!repeat || action.repeats()).then_some(action)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shortcut_reaches_its_own_action() {
        for &action in Action::ALL {
            for shortcut in action.description().shortcuts {
                let event = Event::Key {
                    key: shortcut.logical_key,
                    physical_key: None,
                    pressed: true,
                    repeat: false,
                    modifiers: shortcut.modifiers,
                };
                assert_eq!(Action::for_event(&event), Some(action));
            }
        }
    }
}
