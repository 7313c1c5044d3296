//! Files of path queries: a `.3dscen`, or rows of six numbers however they were typed or exported.

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::Path;

use glam::DVec3;

use crate::FileError;
use crate::files::error::quoted;
use crate::files::{limits, text};

/// A start and a goal, in metres.
pub type Ends = [DVec3; 2];

/// Reads a file of queries.
pub fn load(path: &Path) -> Result<Vec<Ends>, FileError> {
    let is_scenario =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("3dscen"));
    parse(&text::read_bytes(path)?, is_scenario).map_err(|error| error.in_file(path))
}

/// Reads queries from a file's bytes. A scenario is also known by its first line, `version 1`.
pub fn parse(bytes: &[u8], is_scenario: bool) -> Result<Vec<Ends>, FileError> {
    let text = text::decode_leniently(bytes);
    limits::ROWS.check_bytes(&text, b'\n')?;
    let mut rows = numbered_rows(&text).filter(|(_, row)| !is_blank(row)).peekable();
    let is_scenario = is_scenario || rows.peek().is_some_and(|(_, row)| is_version(row));
    let mut headings = Vec::new();
    while let Some((_, heading)) = rows.next_if(|(_, row)| is_comment(row) || !is_data(row)) {
        headings.push(heading);
    }
    let Some(&(_, first)) = rows.peek() else {
        if is_scenario
            || headings.iter().all(|row| {
                is_comment(row) || Separator::ALL.iter().any(|s| named_columns(row, *s).is_some())
            })
        {
            return Ok(Vec::new());
        }
        return Err(FileError::new("there are no queries in this file", REMEDY));
    };
    let separator = Separator::of(first);
    let header_with = |separator: Separator| {
        Some((separator, headings.iter().rev().find_map(|row| named_columns(row, separator))?))
    };
    // A name in the first row may hold what looks like another separator.
    let symbols = Separator::ALL.into_iter().filter(|it| matches!(it, Separator::Symbol(_)));
    let mut others =
        symbols.filter(|it| it.cells(first).into_iter().filter(|it| is_number(it)).count() >= 6);
    let header = header_with(separator).or_else(|| others.find_map(header_with));
    let separator = header.map_or(separator, |(separator, _)| separator);
    let layout = match header {
        Some((_, columns)) => Layout::Named(separator, columns),
        None if is_scenario => Layout::Scenario,
        None => Layout::Plain,
    };
    // Files that were joined repeat their headings.
    let headings = BTreeSet::from_iter(headings);
    // In a scenario `x y z` is a voxel, and means its centre.
    let offset = if is_scenario { 0.5 } else { 0.0 };
    let mut rows: Vec<_> =
        rows.filter(|(_, row)| !is_comment(row) && !headings.contains(row)).collect();
    while rows.pop_if(|(_, row)| is_total(row, separator)).is_some() {}
    rows.into_iter()
        .map(|(line, row)| {
            layout.read(row).map(|ends| ends.map(|end| end + offset)).map_err(|e| e.at_line(line))
        })
        .collect()
}

const REMEDY: &str = "Write each query as six numbers: the start's x, y and z, then the goal's";

/// Each row with the line on which it starts. A line break in a quoted cell does not end a row.
fn numbered_rows(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut next_line) = (Some(text), 1);
    std::iter::from_fn(move || {
        let text = rest?;
        let is_note = text.starts_with("# ") || text.starts_with("//");
        let end = if is_note { text.find('\n') } else { find_unquoted(text, |c| c == '\n') };
        let (line, row) = (next_line, &text[..end.unwrap_or(text.len())]);
        rest = end.map(|end| &text[end + 1..]);
        next_line += 1 + row.matches('\n').count();
        Some((line, row))
    })
}

/// The first `wanted` character that is not in a quoted cell. A quote that does not stand at both
/// ends of a cell, as in `6" pipe`, is an ordinary character, and so never swallows a row.
fn find_unquoted(text: &str, wanted: impl Fn(char) -> bool) -> Option<usize> {
    let is_border = |c: Option<char>| c.is_none_or(|c| c.is_whitespace() || ",;|()[]".contains(c));
    let quoted_length = |cell: &str| {
        let mut length = 0;
        // A quote inside the cell is doubled, which looks like two quoted cells end to end.
        while let Some(inside) = cell[length..].strip_prefix('"') {
            length += inside.find('"')? + 2;
        }
        is_border(cell[length..].chars().next()).then_some(length)
    };
    let mut at = 0;
    loop {
        at += text[at..].find(|c| c == '"' || wanted(c))?;
        if !text[at..].starts_with('"') {
            return Some(at);
        }
        let starts_cell = is_border(text[..at].chars().next_back());
        at += starts_cell.then(|| quoted_length(&text[at..])).flatten().unwrap_or(1);
    }
}

