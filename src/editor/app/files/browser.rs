//! A file dialog inside the window, for systems that offer none.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Key, Rect, ScrollArea, TextEdit, Ui, vec2};
use voxwing_authoring::FileError;
use voxwing_authoring::files::paths;

use super::picker::{Choice, Purpose};
use crate::editor::dialogs;
use crate::editor::icons::Icon;
use crate::editor::task::Task;
use crate::editor::theme::{Palette, RADIUS, ROW_HEIGHT};
use crate::editor::widgets;

struct Entry {
    path: PathBuf,
    name: String,
    /// `None` for a folder.
    bytes: Option<u64>,
}

/// What a path turned out to be.
enum Found {
    Folder(PathBuf, Vec<Entry>),
    File(Choice),
}

pub struct Browser {
    pub purpose: Purpose,
    folder: PathBuf,
    entries: Vec<Entry>,
    /// A name in the folder, or any path.
    typed: String,
    /// Whether `typed` is to be selected, so that typing replaces it.
    select_typed: bool,
    /// Whether the path being looked at is the one typed.
    looks_at_typed: bool,
    looking: Task<Found>,
    error: Option<String>,
}

impl Browser {
    pub fn new(context: &egui::Context, purpose: Purpose, folder: PathBuf, typed: String) -> Self {
        let mut browser = Self {
            purpose,
            folder: folder.clone(),
            entries: Vec::new(),
            typed,
            select_typed: true,
            looks_at_typed: false,
            looking: Task::default(),
            error: None,
        };
        browser.look(context, folder);
        browser
    }

    fn look(&mut self, context: &egui::Context, path: PathBuf) {
        let purpose = self.purpose.clone();
        self.looks_at_typed = false;
        self.looking.start(context, move || look(&purpose, path));
    }

    /// Returns the choice, once one is made.
    pub fn show(&mut self, context: &egui::Context) -> Option<Choice> {
        match self.looking.take() {
            Some(Ok(Found::File(choice))) => return Some(choice),
            Some(Ok(Found::Folder(folder, entries))) => {
                (self.folder, self.entries, self.error) = (folder, entries, None);
                if self.looks_at_typed {
                    self.typed.clear();
                }
            }
            Some(Err(error)) => self.error = Some(error.to_string()),
            None => {}
        }
        let (title, verb) = self.purpose.words();
        let modal = dialogs::modal(context, title, 580.0, |ui| {
            dialogs::title(ui, title);
            self.show_place(ui);
            self.show_entries(ui);
            let entered = self.show_name(ui);
            if let Some(error) = &self.error {
                ui.colored_label(Palette::of(context).error, error);
            }
            widgets::button_row(ui, |ui| {
                if widgets::primary_button(ui, verb).clicked() || entered {
                    self.submit(context);
                }
                widgets::secondary_button(ui, "Cancel").clicked()
            })
        });
        (modal.inner || dialogs::take_key(context, Key::Escape)).then_some(Choice::Cancelled)
    }

    fn submit(&mut self, context: &egui::Context) {
        // File managers copy a path with quotes round it.
        let typed = self.typed.trim().trim_matches(['"', '\'']);
        let path = match (Path::new(typed).strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.folder.join(typed),
        };
        self.look(context, path);
        self.looks_at_typed = true;
    }

    fn show_place(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let up = widgets::icon_button(ui, Icon::Up, "Up one folder", false);
            let parent = self.folder.parent().filter(|_| up.clicked()).map(Path::to_owned);
            let home = std::env::home_dir().filter(|_| ui.button("Home").clicked());
            if let Some(folder) = parent.or(home) {
                self.look(ui.ctx(), folder);
            }
            ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
        });
    }

    fn show_entries(&mut self, ui: &mut Ui) {
        let palette = Palette::of(ui.ctx());
        let height = (ui.ctx().content_rect().height() - 260.0).clamp(120.0, 300.0);
        let mut entered = None;
        let rows = |ui: &mut Ui, range: std::ops::Range<usize>| {
            for entry in &self.entries[range] {
                let row = widgets::list_row(ui, &entry.name, entry.name == self.typed);
                let (icon, colour, note) = match entry.bytes {
                    None => (Icon::Folder, palette.accent, String::new()),
                    Some(bytes) => {
                        let kilobytes = widgets::grouped(bytes.div_ceil(1000) as usize);
                        (Icon::File, palette.text_weak, format!("{kilobytes} kB"))
                    }
                };
                widgets::paint_icon(ui, row.rect.left_center() + vec2(14.0, 0.0), icon, colour);
                let end = widgets::paint_note(ui, row.rect, &note) - 8.0;
                let text = Rect::from_x_y_ranges(row.rect.left() + 28.0..=end, row.rect.y_range());
                widgets::paint_text(ui, text, &entry.name, palette.text);
                if row.double_clicked() {
                    entered = Some(entry.path.clone());
                } else if row.clicked()
                    && (entry.bytes.is_some() || self.purpose.writes().is_none())
                {
                    self.typed.clone_from(&entry.name);
                    self.select_typed = true;
                }
            }
            if self.entries.is_empty() && !self.looking.is_running() {
                widgets::empty_state(ui, "No folders here, and no files of this kind");
            }
        };
        egui::Frame::new().fill(palette.sunken).corner_radius(RADIUS).inner_margin(4).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let area = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
                let area = area.min_scrolled_height(height).max_height(height);
                area.show_rows(ui, ROW_HEIGHT, self.entries.len(), rows);
            },
        );
        if let Some(path) = entered {
            self.look(ui.ctx(), path);
            self.looks_at_typed = self.purpose.writes().is_none();
        }
    }

    /// Returns whether Enter was pressed.
    fn show_name(&mut self, ui: &mut Ui) -> bool {
        let field = TextEdit::singleline(&mut self.typed).hint_text("A name, or any path");
        let field = field.return_key(None).margin(vec2(6.0, 4.0)).desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("File name");
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if field.has_focus() && std::mem::take(&mut self.select_typed) {
            widgets::select_all(&field, &self.typed);
        }
        field.has_focus() && dialogs::take_key(ui.ctx(), Key::Enter)
    }
}

fn look(purpose: &Purpose, path: PathBuf) -> Result<Found, FileError> {
    if !path.is_dir() {
        match purpose.writes() {
            Some(_) => path
                .parent()
                .unwrap_or(&path)
                .metadata()
                .map_err(|it| FileError::writing(&path, &it)),
            None => path.metadata().map_err(|error| FileError::reading(&path, &error)),
        }?;
        return Ok(Found::File(purpose.completed(paths::absolute(&path))));
    }
    // Taking the folder of something inside it resolves `..`.
    let folder = paths::folder_of(&path.join("_"));
    let listing = folder.read_dir().map_err(|error| {
        let cause = format!("the folder cannot be read: {error}");
        FileError::new(cause, "Check its permissions").in_file(&folder)
    })?;
    let extensions = purpose.extensions();
    let entry = |path: PathBuf| {
        let (name, about) = (super::file_name(&path), path.metadata().ok()?);
        let extension = path.extension().unwrap_or_default();
        let wanted =
            about.is_dir() || extensions.iter().any(|it| extension.eq_ignore_ascii_case(it));
        let bytes = (!about.is_dir()).then_some(about.len());
        (wanted && !name.starts_with('.')).then_some(Entry { path, name, bytes })
    };
    let mut entries: Vec<_> = listing.flatten().filter_map(|it| entry(it.path())).collect();
    entries.sort_by_cached_key(|entry| (entry.bytes.is_some(), entry.name.to_lowercase()));
    Ok(Found::Folder(folder, entries))
}
