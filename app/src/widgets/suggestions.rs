//! The list under a combobox, as the ARIA practices describe it.

use leptos::{ev::KeyboardEvent, prelude::*, task::spawn_local};

pub struct Suggestions<T> {
    /// The listbox's, which must be unique in the page.
    id: StoredValue<String>,
    all: RwSignal<Vec<T>>,
    active: RwSignal<Option<usize>>,
    /// Counts requests and closings. A reply is shown only if none has come since its request.
    latest: StoredValue<u32>,
}

impl<T> Clone for Suggestions<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Suggestions<T> {}

impl<T: Clone + Send + Sync + 'static> Suggestions<T> {
    pub fn new(id: String) -> Self {
        Self {
            id: StoredValue::new(id),
            all: RwSignal::default(),
            active: RwSignal::new(None),
            latest: StoredValue::new(0),
        }
    }

    pub fn close(self) {
        self.latest.update_value(|latest| *latest += 1);
        self.all.try_set(Vec::new());
        self.active.try_set(None);
    }

    pub fn fetch(self, found: impl Future<Output = Vec<T>> + 'static) {
        *self.latest.write_value() += 1;
        self.active.set(None);
        let request = self.latest.get_value();
        spawn_local(async move {
            let found = found.await;
            if self.latest.try_get_value() == Some(request) {
                self.all.set(found);
                self.active.set(None);
            }
        });
    }

    /// The one that the arrow keys have reached.
    pub fn active(self) -> Option<T> {
        self.all.read_untracked().get(self.active.get_untracked()?).cloned()
    }

    /// `reopen` is called for the down arrow when the list is shut.
    pub fn steer(self, event: &KeyboardEvent, reopen: impl Fn()) {
        let last = self.all.read_untracked().len().checked_sub(1);
        match event.key().as_str() {
            // While an input method is composing, the arrows choose among its candidates.
            _ if event.is_composing() => return,
            "ArrowDown" if last.is_none() => reopen(),
            "ArrowDown" => self.active.update(|at| {
                *at = Some(at.map_or(0, |at| at + 1)).filter(|&next| Some(next) <= last)
            }),
            "ArrowUp" => self.active.update(|at| *at = at.map_or(last, |at| at.checked_sub(1))),
            "Escape" if last.is_some() => self.close(),
            _ => return,
        }
        event.prevent_default();
    }

    /// To spread on the input.
    pub fn attributes(self) -> impl leptos::attr::Attribute {
        let id = self.id.get_value();
        view! {
            <{..}
                autocomplete="off"
                role="combobox"
                aria-autocomplete="list"
                aria-controls=id.clone()
                aria-expanded=move || (!self.all.read().is_empty()).to_string()
                aria-activedescendant=move || self.active.get().map(|at| format!("{id}-{at}"))
                on:blur=move |_| self.close()
            />
        }
    }

    pub fn listbox(
        self,
        label: &'static str,
        show: impl Fn(T) -> AnyView + Copy + Send + 'static,
        choose: Callback<T>,
    ) -> AnyView {
        let option = move |(at, suggestion): (usize, T)| {
            let content = show(suggestion.clone());
            view! {
                <li
                    id=format!("{}-{at}", self.id.get_value())
                    role="option"
                    aria-selected=move || (self.active.get() == Some(at)).to_string()
                    on:click=move |_| choose.run(suggestion.clone())
                >
                    {content}
                </li>
            }
        };
        view! {
            <ul
                id=self.id.get_value()
                class="suggestions"
                role="listbox"
                aria-label=label
                hidden=move || self.all.read().is_empty()
                on:mousedown=|event| event.prevent_default()
            >
                {move || self.all.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
        }
        .into_any()
    }
}
