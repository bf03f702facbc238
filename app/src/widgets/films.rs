//! Films as cards: in a grid, or on a shelf that scrolls sideways.

use leptos::{html, prelude::*};
use reelgraph_api::{Film, POSTER_WIDTHS, Page};

use super::{Icon, pager};
use crate::{language::texts, location::film_link, session::Visit};

/// The title always stands beside a poster, so the image needs no text of its own.
#[component]
pub fn Poster(
    url: String,
    /// The widest that it is shown, by which the browser picks a size.
    #[prop(default = "176px")]
    sizes: &'static str,
) -> impl IntoView {
    let srcset = POSTER_WIDTHS.map(|width| format!("{url}&w={width} {width}w")).join(", ");
    view! { <img class="poster" loading="lazy" decoding="async" alt="" width="200" height="300" sizes=sizes srcset=srcset src=url /> }
}

/// `note` is a line under the card, such as why it is recommended.
pub fn film_card(film: Film, note: Option<String>) -> AnyView {
    film_card_with(film, note, ().into_any())
}

pub fn film_card_with(film: Film, note: Option<String>, controls: AnyView) -> AnyView {
    let (t, visit, id, price) = (texts(), Visit::get(), film.id.clone(), film.price_cents);
    let withdrawn = film.withdrawn;
    let price = move || match visit.owned.read().contains(&id) {
        true => t.owned.to_owned(),
        false if withdrawn => t.off_sale.to_owned(),
        false => price.to_string(),
    };
    let rating = film
        .rating_average
        .map(|average| view! { <span class="average">{format!("★ {average:.1}")}</span> });
    view! {
        <li class="film-card">
            <a href=film_link(&film.id)>
                <Poster url=film.poster_url />
                <span class="title">{film.title}</span>
            </a>
            <p class="facts">
                {film.year.map(|year| view! { <span>{year}</span> })} {rating}
                <span class="price">{price}</span>
            </p>
            {note.map(|note| view! { <p class="note">{note}</p> })}
            {controls}
        </li>
    }
    .into_any()
}

pub fn film_grid<T>(page: Page<T>, card: impl Fn(T) -> AnyView) -> AnyView {
    let pager = pager(&page);
    view! {
        <ul class="film-grid">{page.items.into_iter().map(card).collect_view()}</ul>
        {pager}
    }
    .into_any()
}

#[component]
pub fn Shelf(
    #[prop(into)] title: String,
    more: Option<String>,
    cards: Vec<AnyView>,
) -> impl IntoView {
    let (t, visit, list) = (texts(), Visit::get(), NodeRef::<html::Ul>::new());
    // Keyboards reach every card with Tab, so these are for pointers only.
    let arrow = move |icon: Icon, label: &'static str, direction: f64| {
        let scroll = move |_| {
            if let Some(list) = list.get() {
                list.scroll_by_with_x_and_y(direction * 0.85 * f64::from(list.client_width()), 0.0);
            }
        };
        view! {
            <button
                class="icon-button"
                tabindex="-1"
                data-repeats=""
                aria-label=label
                disabled=move || visit.is_waiting()
                on:click=scroll
            >
                {icon.view()}
            </button>
        }
    };
    let more = more.map(|href| {
        view! {
            <a class="more" href=href aria-label=format!("{}: {title}", t.see_all)>
                {t.see_all}
            </a>
        }
    });
    view! {
        <section class="shelf">
            <header>
                <h2>{title}</h2>
                {more}
                {arrow(Icon::Left, t.previous, -1.0)}
                {arrow(Icon::Right, t.next, 1.0)}
            </header>
            <ul class="film-row" node_ref=list>{cards}</ul>
        </section>
    }
}
