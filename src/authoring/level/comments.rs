//! Comments from a level file, carried along so that saving writes them back.

use std::collections::BTreeMap;

/// The comments around one item. Each is whole, with its `//` or `/* */`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comments {
    /// The lines before the item; an empty string is a blank line. Comments from within the item
    /// end up here too, because an item is saved as one line.
    pub(super) above: Vec<String>,
    /// Those after the item, on its last line.
    pub(super) beside: Vec<String>,
}

impl Comments {
    /// Whether there is no comment. Blank lines do not count.
    pub fn is_empty(&self) -> bool {
        self.lines().next().is_none()
    }

    /// Each comment, as written.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.above.iter().chain(&self.beside).map(String::as_str).filter(|line| !line.is_empty())
    }
}

/// The comments of a level file that lie outside its items.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LevelComments {
    /// Before `Level(`.
    pub(super) header: Vec<String>,
    /// By name, for the level's fields that have any.
    pub(super) fields: BTreeMap<String, FieldComments>,
    /// Before the last bracket.
    pub(super) closing: Vec<String>,
    /// After it.
    pub(super) footer: Vec<String>,
}

/// The comments of one of the level's own fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct FieldComments {
    pub(super) around: Comments,
    /// After the last item of a list, which is where one that was commented out often sits.
    pub(super) closing: Vec<String>,
}
