//! Fetching what a page shows, and what stands there meanwhile or instead.

use http::StatusCode;
use leptos::prelude::*;
use reelgraph_api::{Client, Code, PageQuery, Problem};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    language::texts,
    location::{set_status, use_parameter},
    session::Visit,
    widgets::{Empty, PageTitle},
};

/// Divides evenly into rows of two, three, four, six and eight.
const PAGE_LENGTH: usize = 48;

pub type Fetched<T> = Resource<Result<T, Problem>>;

/// Calls the API again whenever `key` changes. A slow reply never replaces a newer one.
pub fn fetch<Key, T, Call>(
    key: impl Fn() -> Key + Send + Sync + 'static,
    call: impl Fn(Client, Key) -> Call + Send + Sync + 'static,
) -> Fetched<T>
where
    Key: Clone + PartialEq + Send + Sync + 'static,
    T: Serialize + DeserializeOwned + Send + Sync + 'static,
    Call: Future<Output = Result<T, Problem>> + Send + 'static,
{
    let client = Visit::get().client();
    Resource::new(key, move |key| call(client.clone(), key))
}

/// The page of a list that the URL asks for.
pub fn use_page() -> impl Fn() -> PageQuery + Copy + Send + Sync + 'static {
    let cursor = use_parameter("cursor");
    move || PageQuery { limit: Some(PAGE_LENGTH), cursor: cursor.get() }
}

/// Old content stays up while new loads.
pub fn loaded<T, View>(
    fetched: Fetched<T>,
    show: impl Fn(T) -> View + Copy + Send + Sync + 'static,
) -> AnyView
where
    T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static,
    View: IntoView + 'static,
{
    let content = move || {
        Suspend::new(async move {
            match fetched.await {
                Ok(value) => untrack(|| show(value).into_any()),
                Err(problem) => untrack(|| failed(&problem, move || fetched.refetch())),
            }
        })
    };
    view! { <Transition fallback=Skeleton>{content}</Transition> }.into_any()
}

#[component]
fn Skeleton() -> impl IntoView {
    view! {
        <div class="skeleton film-grid" role="status" aria-label=texts().loading>
            {(0..12).map(|_| view! { <div></div> }).collect_view()}
        </div>
    }
}

fn failed(problem: &Problem, retry: impl Fn() + Send + 'static) -> AnyView {
    let t = texts();
    Visit::get().take_note(problem);
    set_status(problem.code.status());
    match problem.code {
        Code::NotFound => NotFound().into_any(),
        Code::Invalid | Code::Malformed => view! {
            <Empty title=t.bad_link text=problem.detail.clone()>
                <a class="button" href="/films">{t.browse_films}</a>
            </Empty>
        }
        .into_any(),
        _ => view! {
            <Empty title=t.not_loaded text=t.problem(problem)>
                <button class="button" on:click=move |_| retry()>{t.try_again}</button>
            </Empty>
        }
        .into_any(),
    }
}

#[component]
pub fn NotFound() -> impl IntoView {
    let t = texts();
    set_status(StatusCode::NOT_FOUND);
    view! {
        <PageTitle text=t.not_found />
        <div class="empty">
            <h1>{t.not_found}</h1>
            <p>{t.not_found_text}</p>
            <a class="button" href="/">{t.back_home}</a>
        </div>
    }
}
