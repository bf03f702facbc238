//! Argon2id, at the crate's default cost of 19 MiB and two passes.

use std::sync::LazyLock;

use argon2::{
    Argon2, PasswordHash, PasswordHasher, PasswordVerifier,
    password_hash::{self, SaltString},
};
use tokio::sync::Semaphore;

use crate::{Error, Result};

/// Half the cores, so that a flood of sign-ins leaves the rest for pages, and memory is bounded.
static HASHERS: LazyLock<Semaphore> = LazyLock::new(|| {
    Semaphore::new(std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2)))
});

async fn off_the_async_threads<T: Send + 'static>(
    work: impl FnOnce() -> password_hash::Result<T> + Send + 'static,
) -> Result<T> {
    let permit = HASHERS.acquire().await.map_err(Error::fault)?;
    // The permit goes with the work, which runs on if the caller hangs up.
    let done = tokio::task::spawn_blocking(move || (work(), permit).0);
    done.await.map_err(Error::fault)?.map_err(Error::fault)
}

pub async fn hash(password: &str) -> Result<String> {
    let password = password.to_owned();
    off_the_async_threads(move || {
        let salt = SaltString::encode_b64(&rand::random::<[u8; 16]>())?;
        Ok(Argon2::default().hash_password(password.as_bytes(), &salt)?.to_string())
    })
    .await
}

/// With no hash to match it takes as long as with one.
pub async fn verify(password: &str, stored: Option<String>) -> Result<bool> {
    let Some(stored) = stored else { return hash(password).await.map(|_| false) };
    let password = password.to_owned();
    off_the_async_threads(move || {
        Ok(Argon2::default()
            .verify_password(password.as_bytes(), &PasswordHash::new(&stored)?)
            .is_ok())
    })
    .await
}
