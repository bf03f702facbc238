//! Fetching what a page shows, and what stands there meanwhile or instead.

use http::StatusCode;
use leptos::prelude::*;
use reelgraph_api::{Client, Code, PageQuery, Problem};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    language::texts,
    location::{set_status, use_parameter},
    session::Visit,
    widgets::{Empty, PageTitle, keep_focus},
};

/// Divides evenly into rows of two, three, four, six and eight.
pub const PAGE_LENGTH: usize = 48;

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
    let visit = Visit::get();
    let client = visit.client();
    let fetched = Resource::new(key, move |key| call(client.clone(), key));
    Effect::new(move |ran_before: Option<()>| {
        visit.retry.track();
        if ran_before.is_some() && fetched.read_untracked().as_ref().is_some_and(Result::is_err) {
            fetched.refetch();
        }
    });
    fetched
}

/// The page of a list that the URL asks for.
pub fn use_page() -> impl Fn() -> PageQuery + Copy + Send + Sync + 'static {
    let cursor = use_parameter("cursor");
    move || PageQuery { limit: Some(PAGE_LENGTH), cursor: cursor.get() }
}

/// Old content stays up while new loads, dimmed and out of reach.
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
                Err(problem) => untrack(|| failed(&problem)),
            }
        })
    };
    let (visit, pending) = (Visit::get(), RwSignal::new(false));
    let is_stale = move || !visit.is_waiting() && pending.try_get() == Some(true);
    Effect::watch(
        is_stale,
        |&now, before, _| (!now && before == Some(&true)).then(keep_focus),
        false,
    );
    view! {
        <div class="loaded" inert=is_stale>
            <Transition fallback=Skeleton set_pending=pending>{content}</Transition>
        </div>
    }
    .into_any()
}

pub fn is_loading() -> bool {
    document().query_selector(".loaded[inert], .skeleton").is_ok_and(|found| found.is_some())
}

#[component]
fn Skeleton() -> impl IntoView {
    view! {
        <div class="skeleton film-grid" role="status" aria-label=texts().loading>
            {(0..12).map(|_| view! { <div></div> }).collect_view()}
        </div>
    }
}

fn failed(problem: &Problem) -> AnyView {
    let (t, visit) = (texts(), Visit::get());
    let text = visit.explain(problem);
    set_status(problem.code.status());
    match problem.code {
        Code::NotFound => NotFound().into_any(),
        Code::Invalid | Code::Malformed => view! {
            <Empty title=t.bad_link text=t.bad_link_text>
                <a class="button" href="/films">{t.browse_films}</a>
            </Empty>
        }
        .into_any(),
        _ => view! {
            <Empty title=t.not_loaded text>
                <button class="button" on:click=move |_| visit.retry.notify()>{t.try_again}</button>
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
