//! Carries out a request once, however often it comes.
//!
//! A reply may hold a password or a gift code, so it is kept sealed with a key that only the same
//! request gives.

use std::time::Duration;

use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};
use reelgraph_api::{AccountId, Code, Timestamp};
use sha2::{Digest, Sha256};

use crate::{Error, Result, Shop, now, unique};

pub const KEPT_SECONDS: Timestamp = 86_400;
/// A repeat waits for the first request's reply until that request is this old.
const PATIENCE_SECONDS: Timestamp = 20;
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

pub enum Attempt {
    /// The caller carries the request out, and then settles the ticket.
    First(Box<Ticket>),
    /// With the first one's reply.
    Repeat(Vec<u8>),
}

pub struct Ticket {
    scope: String,
    key: String,
    seal: RandomizedNonceKey,
}

impl Shop {
    /// `request` is all that tells one request from another.
    pub async fn attempt(
        &self,
        caller: Option<&AccountId>,
        key: &[u8],
        request: &[u8],
    ) -> Result<Attempt> {
        let scope = caller.map(ToString::to_string).unwrap_or_default();
        let secret = Sha256::digest([scope.as_bytes(), key, request].join(&b'\n'));
        let digest = unique::digest(secret, 32);
        // Strangers share one scope, and may well pick the same key.
        let key = if caller.is_some() { unique::digest(key, 32) } else { digest.clone() };
        let seal = RandomizedNonceKey::new(&AES_256_GCM, &secret).map_err(Error::fault)?;
        loop {
            let Some(first) = self.store().claim_reply(&scope, &key, &digest, now()).await? else {
                return Ok(Attempt::First(Box::new(Ticket { scope, key, seal })));
            };
            if first.request != digest {
                return Err(Error::in_field(
                    Code::Invalid,
                    "Idempotency-Key",
                    "was used for another request",
                ));
            }
            if let Some((nonce, sealed)) =
                first.sealed.as_deref().and_then(<[u8]>::split_first_chunk::<NONCE_LEN>)
            {
                let mut sealed = sealed.to_vec();
                let reply = seal
                    .open_in_place(Nonce::from(nonce), Aad::empty(), &mut sealed)
                    .map_err(Error::fault)?;
                return Ok(Attempt::Repeat(reply.to_vec()));
            }
            if now() - first.at > PATIENCE_SECONDS {
                let detail = "this was sent before and has not been answered; check whether it was carried out";
                return Err(Error::refused(Code::Conflict, detail));
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
    }

    /// `None` says that the request had no effect, and may be tried again.
    pub async fn settle(&self, ticket: &Ticket, reply: Option<Vec<u8>>) -> Result<()> {
        let seal = |mut reply: Vec<u8>| {
            let nonce = ticket
                .seal
                .seal_in_place_append_tag(Aad::empty(), &mut reply)
                .map_err(Error::fault)?;
            Ok::<_, Error>([&nonce.as_ref()[..], &reply].concat().into())
        };
        Ok(self
            .store()
            .settle_reply(&ticket.scope, &ticket.key, reply.map(seal).transpose()?)
            .await?)
    }
}
