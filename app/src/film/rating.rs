//! The shopper's own stars, and everyone's.

use leptos::prelude::*;
use reelgraph_api::Stars;

use crate::{
    language::{fill, texts},
    session::Visit,
};

/// Ten radio buttons, each drawn as half a star, so arrow keys and screen readers work as usual.
#[component]
pub fn StarPicker(stars: Signal<Option<Stars>>, choose: Callback<Option<Stars>>) -> impl IntoView {
    let (t, visit) = (texts(), Visit::get());
    let half = move |value: Stars| {
        let checked = move || stars.get() == Some(value);
        let lit = move || stars.get() >= Some(value);
        view! {
            <input
                type="radio"
                name="stars"
                aria-label=fill(t.stars_of_five, &[&value])
                class:lit=lit
                checked=checked
                prop:checked=checked
                on:change=move |_| choose.run(Some(value))
            />
        }
    };
    let remove = move || view! { <button class="link" on:click=move |_| choose.run(None)>{t.remove_rating}</button> };
    view! {
        <fieldset class="star-picker" disabled=move || visit.is_waiting()>
            <legend>{t.your_rating}</legend>
            <div class="stars">{Stars::all().map(half).collect_view()}</div>
            {move || stars.get().map(|_| remove())}
        </fieldset>
    }
}

/// `counts` runs from half a star to five.
#[component]
pub fn Histogram(counts: Signal<Vec<u32>>) -> impl IntoView {
    let t = texts();
    move || {
        let counts: Vec<_> = Stars::all().zip(counts.get()).collect();
        let total: u32 = counts.iter().map(|(_, count)| count).sum();
        let Some(most) = counts
            .iter()
            .map(|&(_, count)| f64::from(count))
            .reduce(f64::max)
            .filter(|_| total > 0)
        else {
            return view! { <p class="count">{t.not_rated_yet}</p> }.into_any();
        };
        let average =
            counts.iter().map(|&(stars, count)| f64::from(stars) * f64::from(count)).sum::<f64>()
                / f64::from(total);
        let bar = |&(stars, count): &(Stars, u32)| {
            let height = 1.5 + 42.5 * f64::from(count) / most;
            view! { <rect x=u32::from(stars.halves() - 1) * 15 y=44.0 - height width="13" height=height rx="1.5" /> }
        };
        let said = counts
            .iter()
            .map(|(stars, count)| format!("{stars}★ {count}"))
            .collect::<Vec<_>>()
            .join(", ");
        view! {
            <div class="histogram">
                <p><strong>{format!("{average:.1}")}</strong><span>{t.rating_count(total)}</span></p>
                <div>
                    <svg viewBox="0 0 148 44" role="img" aria-label=said>{counts.iter().map(bar).collect_view()}</svg>
                    <p aria-hidden="true"><span>"½★"</span><span>"5★"</span></p>
                </div>
            </div>
        }
        .into_any()
    }
}
