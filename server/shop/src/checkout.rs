//! Buying, and the credit that pays for it.

use reelgraph_api::{
    Account, AccountId, Cents, Code, GiftCode, LedgerEntry, LedgerKind, Order, Page, PageQuery,
    Purchase,
};

use crate::{Error, Result, Shop, now, paging::page_of_log, unique};

impl Shop {
    /// Returns the receipt, and whether this call charged for it. Buying a film again charges
    /// nothing and returns the first receipt, so a retry is safe.
    pub async fn buy(&self, shopper: &AccountId, purchase: Purchase) -> Result<(Order, bool)> {
        let view = self.view();
        let film = view.catalogue.film(view.require_film("film_id", &purchase.film_id)?);
        if !(Cents(0)..=Cents::MOST).contains(&purchase.price_cents) {
            return Err(Error::in_field(
                Code::Invalid,
                "price_cents",
                format!("must be from 0 to {}", Cents::MOST.0),
            ));
        }
        if purchase.price_cents != film.price_cents || film.withdrawn {
            // A retry may arrive after the film has changed.
            let earlier = self.store().order(shopper, &film.id).await?;
            let changed = || {
                if film.withdrawn {
                    return Error::refused(Code::Withdrawn, "this film is no longer on sale");
                }
                Error::in_field(
                    Code::PriceChanged,
                    "price_cents",
                    format!("is now {}", film.price_cents.0),
                )
            };
            return earlier.map(|order| (order, false)).ok_or_else(changed);
        }
        let order = Order {
            id: unique::random(12),
            film_id: purchase.film_id,
            title: film.title.clone(),
            price_cents: film.price_cents,
            ordered_at: now(),
        };
        let (account, wanted) = (shopper.clone(), order.clone());
        self.change_totals(
            shopper.clone(),
            |store| async move { store.buy(&account, wanted).await },
        )
        .await?;
        self.view().require_film("film_id", &order.film_id)?;
        let receipt = (self.store().order(shopper, &order.film_id).await?)
            .ok_or_else(|| Error::refused(Code::NotEnoughCredit, "there is not enough credit"))?;
        self.0.tallies.note_bought(shopper, &order.film_id);
        let charged = receipt.id == order.id;
        Ok((receipt, charged))
    }

    pub async fn orders(&self, shopper: &AccountId, page: &PageQuery) -> Result<Page<Order>> {
        page_of_log(self.store().orders(shopper).await?, page)
    }

    pub async fn ledger(&self, shopper: &AccountId, page: &PageQuery) -> Result<Page<LedgerEntry>> {
        page_of_log(self.store().ledger(shopper).await?, page)
    }

    pub async fn grant_credit(&self, username: &str, cents: Cents) -> Result<Account> {
        self.move_credit(username, LedgerKind::Grant, check_amount(cents)?).await
    }

    /// Takes back a mistaken grant, as far as it has not been spent.
    pub async fn deduct_credit(&self, username: &str, cents: Cents) -> Result<Account> {
        self.move_credit(username, LedgerKind::Deduction, Cents(-check_amount(cents)?.0)).await
    }

    async fn move_credit(&self, username: &str, kind: LedgerKind, cents: Cents) -> Result<Account> {
        let account = self.require_account(username).await?;
        if !self.store().move_credit(&account.id, kind, cents, now()).await? {
            return Err(Error::in_field(Code::Conflict, "cents", "is more than the account has"));
        }
        self.require_account(username).await
    }

    /// The code is shown this once.
    pub async fn issue_gift_code(&self, admin: &AccountId, cents: Cents) -> Result<GiftCode> {
        let code = unique::readable_secret().to_uppercase();
        self.store().add_gift_code(&code_digest(&code), check_amount(cents)?, admin, now()).await?;
        Ok(GiftCode { code })
    }

    pub async fn redeem_gift_code(&self, shopper: &AccountId, code: &str) -> Result<Cents> {
        (self.store().redeem_gift_code(shopper, &code_digest(code), now()).await?).ok_or_else(
            || Error::in_field(Code::UnknownGiftCode, "code", "is unknown or has been used"),
        )
    }
}

fn check_amount(cents: Cents) -> Result<Cents> {
    match (Cents(1)..=Cents::MOST).contains(&cents) {
        true => Ok(cents),
        false => Err(Error::in_field(
            Code::Invalid,
            "cents",
            format!("must be from 1 to {}", Cents::MOST.0),
        )),
    }
}

/// Codes hold no I, L or O, so whoever types one meant a digit.
fn code_digest(code: &str) -> String {
    let code: String = code.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    unique::digest(code.replace(['i', 'l'], "1").replace('o', "0"), 64)
}
