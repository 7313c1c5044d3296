//! The tabs of the bottom panel: one for each question that a designer has, with a page for each way
//! of answering it.

use serde::{Deserialize, Serialize};

use super::actions::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Routes,
    Flight,
    Problems,
    Bake,
    Collision,
}

/// The variants' names are stored in the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Page {
    #[serde(alias = "NoPath")]
    Routes,
    Flight,
    #[serde(alias = "Leaks")]
    Problems,
    Layers,
    Changes,
    Octree,
    Voxel,
    Probe,
    Contacts,
    Tree,
}

/// Each page with its tab, its name there, and the action that brings it forward.
const PAGES: [(Page, Tab, &str, Action); 10] = [
    (Page::Routes, Tab::Routes, "Routes", Action::ShowRoutes),
    (Page::Flight, Tab::Flight, "Flight", Action::ShowFlight),
    (Page::Problems, Tab::Problems, "Problems", Action::ShowProblems),
    (Page::Layers, Tab::Bake, "Layers", Action::ShowLayers),
    (Page::Changes, Tab::Bake, "Changes", Action::ShowChanges),
    (Page::Octree, Tab::Bake, "Octree", Action::ShowOctree),
    (Page::Voxel, Tab::Bake, "Voxel", Action::ShowVoxel),
    (Page::Probe, Tab::Bake, "Probe", Action::ShowProbe),
    (Page::Contacts, Tab::Collision, "Contacts", Action::ShowContacts),
    (Page::Tree, Tab::Collision, "AABB tree", Action::ShowTree),
];

impl Tab {
    pub const ALL: [Self; 5] =
        [Self::Routes, Self::Flight, Self::Problems, Self::Bake, Self::Collision];

    pub fn label(self) -> &'static str {
        self.words().0
    }

    pub fn question(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Routes => ("Routes", "Can it get there, and if not, why?"),
            Self::Flight => ("Flight", "How does it fly?"),
            Self::Problems => ("Problems", "What is wrong with the level?"),
            Self::Bake => ("Bake", "What did Generate make?"),
            Self::Collision => ("Collision", "What touches what?"),
        }
    }

    pub fn pages(self) -> impl Iterator<Item = Page> {
        Page::all().filter(move |page| page.tab() == self)
    }
}

impl Page {
    pub fn all() -> impl Iterator<Item = Self> {
        PAGES.into_iter().map(|(page, ..)| page)
    }

    /// The page that `action` brings forward.
    pub fn shown_by(action: Action) -> Option<Self> {
        Self::all().find(|page| page.action() == action)
    }

    pub fn tab(self) -> Tab {
        PAGES[self as usize].1
    }

    pub fn label(self) -> &'static str {
        PAGES[self as usize].2
    }

    pub fn action(self) -> Action {
        PAGES[self as usize].3
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_the_order_of_the_enum() {
        assert!(Page::all().enumerate().all(|(index, page)| page as usize == index));
    }
}
