//! A film's credits and facts, grouped by relation.

use leptos::prelude::*;
use reelgraph_api::{CreditDraft, Schema, USUAL_RELATIONS, Vertex};
use reelgraph_app::language::{fill, texts};

use crate::{
    parts::{Picker, Select},
    words::translator,
};

/// Also gives a callback that adds a name which was typed and not yet added, so that saving does
/// not lose it.
pub fn credit_editor(
    credits: RwSignal<Vec<CreditDraft>>,
    schema: &Schema,
) -> (AnyView, Callback<()>) {
    let (t, texts) = (translator(), texts());
    let mut relations: Vec<(String, String)> =
        USUAL_RELATIONS.iter().map(|&(name, kind)| (name.to_owned(), kind.to_owned())).collect();
    let others = schema
        .relations
        .iter()
        .filter(|relation| !USUAL_RELATIONS.iter().any(|usual| usual.0 == relation.name));
    relations.extend(others.map(|relation| (relation.name.clone(), relation.kind.clone())));
    let options = relations.iter().map(|(name, _)| (name.clone(), texts.term(name))).collect();
    let (relation, typed, relations) = (
        RwSignal::new(relations[0].0.clone()),
        RwSignal::new(String::new()),
        StoredValue::new(relations),
    );
    let kind = Signal::derive(move || {
        relations
            .read_value()
            .iter()
            .find(|(name, _)| *name == relation.get())
            .map(|(_, kind)| kind.clone())
    });

    let add = move |name: String, id: String| {
        let credit = CreditDraft {
            relation: relation.get_untracked(),
            name,
            node: (!id.is_empty()).then(|| id.into()),
        };
        if !credit.name.is_empty() && !credits.read_untracked().contains(&credit) {
            credits.write().push(credit);
        }
        typed.set(String::new());
    };
    let add_typed =
        Callback::new(move |()| add(typed.get_untracked().trim().to_owned(), String::new()));
    let chip = move |(at, credit): (usize, &CreditDraft), earlier: Option<usize>| {
        let (name, role) = (credit.name.clone(), texts.term(&credit.relation));
        let promote = earlier.map(|earlier| {
            view! { <button type="button" data-repeats="" aria-label=fill(t("Bill {} earlier"), &[&name]) on:click=move |_| credits.write().swap(earlier, at)>"‹"</button> }
        });
        view! {
            <li class="chip">
                {promote}
                {name.clone()}
                <button type="button" aria-label=fill(t("Remove {} as {}"), &[&name, &role]) on:click=move |_| _ = credits.write().remove(at)>"×"</button>
            </li>
        }
    };
    let groups = move || {
        let all = credits.get();
        let group = |(name, _): &(String, String)| {
            let own: Vec<_> =
                all.iter().enumerate().filter(|(_, credit)| credit.relation == *name).collect();
            let earlier = [None].into_iter().chain(own.iter().map(|&(at, _)| Some(at)));
            let chips: Vec<_> =
                own.iter().zip(earlier).map(|(&credit, earlier)| chip(credit, earlier)).collect();
            (!chips.is_empty()).then(|| view! { <div><dt>{texts.term(name)}</dt><dd><ul class="chips">{chips}</ul></dd></div> })
        };
        relations.read_value().iter().filter_map(group).collect_view()
    };
    let editor = view! {
        <div class="credit-editor">
            <h2>{t("Credits and facts")}</h2>
            <dl>{groups}</dl>
            <div class="row">
                <Select label=t("Relation") value=relation options />
                <Picker id="credit" label=t("Name") kind typed new_names=true choose=Callback::new(move |found: Vertex| add(found.name, found.id)) />
                <button type="button" class="button" on:click=move |_| add_typed.run(())>{t("Add")}</button>
            </div>
        </div>
    };
    (editor.into_any(), add_typed)
}
