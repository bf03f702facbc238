//! Access and refresh tokens: JWTs signed with the store's Ed25519 key.

use std::sync::Arc;

use aws_lc_rs::signature::{Ed25519KeyPair, KeyPair};
use base64::{Engine, prelude::BASE64_STANDARD};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use reelgraph_api::{AccountId, Timestamp, Tokens};
use reelgraph_store::Store;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, now, recent::Recent};

pub const REFRESH_TOKEN_SECONDS: i64 = 30 * 24 * 3600;
pub const DEVICE_TOKEN_SECONDS: i64 = 400 * 24 * 3600;

/// A token's audience, so that no kind can stand in for another.
#[derive(Clone, Copy)]
pub enum Purpose {
    Access,
    Refresh,
    /// It shows that a browser has signed in before, and grants nothing.
    Device,
}

impl Purpose {
    fn audience(self) -> &'static str {
        match self {
            Self::Access => "access",
            Self::Refresh => "refresh",
            Self::Device => "device",
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Claims {
    #[serde(rename = "sub")]
    pub account: AccountId,
    #[serde(rename = "sid")]
    pub session: String,
    pub generation: u32,
    aud: String,
    pub exp: Timestamp,
}

pub struct Keys {
    signing: EncodingKey,
    verifying: DecodingKey,
    /// Tokens whose signatures hold. Checking one takes longer than most requests do.
    verified: Recent<String, Claims, 2000>,
    access_token_seconds: i64,
}

impl Keys {
    /// The key is made when a store is first served.
    pub async fn load(store: &Store, access_token_seconds: i64) -> Result<Self> {
        let fresh =
            Ed25519KeyPair::generate().and_then(|pair| pair.to_pkcs8v1()).map_err(Error::fault)?;
        let stored = store.signing_key(BASE64_STANDARD.encode(fresh)).await?;
        let private = BASE64_STANDARD.decode(stored).map_err(Error::fault)?;
        let pair = Ed25519KeyPair::from_pkcs8(&private).map_err(Error::fault)?;
        Ok(Self {
            signing: EncodingKey::from_ed_der(&private),
            verifying: DecodingKey::from_ed_der(pair.public_key().as_ref()),
            verified: Recent::default(),
            access_token_seconds,
        })
    }

    pub fn issue(&self, account: &AccountId, session: &str, generation: u32) -> Result<Tokens> {
        Ok(Tokens {
            access_token: self.sign(Purpose::Access, account, session, generation)?,
            refresh_token: self.sign(Purpose::Refresh, account, session, generation)?,
            expires_in: self.access_token_seconds,
        })
    }

    pub fn sign(
        &self,
        purpose: Purpose,
        account: &AccountId,
        session: &str,
        generation: u32,
    ) -> Result<String> {
        let seconds = match purpose {
            Purpose::Access => self.access_token_seconds,
            Purpose::Refresh => REFRESH_TOKEN_SECONDS,
            Purpose::Device => DEVICE_TOKEN_SECONDS,
        };
        let (account, session, aud) =
            (account.clone(), session.to_owned(), purpose.audience().into());
        let claims = Claims { account, session, generation, aud, exp: now() + seconds };
        jsonwebtoken::encode(&Header::new(Algorithm::EdDSA), &claims, &self.signing)
            .map_err(Error::fault)
    }

    /// `None` unless the token is ours, of this purpose, and has not expired.
    pub fn read(&self, token: &str, purpose: Purpose) -> Option<Claims> {
        let token = token.to_owned();
        let claims = self.verified.get(&token).or_else(|| {
            let mut validation = Validation::new(Algorithm::EdDSA);
            (validation.validate_aud, validation.validate_exp) = (false, false);
            let claims = jsonwebtoken::decode(&token, &self.verifying, &validation).ok()?.claims;
            Some(self.verified.put(token, Arc::new(claims)))
        })?;
        // One clock both issues and checks, so there is no skew to allow for.
        (claims.aud == purpose.audience() && claims.exp >= now()).then(|| Claims::clone(&claims))
    }
}
