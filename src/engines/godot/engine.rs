//! Godot's classes by name, for those that are not bound, and its ways of telling the user.

use std::fmt::Display;
use std::path::PathBuf;

use godot::classes::{ClassDb, Engine};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};

pub fn is_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

/// A new object of one of Godot's own classes.
pub fn create<T: GodotClass>(class: &str) -> Gd<T> {
    ClassDb::singleton().instantiate(class).to()
}

pub fn call<T: Inherits<Object>>(object: &Gd<T>, method: &str, arguments: &[Variant]) -> Variant {
    object.clone().upcast::<Object>().call(method, arguments)
}

/// Calls a singleton such as `EditorInterface`. Where there is none, the result is nil.
pub fn call_singleton(name: &str, method: &str, arguments: &[Variant]) -> Variant {
    let engine = Engine::singleton();
    let singleton = engine.has_singleton(name).then(|| engine.get_singleton(name)).flatten();
    singleton.map(|it| call(&it, method, arguments)).unwrap_or_default()
}

/// The file that a `res://` or `user://` path stands for.
pub fn on_disk(path: &GString) -> PathBuf {
    call_singleton("ProjectSettings", "globalize_path", vslice![*path]).to_string().into()
}

/// Emits once the caller has returned, so that a handler may call, move or free anything.
pub fn emit_later<T: Inherits<Object>>(object: &Gd<T>, signal_and_arguments: &[Variant]) {
    object.clone().upcast::<Object>().call_deferred("emit_signal", signal_and_arguments);
}

pub fn error(node: &Node, message: impl Display) {
    godot::global::push_error(vslice![format!("{}: {message}", node.get_name())]);
    toast(&message, 2);
}

pub fn warning(node: &Node, message: impl Display) {
    godot::global::push_warning(vslice![format!("{}: {message}", node.get_name())]);
}

/// A notice in the editor's corner. Severities run from 0, for news, to 2.
pub fn toast(message: &impl Display, severity: i32) {
    if is_editor()
        && let Ok(toaster) =
            call_singleton("EditorInterface", "get_editor_toaster", &[]).try_to::<Gd<Object>>()
    {
        call(&toaster, "push_toast", vslice![message.to_string(), severity]);
    }
}

/// Has the inspector offer these for a text property.
pub fn suggest(property: &mut PropertyInfo, names: &[String]) {
    property.hint_info.hint = PropertyHint::ENUM_SUGGESTION;
    property.hint_info.hint_string = GString::from(&names.join(","));
}

pub fn strings(texts: impl IntoIterator<Item = impl AsRef<str>>) -> PackedStringArray {
    texts.into_iter().map(|text| GString::from(text.as_ref())).collect()
}

/// Says that a name is not among those that there are.
pub fn no_such(kind: &str, name: &str, names: &[String]) -> String {
    match names {
        [] => format!(
            "The navigation has no {kind}s, so none called \"{name}\". Add it and bake again."
        ),
        _ => format!("The navigation has no {kind} \"{name}\". Choose from: {}.", names.join(", ")),
    }
}
