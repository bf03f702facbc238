//! The pages and components of the store. They know the API's client, and nothing of the server.

mod account;
mod admin;
mod browse;
mod film;
mod home;
mod intent;
mod language;
mod layout;
mod loading;
mod location;
mod node;
mod preferences;
mod search;
mod session;
mod shelves;
mod widgets;

use leptos::prelude::*;
use leptos_router::{
    components::{FlatRoutes, Route, Router},
    path,
};
use reelgraph_api::{Client, Session};

use self::{
    account::{AccountPage, RegisterPage, SignInPage},
    admin::AdminPage,
    browse::BrowsePage,
    film::FilmPage,
    home::HomePage,
    layout::Layout,
    loading::NotFound,
    node::NodePage,
    search::SearchPage,
    session::{Visit, private},
    shelves::{ForYouPage, LibraryPage, OrdersPage, RatingsPage, WishlistPage},
};
pub use self::{location::Responder, preferences::Preferences};

/// `session` is `None` while hydrating, when the server's is read from the page.
#[component]
pub fn App(client: Client, preferences: Preferences, session: Option<Session>) -> impl IntoView {
    leptos_meta::provide_meta_context();
    provide_context(preferences);
    let visitor = Session { account: None, demo: false };
    Visit::provide(client, SharedValue::new(|| session.unwrap_or(visitor)).into_inner());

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
                    <Route path=path!("/wishlist") view=private(WishlistPage) />
                    <Route path=path!("/library") view=private(LibraryPage) />
                    <Route path=path!("/ratings") view=private(RatingsPage) />
                    <Route path=path!("/orders") view=private(OrdersPage) />
                    <Route path=path!("/account") view=private(AccountPage) />
                    <Route path=path!("/admin") view=private(AdminPage) />
                </FlatRoutes>
            </Layout>
        </Router>
    }
}
