//! Reads the sources, and keeps the top-level modules of each crate depending one way.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A folder of modules, the path by which its crate knows it, and its modules, lowest first. Each
/// may use only those before it.
const LAYERS: &[(&str, &[&str], &str)] = &[
    (
        "src/runtime",
        &[],
        "tolerances limits progress cache primitives tree geometry collision svo space navigation plan \
     crowd format bake",
    ),
    (
        "src/authoring",
        &[],
        "files import level document baking picture analysis flight play export jobs lab",
    ),
    (
        "src/editor",
        &["editor"],
        "console theme icons widgets fields plot task inquiry actions tabs menus notices dialogs \
         viewport settings import tools navigation collision flight explain panels app launch",
    ),
];

#[test]
fn modules_use_only_those_below_them() {
    let mut faults = BTreeSet::new();
    for &(folder, root, order) in LAYERS {
        let order: Vec<_> = order.split_whitespace().collect();
        let rank = |name: &str| order.iter().position(|&it| it == name);
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        let root: Vec<_> = root.iter().map(|&name| name.to_owned()).collect();
        let declared = submodules(&folder);
        let listed: BTreeSet<_> = order.iter().map(|&name| name.to_owned()).collect();
        assert_eq!(declared, listed, "LAYERS must give each module of {folder:?} its place");

        for name in declared {
            for (user, path) in paths_in_module(&folder, [&root[..], &[name]].concat()) {
                let Some([used, ..]) = path.strip_prefix(&root[..]) else { continue };
                // What the root re-exports has no rank of its own.
                let owner = rank(used).or_else(|| rank(&exporter(&folder, &root, used)?));
                if owner > rank(&user[root.len()]) {
                    faults.insert(format!("{} uses {used}", user.join("::")));
                }
            }
        }
    }
    assert!(faults.is_empty(), "these go against the order in LAYERS: {faults:#?}");
}

/// The names from the crate's root down to a module or an item.
type Names = Vec<String>;

fn root_tokens(folder: &Path) -> Vec<TokenTree> {
    let source = fs::read_to_string(folder.join("mod.rs"))
        .or_else(|_| fs::read_to_string(folder.join("lib.rs")));
    source.unwrap().parse::<TokenStream>().unwrap().into_iter().collect()
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

/// Tests may use any module.
fn is_for_tests(module: &str) -> bool {
    matches!(module, "tests" | "testing" | "fuzz")
}

/// The modules that a folder declares with `mod name;`.
fn submodules(folder: &Path) -> BTreeSet<String> {
    let tokens = root_tokens(folder);
    let declared = tokens.array_windows().filter(|[word, _, end]| is(word, "mod") && is(end, ";"));
    declared.map(|[_, name, _]| name.to_string()).filter(|name| !is_for_tests(name)).collect()
}

/// The module from which the root re-exports `item`.
fn exporter(folder: &Path, root: &[String], item: &str) -> Option<String> {
    let tokens = root_tokens(folder);
    let starts = (1..tokens.len()).filter(|&index| is(&tokens[index - 1], "use"));
    let mut paths = starts.flat_map(|start| follow(&tokens[start..], root.to_vec()));
    paths.find(|path| path.last().is_some_and(|last| last == item))?.get(root.len()).cloned()
}

/// Every path that a module and those inside it name, each with the module that names it.
fn paths_in_module(parent_folder: &Path, module: Names) -> Vec<(Names, Names)> {
    let folder = parent_folder.join(module.last().unwrap());
    let (tokens, children) = match fs::read_to_string(folder.with_extension("rs")) {
        Ok(source) => (source.parse::<TokenStream>().unwrap().into_iter().collect(), [].into()),
        Err(_) => (root_tokens(&folder), submodules(&folder)),
    };
    let own = paths_in(&tokens, &module).into_iter().map(|path| (module.clone(), path));
    let inner = |child| paths_in_module(&folder, [&module[..], &[child]].concat());
    own.chain(children.into_iter().flat_map(inner)).collect()
}

/// The paths that begin with `crate` or `super`, as seen from the crate's root.
fn paths_in(tokens: &[TokenTree], module: &[String]) -> Vec<Names> {
    let mut paths = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match (&tokens[..index], token) {
            ([.., word, name], TokenTree::Group(body)) if is(word, "mod") => {
                let (name, body) = (name.to_string(), Vec::from_iter(body.stream()));
                if !is_for_tests(&name) {
                    paths.extend(paths_in(&body, &[module, &[name]].concat()));
                }
            }
            (_, TokenTree::Group(group)) => {
                paths.extend(paths_in(&Vec::from_iter(group.stream()), module));
            }
            // The second `super` of a path was followed with the first.
            ([.., word, _, colon], _) if is(word, "super") && is(colon, ":") => {}
            _ if is(token, "crate") || is(token, "super") => {
                paths.extend(follow(&tokens[index..], module.to_vec()));
            }
            _ => {}
        }
    }
    paths
}

/// Follows the path at the start of `tokens` from `here`. Braces make several of it.
fn follow(tokens: &[TokenTree], mut here: Names) -> Vec<Names> {
    match tokens.first() {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
            let list = Vec::from_iter(group.stream());
            let branches = list.split(|token| is(token, ","));
            return branches.flat_map(|branch| follow(branch, here.clone())).collect();
        }
        Some(TokenTree::Ident(name)) if name == "crate" => here.clear(),
        Some(TokenTree::Ident(name)) if name == "super" => drop(here.pop()),
        Some(TokenTree::Ident(name)) if name == "self" => {}
        Some(TokenTree::Ident(name)) => here.push(name.to_string()),
        _ => return vec![here],
    }
    match &tokens[1..] {
        [first, second, rest @ ..] if is(first, ":") && is(second, ":") => follow(rest, here),
        _ => vec![here],
    }
}

#[test]
fn paths_are_found_however_they_are_written() {
    let source = r#"
        use crate::{a::B, c::{self, D}};
        // crate::in_a_comment
        fn f() { super::super::e::g("crate::in_a_string"); }
        mod inner { use super::super::h; }
        mod tests { use crate::anything; }
    "#;
    let tokens = Vec::from_iter(source.parse::<TokenStream>().unwrap());
    let paths = paths_in(&tokens, &["top".to_owned(), "file".to_owned()]);
    let paths: Vec<_> = paths.iter().map(|path| path.join("::")).collect();
    assert_eq!(paths, ["a::B", "c", "c::D", "e::g", "top::h"]);
}
