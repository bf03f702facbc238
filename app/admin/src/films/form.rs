//! One film's form.

use leptos::prelude::*;
use reelgraph_api::{Code, CreditDraft, EditableFilm, FilmDraft, FilmRevision, Problem, Schema};
use reelgraph_app::{
    history::History,
    language::fill,
    location::{film_link, link},
    session::Visit,
    widgets::Heading,
};

use super::{credits::credit_editor, overrides::overrides_panel, pictures::picture_panels};
use crate::{
    parts::{Area, Check, Input, Panel, Task, amount, whole},
    words::{Translator, translator},
};

/// The texts as typed, in the order of [`texts_of`].
#[derive(Clone, Copy)]
struct Fields {
    texts: [RwSignal<String>; 8],
    withdrawn: RwSignal<bool>,
    credits: RwSignal<Vec<CreditDraft>>,
}

fn texts_of(film: &FilmDraft) -> [String; 8] {
    let number = |number: Option<u16>| number.map(|number| number.to_string()).unwrap_or_default();
    [
        film.title.clone(),
        film.alternative_titles.join("\n"),
        number(film.year),
        number(film.runtime_minutes),
        film.price_cents.to_string().replace('$', ""),
        film.summary.clone().unwrap_or_default(),
        film.trailer_url.clone().unwrap_or_default(),
        film.watch_url.clone().unwrap_or_default(),
    ]
}

impl Fields {
    fn read(self, t: Translator) -> Result<FilmDraft, Problem> {
        let [title, other_titles, year, runtime, price, summary, trailer, watch] =
            self.texts.map(|text| text.get_untracked());
        Ok(FilmDraft {
            title,
            alternative_titles: other_titles.lines().map(str::to_owned).collect(),
            year: whole(t, t("Year"), &year)?,
            runtime_minutes: whole(t, t("Minutes"), &runtime)?,
            price_cents: amount(t, &price)?,
            summary: Some(summary),
            trailer_url: Some(trailer),
            watch_url: Some(watch),
            withdrawn: self.withdrawn.get_untracked(),
            credits: self.credits.get_untracked(),
        })
    }

    fn differ_from(self, film: &FilmDraft) -> bool {
        self.texts.map(|text| text.get()) != texts_of(film)
            || self.withdrawn.get() != film.withdrawn
            || *self.credits.read() != film.credits
    }

    /// Takes `new`'s value for each field that still has `old`'s, as `old_texts` spell it.
    fn update_untouched(self, old_texts: [String; 8], old: &FilmDraft, new: &FilmDraft) {
        fn update<T: PartialEq + Send + Sync + 'static>(field: RwSignal<T>, old: &T, new: T) {
            if *field.read_untracked() == *old {
                field.set(new);
            }
        }
        for ((field, old), new) in self.texts.into_iter().zip(old_texts).zip(texts_of(new)) {
            update(field, &old, new);
        }
        update(self.withdrawn, &old.withdrawn, new.withdrawn);
        update(self.credits, &old.credits, new.credits.clone());
    }
}

