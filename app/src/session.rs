//! What lasts for a whole visit: the client, and who is signed in.

use leptos::{prelude::*, task::spawn_local};
use reelgraph_api::{Account, Client, Code, FilmId, List, Problem, Role, Session};

use crate::{
    language::Texts,
    location::{link, redirect, use_here},
};

#[derive(Clone, Copy)]
pub struct Visit {
    client: StoredValue<Client>,
    pub account: RwSignal<Option<Account>>,
    pub signed_in: Memo<bool>,
    pub demo: bool,
    pub tmdb: bool,
    /// A short message for the corner of the page.
    pub notice: RwSignal<Option<String>>,
    /// The recommendation whose "Why this?" was last pressed.
    pub explaining: RwSignal<Option<(List, FilmId)>>,
    /// False until the wasm has taken over. Controls that need it are disabled until then.
    pub interactive: RwSignal<bool>,
}

impl Visit {
    pub fn provide(client: Client, session: Session) {
        let (account, interactive) = (RwSignal::new(session.account), RwSignal::new(false));
        Effect::new(move || interactive.set(true));
        provide_context(Self {
            client: StoredValue::new(client),
            account,
            signed_in: Memo::new(move |_| account.read().is_some()),
            demo: session.demo,
            tmdb: session.tmdb,
            notice: RwSignal::new(None),
            explaining: RwSignal::new(None),
            interactive,
        });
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

    pub fn is_waiting(self) -> bool {
        !self.interactive.get()
    }

    /// Reads the account again, as its credit may have changed, or another tab signed in or out.
    pub fn refresh(self) {
        spawn_local(async move {
            let id = |account: &Option<Account>| account.as_ref().map(|account| account.id.clone());
            let asked_as = id(&self.account.read_untracked());
            let Ok(Session { account, .. }) = self.client().session().await else { return };
            if id(&self.account.read_untracked()) != asked_as {
                // This tab signed in meanwhile, so the reply is out of date.
            } else if asked_as.is_some() && id(&account) != asked_as {
                _ = window().location().reload();
            } else {
                self.account.set(account);
            }
        });
    }

    /// Says in the corner of the page that something was refused.
    pub fn complain(self, t: &Texts, problem: &Problem) {
        self.take_note(problem);
        self.notice.set(Some(t.problem(problem)));
    }

    /// Notices when a refusal means that the sign-in has ended elsewhere.
    pub fn take_note(self, problem: &Problem) {
        if problem.code == Code::SignInNeeded {
            self.account.set(None);
        }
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
