//! The site's words. A language that lacks one does not compile.

mod chinese;
mod chinese_terms;
mod english;

use std::fmt::Display;

use leptos::prelude::expect_context;
use reelgraph_api::{Code, Interest, Problem, Reason, Source};

pub use self::english::Texts;
use crate::Preferences;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    Chinese,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Chinese];

    /// The first of a list of tags that the site speaks. Browsers send theirs best first.
    pub fn best_of(tags: &str) -> Self {
        let spoken = |tag: &str| {
            Self::ALL.into_iter().find(|language| tag.trim().starts_with(&language.tag()[..2]))
        };
        tags.split(',').find_map(spoken).unwrap_or(Self::English)
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-Hans",
        }
    }

    pub fn own_name(self) -> &'static str {
        match self {
            Self::English => "English",
            Self::Chinese => "简体中文",
        }
    }
}

pub fn language() -> Language {
    expect_context::<Preferences>().language
}

pub fn texts() -> &'static Texts {
    match language() {
        Language::English => &english::TEXTS,
        Language::Chinese => &chinese::TEXTS,
    }
}

/// Puts `values` in place of each `{}` in turn.
pub fn fill(template: &str, values: &[&dyn Display]) -> String {
    let values = values.iter().map(ToString::to_string).chain(std::iter::repeat(String::new()));
    template.split("{}").zip(values).flat_map(|(text, value)| [text.to_owned(), value]).collect()
}

impl Texts {
    pub fn film_count(&self, count: usize) -> String {
        fill(if count == 1 { self.one_film } else { self.many_films }, &[&count])
    }

    pub fn rating_count(&self, count: u32) -> String {
        fill(if count == 1 { self.one_rating } else { self.many_ratings }, &[&count])
    }

    /// A name from the catalogue, such as a genre's, or from its schema, such as `has_studio`.
    /// One that has no translation is shown as it is.
    pub fn term(&self, name: &str) -> String {
        let name = name.strip_prefix("has_").unwrap_or(name);
        if let Some(translated) = self.translation(name) {
            return translated.to_owned();
        }
        let mut letters = name.chars().map(|c| if c == '_' { ' ' } else { c });
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    pub fn reason(&self, reason: &Reason) -> String {
        let Some(translated) = &self.reasons else { return reason.text.clone() };
        let (Some(liked), Some(interest)) = (&reason.liked, reason.interest) else {
            return match reason.source {
                Source::Popular => translated.popular,
                Source::Catalogue => translated.catalogue,
                _ => translated.model,
            }
            .to_owned();
        };
        let did = match interest {
            Interest::Liked => translated.liked,
            Interest::Bought => translated.bought,
            Interest::Wishlisted => translated.wishlisted,
        };
        let did = fill(did, &[&liked.title]);
        let Some(link) = &reason.connection else {
            return fill(
                if reason.source == Source::Shoppers {
                    translated.shoppers
                } else {
                    translated.because
                },
                &[&did],
            );
        };
        let shared = fill(
            translated.connection,
            &[&did, &self.term(&link.relation), &self.term(&link.node.name)],
        );
        if reason.source == Source::New { fill(translated.new, &[&shared]) } else { shared }
    }

    pub fn problem(&self, problem: &Problem) -> String {
        let text = match problem.code {
            Code::BadUsername => self.bad_username,
            Code::WeakPassword => self.weak_password,
            Code::SignInNeeded => self.signed_out,
            Code::WrongCredentials => self.wrong_credentials,
            Code::WrongPassword => self.wrong_password,
            Code::CodeNeeded => self.code_needed,
            Code::WrongCode => self.wrong_code,
            Code::FilmOwned => self.film_owned,
            Code::AdminOnly => self.admins_only_text,
            Code::PasswordChangeNeeded => self.must_choose_password,
            Code::NotFound if problem.field.as_deref() == Some("username") => self.no_such_account,
            Code::NotFound => self.gone,
            Code::Withdrawn => self.withdrawn,
            Code::UnknownGiftCode => self.unknown_gift_code,
            Code::UsernameTaken => self.username_taken,
            Code::PriceChanged => self.price_changed,
            Code::LastAdmin => self.last_admin,
            Code::NotEnoughCredit => self.not_enough_credit,
            Code::TooManyRequests => self.too_many_tries,
            Code::Unavailable | Code::TooSlow => self.unreachable,
            Code::DiskFull => self.disk_full,
            Code::Internal => self.server_fault,
            Code::Malformed
            | Code::Invalid
            | Code::Conflict
            | Code::BadQuery
            | Code::ReadOnly
            | Code::QueryStopped
            | Code::CrossSite
            | Code::MethodNotAllowed
            | Code::TooLarge
            | Code::NotJson => return self.detail(problem),
        };
        text.to_owned()
    }

    /// The server's own words, with a field called as its form calls it.
    fn detail(&self, Problem { field, detail, .. }: &Problem) -> String {
        let translated = |text: &str| self.translation(text).unwrap_or(text).to_owned();
        match field.as_ref().and_then(|field| Some((field, detail.strip_prefix(field)?.trim()))) {
            Some((field, fault)) => {
                fill(self.field_fault, &[&self.term(field), &translated(fault)])
            }
            None => translated(detail),
        }
    }

    fn translation(&self, english: &str) -> Option<&'static str> {
        self.terms.iter().find(|(term, _)| *term == english).map(|&(_, translated)| translated)
    }
}

/// The API words its reasons in English, and other languages word them from their parts.
pub struct ReasonTexts {
    /// What the shopper did. Each takes the film.
    liked: &'static str,
    bought: &'static str,
    wishlisted: &'static str,
    /// Takes that, the relation and the node.
    connection: &'static str,
    /// These two take what the shopper did.
    shoppers: &'static str,
    because: &'static str,
    /// Takes the connection.
    new: &'static str,
    model: &'static str,
    popular: &'static str,
    catalogue: &'static str,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn translations_take_as_many_values_as_the_english() {
        for (english, chinese) in std::iter::zip(english::TEXTS.all(), chinese::TEXTS.all()) {
            assert_eq!(english.matches("{}").count(), chinese.matches("{}").count(), "{english}");
        }
    }

    #[test]
    fn a_value_is_never_taken_for_a_placeholder() {
        assert_eq!(fill("{} has {}.", &[&"{}", &3]), "{} has 3.");
    }
}
