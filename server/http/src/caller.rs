//! Who is calling. A handler says in its signature whom it serves.

use axum::{
    extract::FromRequestParts,
    http::{header::AUTHORIZATION, request::Parts},
};
use reelgraph_api::{AccountId, Code, Problem};
use reelgraph_shop::SignedIn;

use crate::{ApiState, failure::Failure};

/// A visitor too. A token that is no good counts as none.
pub struct Anyone(pub Option<SignedIn>);
pub struct Shopper(pub SignedIn);
pub struct Admin(pub SignedIn);

impl Shopper {
    pub fn id(&self) -> &AccountId {
        &self.0.account.id
    }
}

impl FromRequestParts<ApiState> for Anyone {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &ApiState) -> Result<Self, Failure> {
        let header =
            parts.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        match header.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
            Some((_, token)) => Ok(Self(state.shop.identify(token.trim()).await?)),
            None => Ok(Self(None)),
        }
    }
}

impl FromRequestParts<ApiState> for Shopper {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &ApiState) -> Result<Self, Failure> {
        let Anyone(caller) = Anyone::from_request_parts(parts, state).await?;
        let caller = caller.ok_or_else(|| Problem::new(Code::SignInNeeded, "sign in first"))?;
        // For an upload, which checks them again once it has arrived.
        parts.extensions.insert(caller.clone());
        Ok(Self(caller))
    }
}

impl FromRequestParts<ApiState> for Admin {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &ApiState) -> Result<Self, Failure> {
        let Shopper(caller) = Shopper::from_request_parts(parts, state).await?;
        caller.require_admin()?;
        Ok(Self(caller))
    }
}
