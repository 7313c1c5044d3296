//! Common slips in a command line, of which the parser's own message would miss the point.

use std::path::Path;

use clap::CommandFactory;
use voxwing_authoring::files::error::{quoted, suggest};

/// What is wrong with the process's arguments, if it is a slip that is known here.
pub fn explain() -> Option<String> {
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let words: Vec<String> = words.collect();
    misspelt_command(words.first()?).or_else(|| point_with_spaces(&words))
}

fn misspelt_command(word: &str) -> Option<String> {
    let (program, file) = (super::Arguments::command(), Path::new(word));
    let is_known = word == "help" || program.find_subcommand(word).is_some();
    if is_known || word.starts_with('-') || file.extension().is_some() || file.exists() {
        return None;
    }
    let commands = program.get_subcommands().filter(|command| !command.is_hide_set());
    let remedy = suggest(word, commands.map(clap::Command::get_name));
    Some(format!("{}: there is no such file or command. {remedy}", quoted(word)))
}

fn point_with_spaces(words: &[String]) -> Option<String> {
    words.windows(4).find_map(|words| {
        let parts: Vec<&str> = words[1..].iter().map(|word| word.trim_matches(',')).collect();
        let is_point =
            words[0].starts_with("--") && parts.iter().all(|it| it.parse::<f64>().is_ok());
        is_point.then(|| {
            format!("a point has commas and no spaces. Write `{} {}`.", words[0], parts.join(","))
        })
    })
}