/// Whether a row is labelled as spreadsheets label the sums under a table.
fn is_total(row: &str, separator: Separator) -> bool {
    const LABELS: &str = "total,totals,grand total,subtotal,sum,average,summe,gesamt,ergebnis,\
                          totale,totaal,suma,итог,итого,合計,合计,总计,汇总,集計,합계";
    let label = separator.cells(row).into_iter().find(|cell| !cell.is_empty() && !is_number(cell));
    let label = label.unwrap_or("").trim_end_matches(':').to_lowercase();
    LABELS.split(',').any(|known| known == label)
}

fn is_blank(row: &str) -> bool {
    row.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '|' | '`'))
}

fn is_comment(row: &str) -> bool {
    let row = row.trim_start();
    let starts_with_error = || is_error(Separator::Any.cells(row)[0]) && is_data(row);
    row.starts_with("//") || (row.starts_with('#') && !starts_with_error())
}

/// What a spreadsheet writes where it has no number, such as `#N/A` or `#DIV/0!`, in any language.
fn is_error(cell: &str) -> bool {
    let name = cell.strip_prefix('#').unwrap_or("").trim_start_matches(['¡', '¿']);
    cell.starts_with("###") || (name.starts_with(char::is_uppercase) && name == name.to_uppercase())
}

fn is_version(row: &str) -> bool {
    matches!(Separator::Any.cells(row)[..], [word, version] if word.eq_ignore_ascii_case("version") && is_number(version))
}

/// Whether a row is meant as a query, even a mistyped one, and so must not be skipped as a title.
fn is_data(row: &str) -> bool {
    let cells = Separator::Any.cells(row);
    let numbers = cells.iter().filter(|cell| is_number(cell) || is_error(cell)).count();
    numbers >= 6 || (numbers >= 3 && 2 * numbers > cells.len())
}

/// Where in a row the six numbers are.
enum Layout {
    /// They are all that it holds.
    Plain,
    /// They come first, before the optimal length and its ratio.
    Scenario,
    /// A header says, so other columns may lie among them.
    Named(Separator, [usize; 6]),
}

impl Layout {
    fn read(&self, row: &str) -> Result<Ends, FileError> {
        let (separator, mut cells): (_, Vec<_>) = match *self {
            // Another column may hold a name such as `room #3`.
            Self::Named(separator, columns) => {
                let cells = separator.cells(row);
                (separator, columns.map(|i| without_comment(cells.get(i).unwrap_or(&""))).into())
            }
            Self::Plain | Self::Scenario => {
                let row = without_comment(row);
                let separator = Separator::of(row);
                (separator, separator.cells(row).into_iter().filter(|it| !it.is_empty()).collect())
            }
        };
        if matches!(self, Self::Scenario) {
            cells.truncate(6);
        }
        if cells.len() != 6 {
            let remedy = format!(
                "{REMEDY}; with other columns, add a header that names those `sx sy sz gx gy gz`"
            );
            return Err(FileError::new(
                format!("a query has six values, and this row has {}", cells.len()),
                remedy,
            ));
        }
        let has_decimal_comma = cells.iter().any(|cell| cell.contains(','));
        let numbers = cells.iter().map(|cell| coordinate(cell, separator, has_decimal_comma));
        let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
        Ok([DVec3::from_slice(&numbers[..3]), DVec3::from_slice(&numbers[3..])])
    }
}

fn without_comment(text: &str) -> &str {
    text.split_once(" #").map_or(text, |(before, _)| before.trim_end())
}

#[derive(Clone, Copy, PartialEq)]
enum Separator {
    Symbol(char),
    Space,
    /// A mixture, as in `1,2,3 4,5,6`.
    Any,
}

impl Separator {
    const ALL: [Self; 6] = [
        Self::Symbol(';'),
        Self::Symbol('\t'),
        Self::Symbol(','),
        Self::Symbol('|'),
        Self::Space,
        Self::Any,
    ];

    /// The first that cuts six numbers out of `row`; failing that, six values of any kind.
    fn of(row: &str) -> Self {
        let first_with = |wanted: fn(&str) -> bool| {
            Self::ALL.into_iter().find(|separator| {
                separator.cells(row).into_iter().filter(|cell| wanted(cell)).count() >= 6
            })
        };
        // With decimal commas, too few cells between semicolons could pass for six between commas.
        let fallback = if row.contains(';') { Self::Symbol(';') } else { Self::Any };
        match first_with(is_number).or_else(|| first_with(|cell| !cell.is_empty())) {
            Some(Self::Any | Self::Symbol(',')) if row.contains(';') && !row.contains('"') => {
                fallback
            }
            found => found.unwrap_or(fallback),
        }
    }

