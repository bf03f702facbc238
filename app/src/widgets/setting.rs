//! A choice that the page shows at once, and takes back if the server refuses it.

use leptos::{prelude::*, task::spawn_local};
use reelgraph_api::{Client, FilmId, Mark, Problem, Stars};

use crate::session::Visit;

#[derive(Clone, Copy)]
pub struct Setting<T: Send + Sync + 'static> {
    shown: RwSignal<T>,
    saved: StoredValue<T>,
    send: Callback<T>,
}

impl<T: Copy + Send + Sync + 'static> Setting<T> {
    pub fn new<Call: Future<Output = Result<(), Problem>> + 'static>(
        value: T,
        save: impl Fn(Client, T) -> Call + Send + Sync + 'static,
    ) -> Self {
        let (visit, unanswered) = (Visit::get(), StoredValue::new(0));
        let (shown, saved) = (RwSignal::new(value), StoredValue::new(value));
        let send = Callback::new(move |wanted| {
            shown.set(wanted);
            *unanswered.write_value() += 1;
            let call = save(visit.client(), wanted);
            spawn_local(async move {
                match call.await {
                    Ok(()) => _ = saved.try_set_value(wanted),
                    Err(problem) => visit.complain(&problem),
                }
                unanswered.update_value(|count| *count -= 1);
                if unanswered.try_get_value() == Some(0) {
                    shown.set(saved.get_value());
                }
            });
        });
        Self { shown, saved, send }
    }

    pub fn get(self) -> T {
        self.shown.get()
    }

    pub fn set(self, wanted: T) {
        self.send.run(wanted);
    }

    /// For a change that the server makes by itself.
    pub fn becomes(self, value: T) {
        self.shown.set(value);
        self.saved.set_value(value);
    }
}

impl Setting<bool> {
    pub fn mark(mark: Mark, film: FilmId, marked: bool) -> Self {
        Self::new(marked, move |client, wanted| {
            let film = film.clone();
            async move { client.mark(mark, &film, wanted).await }
        })
    }

    pub fn toggle(self) {
        self.set(!self.shown.get_untracked());
    }
}

impl Setting<Option<Stars>> {
    pub fn rating(film: FilmId, stars: Option<Stars>) -> Self {
        Self::new(stars, move |client, stars| {
            let film = film.clone();
            async move { client.rate(&film, stars).await }
        })
    }
}
