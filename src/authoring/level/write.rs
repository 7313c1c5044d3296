//! From a [`Level`] to its file's text. `ron` writes each item, and this sets them out one to a
//! line among their comments, so that one edit is one changed line.

use std::borrow::Cow;
use std::path::Path;

use ron::ser::PrettyConfig;
use serde::Serialize;

use super::comments::FieldComments;
use super::{Comments, Item, Level, LevelComments, Object, ron_options};
use crate::files::paths;

/// The first line of a saved level. It tells any RON reader that `Some` is left out.
pub const ENABLE_LINE: &str = "#![enable(implicit_some)]\n";
const INDENT: &str = "    ";

pub(super) fn level(level: &Level, folder: &Path) -> String {
    let mut page = Page { text: ENABLE_LINE.to_owned(), comments: &level.comments };
    page.comment_lines(0, &level.comments.header);
    page.text.push_str("Level(\n");
    page.field("version", &level.version, true);
    page.field("inside_only", &level.inside_only, level.inside_only);
    page.list(level.agents.iter().map(Cow::Borrowed));
    page.list(level.volumes.iter().map(Cow::Borrowed));
    page.list(level.objects.iter().map(|object| seen_from(folder, object)));
    page.list(level.zones.iter().map(Cow::Borrowed));
    page.list(level.seeds.iter().map(Cow::Borrowed));
    page.list(level.routes.iter().map(Cow::Borrowed));
    page.list(level.squads.iter().map(Cow::Borrowed));
    page.list(level.players.iter().map(Cow::Borrowed));
    page.list(level.bookmarks.iter().map(Cow::Borrowed));
    page.comment_lines(1, &level.comments.closing);
    page.text.push_str(")\n");
    page.comment_lines(0, &level.comments.footer);
    page.text
}

/// `object`, with the path of its file as one in `folder` should give it.
fn seen_from<'a>(folder: &Path, object: &'a Object) -> Cow<'a, Object> {
    let mut object = Cow::Borrowed(object);
    if object.shape.path().is_some()
        && let Some(path) = object.to_mut().shape.path_mut()
    {
        *path = paths::relative(folder, path).into();
    }
    object
}

fn one_line(value: &impl Serialize) -> String {
    let spell = |escaped| {
        let style = PrettyConfig::new().compact_structs(true).compact_arrays(true);
        (ron_options().to_string_pretty(value, style.escape_strings(escaped)))
            .expect("RON can spell every value of a level")
    };
    // Escaping also turns apostrophes and the vowel marks of many scripts into codes. So it is
    // kept for an item that has a quote, a backslash or a control character.
    let plain = spell(false);
    let needs_escapes =
        plain.contains("r#\"") || plain.contains(|c: char| c == '\\' || c.is_control());
    if needs_escapes { spell(true) } else { plain }
}

struct Page<'a> {
    text: String,
    comments: &'a LevelComments,
}

impl Page<'_> {
    /// A field that is not `needed` is written only to keep its comments.
    fn field(&mut self, name: &str, value: &impl Serialize, needed: bool) {
        let around = self.comments_of(name).around;
        if needed || !around.is_empty() {
            self.element(1, &around, |page| page.text.extend([name, ": ", &one_line(value)]));
        }
    }

    fn list<'a, T: Item + 'a>(&mut self, items: impl ExactSizeIterator<Item = Cow<'a, T>>) {
        let FieldComments { around, closing } = self.comments_of(T::LIST);
        if items.len() == 0 && around.is_empty() && closing.is_empty() {
            return;
        }
        self.element(1, &around, |page| {
            page.text.extend([T::LIST, ": [\n"]);
            for item in items {
                page.element(2, item.comments(), |page| page.text.push_str(&one_line(&*item)));
            }
            page.comment_lines(2, &closing);
            page.text.extend([INDENT, "]"]);
        });
    }

    fn comments_of(&self, field: &str) -> FieldComments {
        self.comments.fields.get(field).cloned().unwrap_or_default()
    }

    fn element(&mut self, depth: usize, comments: &Comments, body: impl FnOnce(&mut Self)) {
        self.comment_lines(depth, &comments.above);
        self.text.extend(std::iter::repeat_n(INDENT, depth));
        body(self);
        self.text.push(',');
        self.text.extend(comments.beside.iter().flat_map(|comment| [" ", comment]));
        self.text.push('\n');
    }

    fn comment_lines(&mut self, depth: usize, comments: &[String]) {
        for comment in comments {
            let depth = if comment.is_empty() { 0 } else { depth };
            self.text.extend(std::iter::repeat_n(INDENT, depth).chain([comment, "\n"]));
        }
    }
}
