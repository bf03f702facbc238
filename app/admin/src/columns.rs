//! The columns of a file that is about to be imported, each with a meaning that can be corrected.

use leptos::prelude::*;
use reelgraph_api::{ColumnGuess, MEANINGS};
use reelgraph_app::language::texts;

use crate::{parts::Select, words::translator};

/// Each guess, with the meaning that is chosen now.
#[derive(Clone, Copy)]
pub struct Columns(RwSignal<Vec<(ColumnGuess, ArcRwSignal<String>)>>);

impl Columns {
    pub fn new() -> Self {
        Self(RwSignal::default())
    }

    /// A correction holds for the same column of the next file, which is mostly the same file mended.
    pub fn show(self, guesses: Vec<ColumnGuess>) {
        let corrected = self.corrected();
        let chosen = |guess: ColumnGuess| {
            let kept =
                corrected.iter().find(|(name, _)| *name == guess.name).map(|(_, meaning)| meaning);
            let meaning = ArcRwSignal::new(kept.unwrap_or(&guess.meaning).clone());
            (guess, meaning)
        };
        self.0.set(guesses.into_iter().map(chosen).collect());
    }

    fn corrected(self) -> Vec<(String, String)> {
        let columns = self
            .0
            .get_untracked()
            .into_iter()
            .map(|(guess, chosen)| (guess, chosen.get_untracked()));
        columns
            .filter(|(guess, chosen)| guess.meaning != *chosen)
            .map(|(guess, chosen)| (guess.name, chosen))
            .collect()
    }

    /// As an import's `columns` option.
    pub fn as_option(self) -> String {
        self.corrected().iter().map(|(name, meaning)| format!("{name}={meaning}\n")).collect()
    }

    pub fn view(self) -> AnyView {
        let (t, texts) = (translator(), texts());
        let column = move |(guess, chosen): (ColumnGuess, ArcRwSignal<String>)| {
            let undecided =
                guess.meaning.is_empty().then(|| (String::new(), t("Choose").to_owned()));
            let meanings = MEANINGS.map(|meaning| (meaning.to_owned(), texts.term(meaning)));
            let options = undecided.into_iter().chain(meanings).collect();
            view! {
                <li>
                    <Select label=guess.name value=chosen.into() options />
                    <small>{guess.samples.join(" · ")}</small>
                </li>
            }
        };
        view! {
            <div class="columns" hidden=move || self.0.read().is_empty()>
                <p>{t("Check what each column holds.")}</p>
                <ul>{move || self.0.get().into_iter().map(column).collect_view()}</ul>
            </div>
        }
        .into_any()
    }
}