    /// The cells of a row, without quotes or brackets. Only a symbol can leave one empty.
    fn cells(self, row: &str) -> Vec<&str> {
        let separates = |c: char| match self {
            Self::Symbol(symbol) => c == symbol,
            Self::Space => c.is_whitespace(),
            Self::Any => c.is_whitespace() || matches!(c, ',' | ';' | '|'),
        };
        let mut rest = Some(row);
        let cells = std::iter::from_fn(|| {
            let text = rest?;
            let end = if self == Self::Any {
                text.find(separates)
            } else {
                find_unquoted(text, separates)
            };
            let (cell, after) = text.split_at(end.unwrap_or(text.len()));
            rest = after.strip_prefix(separates);
            Some(unwrapped(cell))
        });
        cells.filter(|cell| matches!(self, Self::Symbol(_)) || !cell.is_empty()).collect()
    }
}

/// A cell without its quotes, or the bracket of a point. Brackets round one number stay, because
/// accounts write a negative so.
fn unwrapped(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\''));
    let inner = cell.trim_matches(|c: char| c.is_whitespace() || "()[]\"'".contains(c));
    if cell.starts_with('(') && cell.ends_with(')') && number(inner).is_some() {
        cell
    } else {
        inner
    }
}

/// A number, which may have a decimal comma or a typographic minus.
fn number(cell: &str) -> Option<f64> {
    cell.parse().ok().or_else(|| cell.replacen(',', ".", 1).replacen('−', "-", 1).parse().ok())
}

/// Whether a cell is meant as one number, even in a form that is refused.
fn is_number(cell: &str) -> bool {
    let is_whole_cell = !cell.starts_with(',') && !cell.ends_with(',');
    is_whole_cell && (number(cell.trim_matches(['(', ')'])).is_some() || grouping(cell).is_some())
}

/// The mark in a number that sets off thousands, or might: `1,200.5`, `1 200`, `1.200`.
fn grouping(cell: &str) -> Option<char> {
    let digits = cell.trim_start_matches(['-', '+', '−']);
    let mark = digits.chars().find(|c| !c.is_ascii_digit())?;
    let mark = Some(mark).filter(|mark| ",.'\u{a0}\u{202f}".contains(*mark))?;
    let decimal = |c: char| c != mark && matches!(c, ',' | '.');
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let (first, rest) = whole.split_once(mark)?;
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(mark).all(|group| group.len() == 3 && is_digits(group));
    (is_grouped && is_digits(fraction)).then_some(mark)
}

fn coordinate(cell: &str, separator: Separator, has_decimal_comma: bool) -> Result<f64, FileError> {
    let refuse =
        |cause: &str, remedy| Err(FileError::new(format!("{} {cause}", quoted(cell)), remedy));
    const PLAINLY: &str = "Write numbers with a decimal point and no thousands separator";
    // Spreadsheets separate by semicolons exactly where the comma is the decimal mark.
    let is_doubtful = match grouping(cell) {
        Some(',') => separator != Separator::Symbol(';'),
        Some('.') => has_decimal_comma,
        _ => false,
    };
    match number(cell).filter(|number| number.is_finite()) {
        Some(_) if is_doubtful => refuse("could mean decimals or thousands", PLAINLY),
        Some(number) => Ok(number),
        None if cell.is_empty() => Err(FileError::new("a coordinate is missing", REMEDY)),
        None if grouping(cell).is_some() => refuse("has a thousands separator", PLAINLY),
        None if cell.starts_with('(') => refuse(
            "is in brackets, which may mean a negative",
            "Write it with a minus sign or bare",
        ),
        None => refuse("is not a finite number", "Write it like `2` or `-0.5`, with no unit"),
    }
}

/// The columns of a header that names all six coordinates, as `sx`, `Start X`, `to_y` or `z2` do.
fn named_columns(header: &str, separator: Separator) -> Option<[usize; 6]> {
    const ENDS: [&[&str]; 2] = [
        &["s", "start", "from", "source", "src", "origin", "a", "1"],
        &["g", "goal", "to", "target", "dst", "destination", "end", "e", "b", "2"],
    ];
    let simplified = |cell: &str| -> String {
        let without_unit = cell.split(['(', '[']).next().unwrap_or(cell);
        without_unit.to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect()
    };
    let header = header.trim_start_matches(['#', '/']);
    let names: Vec<String> = separator.cells(header).into_iter().map(simplified).collect();
    let mut columns = [0; 6];
    for (index, column) in columns.iter_mut().enumerate() {
        let axis = ['x', 'y', 'z'][index % 3];
        *column = names.iter().position(|name| {
            let ends = [name.strip_suffix(axis), name.strip_prefix(axis)];
            ends.iter().flatten().any(|end| ENDS[index / 3].contains(end))
        })?;
    }
    Some(columns)
}
