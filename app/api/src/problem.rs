//! Errors, as RFC 9457 problem details.

use http::StatusCode;

crate::wire! {
    /// What went wrong, for programs to act on and for the site to translate.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Code {
        Malformed,
        Invalid,
        BadUsername,
        WeakPassword,
        SignInNeeded,
        WrongCredentials,
        WrongPassword,
        CodeNeeded,
        WrongCode,
        AdminOnly,
        PasswordChangeNeeded,
        CrossSite,
        NotFound,
        UnknownGiftCode,
        MethodNotAllowed,
        UsernameTaken,
        PriceChanged,
        LastAdmin,
        Withdrawn,
        FilmOwned,
        Conflict,
        BadQuery,
        ReadOnly,
        QueryStopped,
        NotEnoughCredit,
        TooLarge,
        TooSlow,
        NotJson,
        TooManyRequests,
        Unavailable,
        DiskFull,
        Internal,
    }

    #[derive(thiserror::Error)]
    #[error("{detail}")]
    pub struct Problem {
        pub status: u16,
        pub title: String,
        pub code: Code,
        pub detail: String,
        /// The field or parameter at fault.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub field: Option<String>,
    }
}

impl Code {
    pub fn status(self) -> StatusCode {
        match self {
            Self::Malformed => StatusCode::BAD_REQUEST,
            Self::Invalid
            | Self::BadUsername
            | Self::WeakPassword
            | Self::BadQuery
            | Self::QueryStopped => StatusCode::UNPROCESSABLE_ENTITY,
            Self::SignInNeeded | Self::WrongCredentials | Self::CodeNeeded => {
                StatusCode::UNAUTHORIZED
            }
            Self::WrongPassword
            | Self::WrongCode
            | Self::AdminOnly
            | Self::PasswordChangeNeeded
            | Self::ReadOnly
            | Self::CrossSite => StatusCode::FORBIDDEN,
            Self::NotFound | Self::UnknownGiftCode => StatusCode::NOT_FOUND,
            Self::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Self::UsernameTaken
            | Self::PriceChanged
            | Self::LastAdmin
            | Self::Withdrawn
            | Self::FilmOwned
            | Self::Conflict => StatusCode::CONFLICT,
            Self::NotEnoughCredit => StatusCode::PAYMENT_REQUIRED,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::NotJson => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::TooManyRequests => StatusCode::TOO_MANY_REQUESTS,
            Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            Self::DiskFull => StatusCode::INSUFFICIENT_STORAGE,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl Problem {
    pub fn new(code: Code, detail: impl Into<String>) -> Self {
        let status = code.status();
        let title = status.canonical_reason().unwrap_or_default().to_owned();
        Self { status: status.as_u16(), title, code, detail: detail.into(), field: None }
    }

    /// `fault` goes on from the field's name: "must be from 1 to 100".
    pub fn in_field(code: Code, field: &str, fault: impl std::fmt::Display) -> Self {
        Self { field: Some(field.to_owned()), ..Self::new(code, format!("{field} {fault}")) }
    }
}
