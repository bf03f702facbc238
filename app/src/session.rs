//! What lasts for a whole visit: the client, and who is signed in.

use std::collections::HashSet;

use leptos::{prelude::*, task::spawn_local};
use reelgraph_api::{Account, Client, Code, FilmId, List, Problem, Recommendation, Role, Session};

use crate::{
    language::{Texts, texts},
    location::{link, redirect, use_here},
};

#[derive(Clone, Copy)]
pub struct Visit {
    t: &'static Texts,
    client: StoredValue<Client>,
    pub account: RwSignal<Option<Account>>,
    pub signed_in: Memo<bool>,
    pub owned: RwSignal<HashSet<FilmId>>,
    pub demo: bool,
    pub tmdb: bool,
    /// A short message for the corner of the page.
    pub notice: RwSignal<Option<String>>,
    /// The recommendation whose "Why this?" was last pressed.
    pub explaining: RwSignal<Option<(List, Recommendation)>>,
    /// Tells whatever has failed to load to try again.
    pub retry: Trigger,
    /// False until the wasm has taken over. Controls that need it are disabled until then.
    pub interactive: RwSignal<bool>,
}

impl Visit {
    pub fn provide(client: Client, session: Session) {
        let (account, interactive) = (RwSignal::new(session.account), RwSignal::new(false));
        Effect::new(move || interactive.set(true));
        let visit = Self {
            t: texts(),
            owned: RwSignal::new(session.owned.into_iter().collect()),
            retry: Trigger::new(),
            client: StoredValue::new(client),
            account,
            signed_in: Memo::new(move |_| account.read().is_some()),
            demo: session.demo,
            tmdb: session.tmdb,
            notice: RwSignal::new(None),
            explaining: RwSignal::new(None),
            interactive,
        };
        provide_context(visit);
        Effect::watch(move || visit.signed_in.get(), move |_, _, _| visit.refresh(), false);
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn client(self) -> Client {
        self.client.get_value()
    }

    pub fn is_admin(self) -> bool {
        self.account.read().as_ref().is_some_and(|account| account.role == Role::Admin)
    }

    pub fn must_choose_password(self) -> bool {
        self.account.read().as_ref().is_some_and(|account| account.must_choose_password)
    }

    pub fn is_waiting(self) -> bool {
        !self.interactive.get()
    }

    /// Reads the account again, as its credit may have changed, or another tab signed in or out.
    pub fn refresh(self) {
        spawn_local(async move {
            let id = |account: &Option<Account>| account.as_ref().map(|account| account.id.clone());
            let asked_as = id(&self.account.read_untracked());
            let Ok(Session { account, owned, .. }) = self.client().session().await else { return };
            if id(&self.account.read_untracked()) != asked_as {
                // This tab signed in meanwhile, so the reply is out of date.
            } else if asked_as.is_some() && id(&account) != asked_as {
                _ = window().location().reload();
            } else {
                self.account.set(account);
                self.owned.set(owned.into_iter().collect());
            }
        });
    }

    /// Says in the corner of the page that something was refused.
    pub fn complain(self, problem: &Problem) {
        self.notice.set(Some(self.explain(problem)));
    }

    /// A refusal in the visitor's words. One that means that the sign-in has ended is acted on.
    pub fn explain(self, problem: &Problem) -> String {
        let text = self.t.problem(problem);
        if problem.code == Code::SignInNeeded && self.signed_in.get_untracked() {
            self.account.set(None);
            self.notice.set(Some(text.clone()));
        }
        text
    }
}

pub fn sign_in_link(next: &str) -> String {
    link("/sign-in", &[("next", if next == "/" { "" } else { next })])
}

/// A page that sends visitors to sign in, and brings them back.
pub fn private<Page: IntoView + 'static>(
    page: fn() -> Page,
) -> impl Fn() -> AnyView + Clone + Send + Sync {
    move || {
        let (visit, here) = (Visit::get(), use_here());
        let guarded = move || match visit.signed_in.get() {
            true => untrack(page).into_any(),
            false => {
                redirect(sign_in_link(&here.get_untracked()));
                ().into_any()
            }
        };
        guarded.into_any()
    }
}
