//! An import in words.

use std::fmt::Write;

use super::plan::{Changes, Plan};

const LINES_NAMED: usize = 20;

impl Plan {
    pub fn report(&self, dry_run: bool) -> String {
        let mut report = match (dry_run, self.changes_nothing()) {
            (true, _) => "This was a dry run, and nothing was written.".to_owned(),
            (false, true) if !self.overridden.is_empty() => "Nothing was changed.".to_owned(),
            (false, true) => "The store has all of this already.".to_owned(),
            (false, false) => format!("Imported {}.", self.source.name),
        };
        let counts =
            |changes: &Changes| [changes.added.len(), changes.updated.len(), changes.unchanged];
        let ratings = &self.ratings;
        for (what, [added, updated, unchanged]) in [
            ("Films", counts(&self.films)),
            ("People and topics", counts(&self.nodes)),
            ("Facts", counts(&self.facts)),
            ("Pictures", [self.pictures.len(), 0, 0]),
            ("Ratings", [ratings.added, ratings.updated, ratings.unchanged]),
        ] {
            if added + updated + unchanged > 0 {
                _ = write!(
                    report,
                    "\n{what}: {added} added, {updated} updated, {unchanged} unchanged"
                );
            }
        }
        for (verb, films) in [("added", &self.films.added), ("updated", &self.films.updated)] {
            let mut lines: Vec<_> =
                films.iter().filter_map(|film| self.files.lines.get(film).copied()).collect();
            lines.sort_unstable();
            if !lines.is_empty() {
                _ = write!(report, "\nLines of the films that are {verb}: {}", spans(&lines));
            }
        }
        if !self.overridden.is_empty() {
            _ = write!(
                report,
                "\nKept as admins set them: {}. A film's form can release each.",
                self.overridden.len()
            );
            self.overridden
                .iter()
                .take(LINES_NAMED)
                .for_each(|kept| _ = write!(report, "\n  {kept}"));
        }
        self.files.notes.iter().for_each(|note| _ = write!(report, "\n{note}"));
        let rejected = &self.files.rejected;
        if rejected.count > 0 {
            _ = write!(report, "\nRejected rows: {}", rejected.count);
            rejected.first.iter().for_each(|error| _ = write!(report, "\n  {error}"));
        }
        if rejected.count > rejected.first.len() {
            _ = write!(report, "\n  and {} more", rejected.count - rejected.first.len());
        }
        report
    }
}

/// `2–5, 9`
fn spans(lines: &[u64]) -> String {
    let span = |run: &[u64]| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    };
    let mut spans: Vec<_> =
        lines.chunk_by(|a, b| a + 1 == *b).map(span).take(LINES_NAMED + 1).collect();
    spans.iter_mut().skip(LINES_NAMED).for_each(|rest| *rest = "and more".to_owned());
    spans.join(", ")
}
