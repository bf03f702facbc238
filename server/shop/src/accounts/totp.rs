//! One-time codes from an authenticator app (RFC 6238): six digits, HMAC-SHA-1, 30 seconds each.

use aws_lc_rs::hmac;
use data_encoding::BASE32_NOPAD;
use qrcode::{QrCode, render::svg};
use reelgraph_api::{Account, Code, Timestamp, TotpSetup, TotpState};
use reelgraph_store::Totp;

use super::SignedIn;
use crate::{Error, Result, Shop, now};

const STEP_SECONDS: Timestamp = 30;

fn code_at(secret: &[u8], step: i64) -> u32 {
    let tag = hmac::sign(
        &hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, secret),
        &step.to_be_bytes(),
    );
    let start = usize::from(tag.as_ref()[19] & 0xf);
    (u32::from_be_bytes(std::array::from_fn(|at| tag.as_ref()[start + at])) & 0x7fff_ffff)
        % 1_000_000
}

/// The step that the code is for. A clock may be one step out, and no step is good twice.
fn step_of(totp: &Totp, typed: &str, now: Timestamp) -> Option<i64> {
    let (secret, step) = (BASE32_NOPAD.decode(totp.secret.as_bytes()).ok()?, now / STEP_SECONDS);
    let typed: String = typed.split_whitespace().collect();
    (step - 1..=step + 1).find(|&step| {
        Some(step) > totp.last_step && format!("{:06}", code_at(&secret, step)) == typed
    })
}

impl Shop {
    pub async fn totp_state(&self, account: &Account) -> Result<TotpState> {
        Ok(TotpState {
            enabled: self.totp_of(account).await?.is_some_and(|totp| totp.last_step.is_some()),
        })
    }

    /// Signing in is unchanged until a first code shows that the app has the secret.
    pub async fn begin_totp(&self, account: &Account, password: &str) -> Result<TotpSetup> {
        self.confirm_password(account, "password", password).await?;
        let (old, secret) =
            (self.totp_of(account).await?, BASE32_NOPAD.encode(&rand::random::<[u8; 20]>()));
        let new = Totp { secret: secret.clone(), last_step: None };
        let is_on = old.as_ref().is_some_and(|totp| totp.last_step.is_some());
        if is_on || !self.store().swap_totp(&account.username, old, Some(new)).await? {
            return Err(Error::refused(
                Code::Conflict,
                "one-time codes are on already; turn them off first",
            ));
        }
        let uri = format!(
            "otpauth://totp/Reelgraph:{}?secret={secret}&issuer=Reelgraph",
            account.username
        );
        let qr_svg = QrCode::new(&uri)
            .map_err(Error::fault)?
            .render::<svg::Color>()
            .min_dimensions(200, 200)
            .build();
        Ok(TotpSetup { secret, uri, qr_svg })
    }

    /// Every other session of the account ends.
    pub async fn enable_totp(&self, caller: &SignedIn, code: &str) -> Result<()> {
        let begun = self.totp_of(&caller.account).await?.filter(|totp| totp.last_step.is_none());
        let begun = begun.ok_or_else(|| {
            Error::refused(Code::Conflict, "no setting up of one-time codes is under way")
        })?;
        self.spend_code(&caller.account.username, begun, code).await?;
        Ok(self.store().end_other_sessions(&caller.account.id, &caller.session).await?)
    }

    pub async fn disable_totp(&self, account: &Account, password: &str) -> Result<()> {
        self.confirm_password(account, "password", password).await?;
        while !self.store().swap_totp(&account.username, self.totp_of(account).await?, None).await?
        {
        }
        Ok(())
    }

    pub(super) async fn spend_code(&self, username: &str, totp: Totp, code: &str) -> Result<()> {
        let wrong = || Error::in_field(Code::WrongCode, "code", "is wrong, or has been used");
        let spent = Totp {
            last_step: Some(step_of(&totp, code, now()).ok_or_else(wrong)?),
            ..totp.clone()
        };
        self.store()
            .swap_totp(username, Some(totp), Some(spent))
            .await?
            .then_some(())
            .ok_or_else(wrong)
    }

    async fn totp_of(&self, account: &Account) -> Result<Option<Totp>> {
        Ok(self.store().login(&account.username).await?.ok_or_else(Error::account_deleted)?.totp)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_those_of_the_rfc_and_each_is_good_once_and_briefly() {
        let totp = Totp { secret: BASE32_NOPAD.encode(b"12345678901234567890"), last_step: None };
        assert_eq!(step_of(&totp, "287082", 59), Some(1));
        assert_eq!(step_of(&totp, "005 924", 1_234_567_890), Some(41_152_263));
        assert_eq!([89, 90].map(|now| step_of(&totp, "287082", now)), [Some(1), None]);
        assert_eq!(step_of(&Totp { last_step: Some(1), ..totp }, "287082", 59), None);
    }
}
