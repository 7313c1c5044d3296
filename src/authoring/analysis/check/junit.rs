//! A report as JUnit XML, which build servers show as a list of tests.

use std::path::Path;

use super::Report;

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Passed,
    Failed,
    /// It could not be tested at all.
    Error,
}

impl Outcome {
    fn of(is_ok: bool) -> Self {
        if is_ok { Self::Passed } else { Self::Failed }
    }
}

struct Case {
    name: String,
    seconds: f64,
    outcome: Outcome,
    summary: String,
    details: Vec<String>,
}

impl Report {
    /// One test for each route and tested squad, one for the level's problems, and one for a committed bake.
    /// Too few routes are a failed test.
    pub fn to_junit(&self, level: &Path) -> String {
        let routes = self.routes.iter().map(|check| Case {
            name: check.route.name.clone(),
            seconds: check.duration.as_secs_f64(),
            outcome: Outcome::of(check.is_ok()),
            summary: check.summary(),
            details: check.details(),
        });
        let squads = self.squads.iter().map(|check| Case {
            name: format!("squad {}", check.name),
            seconds: check.duration.as_secs_f64(),
            outcome: Outcome::of(check.is_ok()),
            summary: check.summary(),
            details: check.details(),
        });
        let error = self.problems.iter().find(|problem| problem.is_error);
        let problems = Case {
            name: "(the level has no errors)".into(),
            seconds: 0.0,
            outcome: Outcome::of(error.is_none()),
            summary: error.map_or("no errors".into(), |error| error.line()),
            details: self.problems.iter().map(|problem| problem.line()).collect(),
        };
        let committed = self.committed.iter().map(|committed| Case {
            name: format!("({} is up to date)", committed.file),
            seconds: 0.0,
            outcome: Outcome::of(committed.is_current()),
            summary: committed.summary().into(),
            details: committed.details(),
        });
        let shortage = self.shortage().map(|summary| Case {
            name: "(the level has its routes)".into(),
            seconds: 0.0,
            outcome: Outcome::Failed,
            summary,
            details: Vec::new(),
        });
        let cases: Vec<_> =
            routes.chain(squads).chain(shortage).chain([problems]).chain(committed).collect();
        document(level, &cases)
    }

    /// For a level that could not be checked: one test, in error.
    pub fn junit_for_error(level: &Path, cause: &str) -> String {
        let case = Case {
            name: "(the level can be checked)".into(),
            seconds: 0.0,
            outcome: Outcome::Error,
            summary: cause.to_owned(),
            details: Vec::new(),
        };
        document(level, &[case])
    }
}

fn document(level: &Path, cases: &[Case]) -> String {
    let (suite, class) = (escaped(&level.to_string_lossy()), escaped(&class_name(level)));
    let count = |outcome| cases.iter().filter(|case| case.outcome == outcome).count();
    let (tests, failures, errors) = (cases.len(), count(Outcome::Failed), count(Outcome::Error));
    let seconds: f64 = cases.iter().map(|case| case.seconds).sum();
    let totals =
        format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" time="{seconds:.3}""#);
    let cases: String = cases.iter().map(|case| case.to_xml(&class)).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  \
         <testsuite name=\"{suite}\" {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

/// Build servers take what precedes a dot as a Java package, and would name every level "ron".
fn class_name(level: &Path) -> String {
    let path = level.strip_prefix(".").unwrap_or(level).with_extension("");
    path.to_string_lossy().replace('.', "_")
}

impl Case {
    fn to_xml(&self, class: &str) -> String {
        let lines = [&self.summary].into_iter().chain(&self.details).map(|line| escaped(line));
        let (text, message) = (Vec::from_iter(lines).join("\n"), escaped(&self.summary));
        let body = match self.outcome {
            Outcome::Passed => format!("<system-out>{text}</system-out>"),
            Outcome::Failed => format!("<failure message=\"{message}\">{text}</failure>"),
            Outcome::Error => format!("<error message=\"{message}\">{text}</error>"),
        };
        format!(
            "    <testcase name=\"{}\" classname=\"{class}\" time=\"{:.3}\">\n      {body}\n    </testcase>\n",
            escaped(&self.name),
            self.seconds
        )
    }
}

/// Safe in text and in attributes. What XML 1.0 cannot hold in any form is spelt out.
fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '"' => "&quot;".to_owned(),
        '\t' | '\n' | '\r' => format!("&#{};", u32::from(character)),
        ..' ' | '\u{fffe}' | '\u{ffff}' => character.escape_unicode().to_string(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_stays_text() {
        let escaped = super::escaped("<a b=\"c\">&]]>\n\u{1b}扉");
        assert_eq!(escaped, "&lt;a b=&quot;c&quot;&gt;&amp;]]&gt;&#10;\\u{1b}扉");
    }
}
