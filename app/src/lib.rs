//! The pages and components of the store. They know the API's client, and nothing of the server.

// `cargo install` reads no `.cargo/config.toml`, so its views keep their deeply nested types.
#![recursion_limit = "512"]

mod account;
mod browse;
mod film;
pub mod history;
mod home;
mod intent;
pub mod language;
mod layout;
pub mod loading;
pub mod location;
mod node;
mod preferences;
mod recommendations;
mod search;
pub mod session;
mod shelves;
mod storage;
pub mod widgets;

use leptos::prelude::*;
use leptos_router::{
    components::{FlatRoutes, Route, Router},
    path,
};
use reelgraph_api::{Client, Session};

use self::{
    account::{AccountPage, RegisterPage, SignInPage},
    browse::BrowsePage,
    film::FilmPage,
    history::History,
    home::HomePage,
    layout::Layout,
    loading::NotFound,
    node::NodePage,
    recommendations::{ForYouPage, HiddenPage, StartersPage},
    search::SearchPage,
    session::{Visit, private},
    shelves::{ImportPage, LibraryPage, OrdersPage, RatingsPage, WishlistPage},
};
pub use self::{location::Responder, preferences::Preferences};

/// `session` is `None` while hydrating, when the server's is read from the page. `admin` shows
/// everything under `/admin`; shoppers are sent a build without it.
#[component]
pub fn App(
    client: Client,
    preferences: Preferences,
    session: Option<Session>,
    admin: Option<fn() -> AnyView>,
) -> impl IntoView {
    leptos_meta::provide_meta_context();
    provide_context(preferences);
    let visitor = Session { account: None, owned: Vec::new(), demo: false, tmdb: false };
    Visit::provide(client, SharedValue::new(|| session.unwrap_or(visitor)).into_inner());
    History::provide();

    view! {
        <Router>
            <Layout>
                <FlatRoutes fallback=NotFound>
                    <Route path=path!("/") view=HomePage />
                    <Route path=path!("/films") view=BrowsePage />
                    <Route path=path!("/films/:id") view=FilmPage />
                    <Route path=path!("/person/:id") view=NodePage />
                    <Route path=path!("/genre/:id") view=NodePage />
                    <Route path=path!("/studio/:id") view=NodePage />
                    <Route path=path!("/topic/:id") view=NodePage />
                    <Route path=path!("/search") view=SearchPage />
                    <Route path=path!("/sign-in") view=SignInPage />
                    <Route path=path!("/register") view=RegisterPage />
                    <Route path=path!("/for-you") view=private(ForYouPage) />
                    <Route path=path!("/for-you/start") view=private(StartersPage) />
                    <Route path=path!("/for-you/hidden") view=private(HiddenPage) />
                    <Route path=path!("/wishlist") view=private(WishlistPage) />
                    <Route path=path!("/library") view=private(LibraryPage) />
                    <Route path=path!("/ratings") view=private(RatingsPage) />
                    <Route path=path!("/import") view=private(ImportPage) />
                    <Route path=path!("/orders") view=private(OrdersPage) />
                    <Route path=path!("/account") view=private(AccountPage) />
                    <Route path=path!("/admin/*page") view=private(admin.unwrap_or(load_admin_build)) />
                </FlatRoutes>
            </Layout>
        </Router>
    }
}

/// The server sends the build with the admin's pages to anyone who asks for one of them.
fn load_admin_build() -> AnyView {
    let here = location::use_here();
    Effect::new(move || {
        let here = here.get_untracked();
        request_animation_frame(move || _ = window().location().replace(&here));
    });
    ().into_any()
}