pub fn film_form(stored: Option<EditableFilm>, film: FilmDraft, schema: Schema) -> AnyView {
    let (t, task, visit, history) = (translator(), Task::new(), Visit::get(), History::get());
    let fields = Fields {
        texts: texts_of(&film).map(RwSignal::new),
        withdrawn: RwSignal::new(film.withdrawn),
        credits: RwSignal::new(film.credits.clone()),
    };
    // The film as this form last read it. Its version goes back with the next save.
    let base = RwSignal::new(stored.clone());
    let unsaved = Memo::new(move |_| {
        fields.differ_from(base.read().as_ref().map_or(&film, |base| &base.film))
    });
    history.guard(unsaved.into());
    Effect::watch(
        move || unsaved.get(),
        move |&unsaved, _, _| unsaved.then(|| task.clear()),
        false,
    );
    // As any of the panels last saw it.
    let shown = stored.clone().map(RwSignal::new);
    let (credits, add_typed_credit) = credit_editor(fields.credits, &schema);

    let save = move || {
        add_typed_credit.run(());
        task.run(|client| async move {
            let (sent, typed) = (fields.texts.map(|text| text.get_untracked()), fields.read(t)?);
            let Some(old) = base.get_untracked() else {
                let added = client.add_film(&typed).await?;
                visit.notice.set(Some(fill(t("{} is added."), &[&added.film.title])));
                history.replace(&format!("/admin/films/{}", added.id));
                return Ok(String::new());
            };
            match client.revise_film(&old.id, &FilmRevision { version: old.version, film: typed.clone() }).await {
                Ok(saved) => {
                    fields.update_untouched(sent, &typed, &saved.film);
                    shown.inspect(|shown| shown.set(saved.clone()));
                    base.set(Some(saved));
                    Ok(t("Saved.").to_owned())
                }
                Err(problem) if problem.field.as_deref() == Some("version") => {
                    let latest = client.editable_film(&old.id).await?;
                    fields.update_untouched(texts_of(&old.film), &old.film, &latest.film);
                    base.set(Some(latest));
                    Err(Problem::new(
                        Code::Conflict,
                        t("Nothing was saved, as someone else has changed this film. The form now has their changes, except in the fields that you changed. Check it, and save again."),
                    ))
                }
                Err(problem) => Err(problem),
            }
        });
    };
    let [title, other_titles, year, runtime, price, summary, trailer, watch] = fields.texts;
    let inputs = view! {
        <Input label=t("Title") value=title required=true />
        <Area label=t("Other titles, one a line") value=other_titles rows=2 />
        <div class="row">
            <Input label=t("Year") value=year />
            <Input label=t("Minutes") value=runtime />
            <Input label=t("Price in dollars") value=price required=true />
        </div>
        <Area label=t("Synopsis") value=summary rows=5 />
        <Input label=t("Trailer link") value=trailer placeholder="https://" />
        <Input label=t("Watch link, shown to buyers") value=watch placeholder="https://" />
        {credits}
        <Check label=t("Withdrawn: off sale and out of every list, but still in its buyers’ libraries") value=fields.withdrawn />
    };
    let heading =
        stored.as_ref().map_or(t("Add a film").to_owned(), |stored| stored.film.title.clone());
    let links = stored.as_ref().map(|stored| {
        view! {
            <div class="buttons">
                <a class="button" href=film_link(&stored.id)>{t("View in the store")}</a>
                <a class="button" href=link("/admin/graph", &[("node", stored.id.as_str())])>{t("Open in the graph")}</a>
            </div>
        }
    });
    view! {
        <div class="head"><Heading text=heading />{links}</div>
        <div class="sided">
            <div class="panel">{task.form(t("Save"), inputs, save)}</div>
            <div class="panels">{shown.map(|stored| (picture_panels(stored), overrides_panel(stored), deletion(stored.get_untracked())))}</div>
        </div>
    }
    .into_any()
}

fn deletion(film: EditableFilm) -> AnyView {
    let (t, task, visit, history) = (translator(), Task::new(), Visit::get(), History::get());
    let delete = move || {
        let (id, title) = (film.id.clone(), film.film.title.clone());
        if window().confirm_with_message(&fill(t("Delete {}?"), &[&title])) == Ok(true) {
            task.run(|client| async move {
                client.delete_film(&id).await?;
                visit.notice.set(Some(fill(
                    t("{} is deleted. You can undo that under Changes."),
                    &[&title],
                )));
                history.replace("/admin/films");
                Ok(String::new())
            });
        }
    };
    let button = task.button("button danger", t("Delete film"), delete);
    view! {
        <Panel title=t("Delete")>
            <p>{t("Only a film that nobody owns can be deleted. To take any other off sale, withdraw it.")}</p>
            {task.status()}
            {button}
        </Panel>
    }
    .into_any()
}
